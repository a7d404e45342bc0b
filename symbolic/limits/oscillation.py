"""What a bounded coefficient does for large x: whether it truly oscillates, and whether it keeps away from 0."""

from functools import lru_cache
from itertools import islice, product
from math import prod
from typing import NamedTuple

import sympy as sp
from flint import acb, arb

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.algebra.signed import NEGATIVE, POSITIVE, ZERO
from bigtheta.symbolic.limits.angles import Angle, on_torus
from bigtheta.symbolic.limits.constants import Ball, ball, is_zero
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.harmonics import harmonics
from bigtheta.symbolic.limits.terms import Bounded

_MAX_BOXES, _MAX_POINTS = 1500, 700


class Side(NamedTuple):
    away: bool | None
    """Whether liminf |c| > 0; None if that is not known."""
    sign: int | None = None
    """Given only for a coefficient that keeps away from 0, on one side."""


@lru_cache(maxsize=1024)
def settled(coefficient: Expr, x: Expr, facts: Facts) -> Expr:
    """The constant that the coefficient equals for all x, if one is found; else the coefficient."""
    values = [_constant(case, facts) for case in on_torus(coefficient, x, facts).cases]
    if all(value is not None and facts.signs(value - values[0]) == ZERO for value in values):
        return values[0]
    return coefficient


def oscillates(coefficient: Expr, x: Expr, facts: Facts) -> bool:
    """Whether the coefficient is known to have no limit."""
    cases, dense = on_torus(coefficient, x, facts)
    if not dense:
        return False
    values = [value for case in cases if (value := _constant(case, facts)) is not None]
    return any(_varies(case, facts) for case in cases) or not all(facts.vanishes(v - values[0]) for v in values)


@lru_cache(maxsize=1024)
def side(coefficient: Expr, x: Expr, facts: Facts) -> Side:
    if coefficient.has(Bounded) and not coefficient.has(x):
        return Side(True, found.sign) if (found := _side(coefficient, facts)).away else Side(None)
    cases, dense = on_torus(coefficient, x, facts)
    sides = [_side(case, facts) for case in cases]
    if all(each.away for each in sides):
        return Side(True, sides[0].sign if len(set(sides)) == 1 else None)
    return Side(False if dense and any(each.away is False for each in sides) else None)


def _constant(case: Expr, facts: Facts) -> Expr | None:
    if not case.has(Angle, Bounded):
        return case
    if case.has(Bounded):
        return None
    numerator, denominator = case.as_numer_denom() if harmonics(case) is None else (case, sp.S.One)
    if (above := harmonics(numerator)) is None:
        return None
    below = harmonics(denominator)
    value = above.mean / below.mean if below and 0 not in facts.signs(below.mean) else sp.S.Zero
    rest = harmonics(numerator - value * denominator)
    return value if rest and all(facts.signs(part) == ZERO for part in (rest.mean, *rest.powers)) else None


def _varies(case: Expr, facts: Facts) -> bool:
    if (waves := harmonics(case)) is not None:
        return any(0 not in facts.signs(p) for p in waves.powers) or not all(map(facts.vanishes, waves.powers))
    factor, rest = case.as_independent(Angle, as_Add=True)[1].as_independent(Angle, as_Add=False)
    if rest != case:
        return not facts.vanishes(factor) and _varies(rest, facts)
    if isinstance(case, sp.exp) or (case.is_Pow and case.exp == -1):
        return _varies(case.args[0], facts)
    if isinstance(case, sp.frac) and case.args[0].is_polynomial(*case.atoms(Angle)):
        return True
    angles = sorted(case.atoms(Angle), key=sp.default_sort_key)
    points = ({t: acb(arb((0.137 + 0.291 * i) * j % 1, 1e-12)) for i, t in enumerate(angles)} for j in range(1, 12))
    values = [_enclosure(case, point) for point in points]
    return any(a < b for a in values for b in values)


def _side(case: Expr, facts: Facts) -> Side:
    if not case.has(Angle, Bounded):
        signs = facts.signs(case)
        return (
            Side(False if signs == ZERO else None)
            if 0 in signs
            else Side(True, min(signs) if len(signs) == 1 else None)
        )
    if isinstance(case, sp.exp) or (case.is_Pow and _is_positive_constant(case.base, facts)):
        return Side(True, 1)
    if case.is_Mul:
        sides = [_side(factor, facts) for factor in case.args]
        if all(each.away for each in sides):
            return Side(True, prod(each.sign or 0 for each in sides) or None)
        return Side(False if any(each.away is False for each in sides) else None)
    if isinstance(case, sp.Abs) or (case.is_Pow and case.exp.is_Rational):
        away, sign = _side(case.args[0], facts)
        return Side(away, None if not away else sign if case.is_Pow and case.exp.is_odd else 1)
    if (waves := harmonics(case)) is not None and len(waves.powers) == 1:
        margin, mean = facts.signs(waves.mean**2 - waves.powers[0]), facts.signs(waves.mean)
        if mean in (POSITIVE, NEGATIVE):
            margin &= facts.signs(min(mean) * waves.mean - sp.sqrt(waves.powers[0]))
        if margin == POSITIVE:
            return Side(True, min(mean) if len(mean) == 1 else None)
        return Side(None if 1 in margin else False)
    if waves is not None and facts.signs(waves.mean) == ZERO:
        return Side(False)
    if len(teeth := case.atoms(sp.frac)) == 1 and (tooth := teeth.pop()).args[0].is_polynomial(*case.atoms(Angle)):
        alone = case.xreplace({tooth: Angle(real=True)})
        case = alone if tooth.has(Angle) and len(alone.atoms(Angle)) == 1 else case
    if _reaches_zero(case):
        return Side(False)
    return Side(True, sign) if (sign := _sign_by_boxes(case)) else Side(None)


def _is_positive_constant(base: Expr, facts: Facts) -> bool:
    return not base.has(Angle, Bounded) and facts.signs(base) == POSITIVE


def _enclosure(case: Expr, point: dict[Expr, Ball]) -> Ball:
    try:
        value = ball(case, point | {unknown: acb(arb(0, "inf")) for unknown in case.atoms(Bounded)})
    except Unsupported:
        return arb.nan()
    return value.real


def _reaches_zero(case: Expr) -> bool:
    """Whether a continuous function changes sign on a grid, or is 0 at one of its points."""
    if case.has(sp.frac, Bounded):
        return False
    angles, seen = sorted(case.atoms(Angle), key=sp.default_sort_key), set()
    steps = 24 if len(angles) < 3 else 4
    for turns in islice(product([sp.Rational(j, steps) for j in range(steps + 1)], repeat=len(angles)), _MAX_POINTS):
        point = dict(zip(angles, turns, strict=True))
        value = _enclosure(case, {t: ball(turn, {}) for t, turn in point.items()})
        if value > 0 or value < 0:
            seen.add(value > 0)
        elif value.is_finite() and is_zero(case.xreplace(point)):
            return True
        if len(seen) == 2:
            return True
    return False


def _sign_by_boxes(case: Expr) -> int | None:
    """The sign on the whole torus, if enclosures on ever smaller boxes show one."""
    angles, seen = sorted(case.atoms(Angle), key=sp.default_sort_key), set()
    boxes = [[(0.5, 0.5)] * len(angles)]
    for _ in range(_MAX_BOXES):
        box = boxes.pop()
        value = _enclosure(case, {t: acb(arb(*span)) for t, span in zip(angles, box, strict=True)})
        if value > 0 or value < 0:
            seen.add(1 if value > 0 else -1)
        elif not box or max(radius for _, radius in box) < 2**-30:
            return None
        else:
            i = max(range(len(box)), key=lambda i: box[i][1])
            middle, radius = box[i]
            boxes += [[*box[:i], (middle + way * radius / 2, radius / 2), *box[i + 1 :]] for way in (-1, 1)]
        if not boxes:
            return seen.pop() if len(seen) == 1 else None
    return None
