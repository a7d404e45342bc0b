"""The fixed rules: Clenshaw–Curtis on a panel, and Euler–Maclaurin in central differences at a junction."""

from functools import cache
from math import comb

from flint import arb, arb_mat, ctx, fmpq

from bigtheta.numeric.summation.rays import ZERO, around


def first_degree(bits: int) -> int:
    """A panel starts with this degree, and may double it twice."""
    return max(16, 1 << (bits // 5).bit_length())


def nodes(degree: int) -> list[arb]:
    return _chebyshev(degree, _rounded_precision())[0]


def clenshaw_curtis(values: list[arb]) -> tuple[arb, arb, arb]:
    """From the values at the nodes: the integral over [0, 1], its estimated error, and the largest value."""
    rows = _chebyshev(len(values) - 1, _rounded_precision())[1]
    integral, *last = (rows * arb_mat(len(values), 1, values)).entries()
    return integral, (2 * sum(map(abs, last), ZERO)).abs_upper(), max(value.abs_upper() for value in values)


def correction(window: list[arb]) -> arb:
    """Σ f(k) over k ≥ m, less ∫ f from m − ½, with its estimated error. The window is centred on m − ½."""
    value, *last = (_junction(len(window) // 2, _rounded_precision()) * arb_mat(len(window), 1, window)).entries()
    return value + around(sum(map(abs, last)))


def _rounded_precision() -> int:
    return max(256, 1 << (ctx.prec - 1).bit_length())


@cache
def _chebyshev(degree: int, bits: int) -> tuple[list[arb], arb_mat]:
    """Nodes from 0 to 1, and rows that give the integral and the last four Chebyshev coefficients."""
    with ctx.workprec(bits):
        cosines = [arb.cos_pi_fmpq(fmpq(j, degree)) for j in range(2 * degree)]
        moments = [arb(1 if k in (0, degree) else 2) / (1 - k * k) for k in range(0, degree + 1, 2)]
        ends = [arb(1 if j in (0, degree) else 2) / (2 * degree) for j in range(degree + 1)]
        half = [
            ends[j] * sum(moment * cosines[2 * k * j % (2 * degree)] for k, moment in enumerate(moments))
            for j in range(degree // 2 + 1)
        ]
        last = [
            [2 * end * cosines[k * j % (2 * degree)] for j, end in enumerate(ends)]
            for k in range(degree - 3, degree + 1)
        ]
        return [(1 - cosine) / 2 for cosine in cosines[: degree + 1]], arb_mat([half + half[-2::-1], *last])


@cache
def _junction(order: int, bits: int) -> arb_mat:
    """Rows to apply to f(m − order), …, f(m + order − 1).

    The first gives Σ f(k) over k ≥ m less ∫ f from m − ½, which is (1/D − 1/δ) f(m − ½) with D = 2 asinh(δ/2).
    The others give the highest even differences, scaled to exceed the first term left out.
    """
    asinh = [fmpq((-1) ** j * comb(2 * j, j), 16**j * (2 * j + 1)) for j in range(order + 1)]
    inverse = [fmpq(1)]
    for j in range(1, order + 1):
        inverse.append(-sum(asinh[i] * inverse[j - i] for i in range(1, j + 1)))
    weights = [fmpq(0)] * (2 * order)
    for j in range(1, order + 1):
        for i in range(2 * j):
            weights[order - 1 + j - i] += (-1) ** i * comb(2 * j - 1, i) * inverse[j]
    even = [fmpq((-1) ** i * comb(2 * order - 2, i), 4 ** (order - 1)) for i in range(2 * order - 1)]
    with ctx.workprec(bits):
        return arb_mat([weights, [*even, 0], [0, *even]])
