"""The Fourier form of a polynomial in sines and cosines, in which every identity among them shows."""

from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.angles import Angle
from bigtheta.symbolic.limits.terms import Bounded

_MAX_PRODUCTS = 2000


class Harmonics(NamedTuple):
    mean: Expr
    powers: tuple[Expr, ...]
    """The squared amplitude at each frequency."""


@lru_cache(maxsize=1024)
def harmonics(case: Expr) -> Harmonics | None:
    """None if `case` is no trigonometric polynomial in its angles."""
    if case.has(Bounded) or (waves := _waves(case)) is None:
        return None
    groups: dict[Expr, list[tuple[Expr, Expr]]] = {}
    for phase, weight in waves.items():
        shift, frequency = phase.as_independent(Angle, as_Add=True)
        if -frequency not in groups or frequency == 0:
            groups.setdefault(frequency, []).append((shift, weight))
    mean = sp.Add(*(weight * sp.cos(shift) for shift, weight in groups.pop(sp.S.Zero, [])))
    powers = (sp.Add(*(4 * a * b * sp.cos(s - t) for s, a in group for t, b in group)) for group in groups.values())
    return Harmonics(mean, tuple(power for power in powers if power != 0))


def _waves(case: Expr) -> dict[Expr, Expr] | None:
    """The real weight of each exp(i·phase)."""
    if not case.has(Angle):
        return {sp.S.Zero: case}
    if isinstance(case, sp.sin | sp.cos):
        phase = sp.expand_mul(case.args[0] - (sp.pi / 2 if isinstance(case, sp.sin) else 0))
        return {phase: sp.S.Half, -phase: sp.S.Half} if phase.is_polynomial(*case.atoms(Angle)) else None
    is_power = case.is_Pow and case.exp.is_Integer and 0 < case.exp <= 40
    if not (case.is_Add or case.is_Mul or is_power):
        return None
    total = {} if case.is_Add else {sp.S.Zero: sp.S.One}
    for part in [case.base] * int(case.exp) if is_power else case.args:
        if (waves := _waves(part)) is None or len(total) * len(waves) > _MAX_PRODUCTS:
            return None
        if case.is_Add:
            pairs = [*total.items(), *waves.items()]
        else:
            pairs = [(s + t, a * b) for s, a in total.items() for t, b in waves.items()]
        total = {}
        for phase, weight in pairs:
            total[phase] = total.get(phase, 0) + weight
    return total
