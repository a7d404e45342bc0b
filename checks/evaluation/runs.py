"""Sums of powers, and products of 1 + c·j^-p, over j = a, a + 1, … with `count` terms, for any real count.

They are the inner sums and products of step-size analyses. Being smooth in their limits, they can be summed in turn.
"""

from collections.abc import Callable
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


def power_product(c: arb, p: arb, a: arb, count: arb) -> arb:
    """Π (1 + c·j^-p) with p > 0. The first factors may be negative or 0."""

    def integral(x: arb, length: arb) -> arb:
        """Of log(1 + c·x^-p), by its series."""
        terms = min(ctx.prec, 3 * ctx.prec // (-4 * exponent(c * x**-p) - 1) + 2)
        spend(5 * terms * dearness(ctx.prec))
        parts = [-((-c) ** m) / m * _integral(m * p, x, length) for m in range(1, terms + 1)]
        return sum(parts, around(parts[-1]))

    start = (8 * abs(c)) ** (1 / p)
    if not (p > 0 and a > 0 and (start < _LONGEST_HEAD or 2 * start < a)) or c.contains(0):
        return NAN
    heads, rest = _run(lambda j: (c * j**-p).log1p(), integral, a, count, float(p) + float(start.min(_LONGEST_HEAD)))
    above, below = (prod((1 + c * j**-p for j in head), start=ONE) for head in heads)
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
