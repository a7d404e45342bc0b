"""Sums of powers, and products of polynomials in j^-p, over j = a, a + 1, … with `count` terms, for any real count.

They are the inner sums and products of step-size analyses. Being smooth in their limits, they can be summed in turn.
"""

from collections.abc import Callable
from functools import reduce
from math import prod

from flint import arb, ctx

from bigtheta.numeric.summation.rays import NAN, ONE, TINY, ZERO, Function, around, exponent
from bigtheta.numeric.summation.rules import correction
from bigtheta.numeric.summation.work import dearness, spend

_LONGEST_HEAD = 2000


def power_sum(p: arb, a: arb, count: arb) -> arb:
    """Σ j^-p."""
    if not a > 0:
        return NAN
    heads, rest = _run(lambda j: j**-p, lambda x, n: _integral(p, x, n), a, count, float(abs(p)))
    return sum((j**-p for j in heads[0]), rest) - sum(j**-p for j in heads[1])


def power_product(p: arb, a: arb, count: arb, *c: arb) -> arb:
    """Π (1 + c₁·j^-p + c₂·j^-2p + …) with p > 0. The first factors may be negative or 0."""
    # In powers of j^-p, the series of the logarithm has coefficients below len(c)·growth^m.
    growth = min(len(c), 2) * max(value.abs_upper().root(i).upper() for i, value in enumerate(c, 1))
    start = (8 * growth) ** (1 / p)
    if not (p > 0 and a > 0 and (start < _LONGEST_HEAD or 2 * start < a)):
        return NAN

    def excess(j: arb) -> arb:
        z = j**-p
        return reduce(lambda total, value: (total + value) * z, reversed(c), ZERO)

    def integral(x: arb, length: arb) -> arb:
        terms = 3 * ctx.prec // max(1, -4 * exponent(growth * x**-p)) + 2
        spend(5 * terms * dearness(ctx.prec))
        series = [ZERO]
        for m in range(1, terms + 1):
            earlier = sum((m - i) * series[m - i] * value for i, value in enumerate(c[: m - 1], 1))
            series.append((c[m - 1] if m <= len(c) else ZERO) - earlier / arb(m))
        error = around(len(c) * growth**terms * _integral(terms * p, x, length))
        return sum((series[m] * _integral(m * p, x, length) for m in range(1, terms + 1)), error)

    heads, rest = _run(lambda j: excess(j).log1p(), integral, a, count, float(p + start.min(_LONGEST_HEAD)))
    above, below = (prod((1 + excess(j) for j in head), start=ONE) for head in heads)
    return rest.exp() * above / below


def expm1(x: arb) -> arb:
    """FLINT's has only 28 bits at astronomically small arguments."""
    return x * (1 + around(x)) if abs(x) < TINY else x.expm1()


def _integral(p: arb, x: arb, length: arb) -> arb:
    """∫ j^-p from x to x + length."""
    span = (length / x).log1p()
    return x ** (1 - p) * (span if p == 1 else expm1((1 - p) * span) / (1 - p))


def _run(
    term: Function, integral: Callable[[arb, arb], arb], a: arb, count: arb, least: float
) -> tuple[tuple[list[arb], list[arb]], arb]:
    """Move both ends up to where Euler–Maclaurin is good: the indices to add, those to take off, and the rest."""
    start = ctx.prec // 2 + least
    if count.is_integer() and 0 <= count <= start and a < 2**60:
        spend(2 * float(count))
        return ([a + i for i in range(int(count.unique_fmpz()))], []), ZERO
    ends = a, a + count
    heads = tuple([x + i for i in range(int(start - float(x)) + 1)] if 0 < x < start else [] for x in ends)
    low, high = (x + len(head) for x, head in zip(ends, heads, strict=True))

    def corrected(x: arb) -> arb:
        order = min(ctx.prec // 7, ctx.prec // max(7, 2 * exponent(x) - 6)) + 2
        spend(5 * order * dearness(ctx.prec))
        return correction([term(x + i) for i in range(-order, order)])

    spend(2 * (len(heads[0]) + len(heads[1])))
    length = count + (len(heads[1]) - len(heads[0]))
    return (heads[0], heads[1]), integral(low - 0.5, length) + corrected(low) - corrected(high)
