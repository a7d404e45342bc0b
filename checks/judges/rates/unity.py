"""Whether the limit of a ratio is 1: by an identity, or else by more digits than a near miss could share."""

from contextlib import suppress

import sympy as sp

from bigtheta.checks.domain import Point
from bigtheta.checks.evaluation import accurate, budget, strength
from bigtheta.checks.judges.rates.hazards import Hazards
from bigtheta.checks.results import Evidence
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import is_estimated
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.signs import CHOICES

_SPARE = 100
"""Bits to which two constants must agree, beyond those that their numbers could explain."""
_CLOSED_BITS, _MOST_BITS = 2500, 1000
"""For a closed formula, and at most for a sum or an integral."""


class TooNear(Unsupported):
    """The limit agrees with 1 as far as it can be evaluated, which is not far enough."""


def is_one(constant: Expr, facts: Facts) -> tuple[bool, bool, Point]:
    """Whether it is 1, whether that is proved, and the values of its parameters that refute it, if any do."""
    if constant == 1:
        return True, True, {}
    closed = not constant.has(sp.Sum, sp.Product, sp.Integral)
    if any(choice.free_symbols for choice in constant.atoms(*CHOICES)):  # samples could miss one of its forms
        return facts.vanishes(constant - 1), not is_estimated(constant), {}
    with suppress(Unsupported):
        if closed and not is_estimated(constant) and ((signs := facts.signs(constant - 1)) == {0} or 0 not in signs):
            return 0 in signs, True, {}
    points: list[Point] = facts.samples(constant.free_symbols, 6) if constant.free_symbols else [{}]
    sure = bool(points) and not constant.has(sp.floor, sp.ceiling, sp.frac, sp.sign)
    for point in points:
        needed = _bits(constant.xreplace(point))
        with budget(2_000_000):
            value = accurate(constant, point, bits=_CLOSED_BITS if closed else round(min(needed, _MOST_BITS)))
        if not value.contains(1):
            return False, strength(constant) == Evidence.CERTIFIED, point
        sure &= value.rel_accuracy_bits() > needed - _SPARE / 2
    if not sure:
        raise TooNear(f"the ratio tends to {constant}, which cannot be told from 1")
    return True, False, {}


def _bits(constant: Expr) -> float:
    """erf(z) is within exp(−z²) of 1, and few functions of z come nearer to a simpler value."""
    hazards = Hazards.of(constant, sp.Dummy())
    functions = (f for f in constant.atoms(sp.Function) if not isinstance(f, sp.log | sp.gamma))
    sizes = [float(abs(z)) for f in functions for z in f.args if z.is_Rational]
    return _SPARE + 3.4 * hazards.digits + hazards.ripple_bits + 1.5 * min(max(sizes, default=0), 1e6) ** 2
