"""What a rule may ask about its arguments."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts

Rule: TypeAlias = Callable[..., Expr | None]
"""(site, *arguments) ↦ an equal expression, or None if the arguments approach a point where the function is smooth."""

MAX_SHIFT = 60


class Site(Protocol):
    facts: Facts

    def moves(self, expr: Expr) -> bool:
        """Whether `expr` depends on x."""

    def is_constant(self, limit: Expr) -> bool:
        """Whether a finite limit is a constant, not an oscillation."""

    def limit(self, expr: Expr) -> Expr:
        """∞, −∞, or the constant or bounded oscillation that `expr` approaches."""

    def sign(self, expr: Expr) -> int:
        """The sign for all large x."""

    def side(self, limit: Expr) -> int:
        """The sign of a limit. An oscillation must keep away from 0."""

    def note(self, expansion: str, argument: Expr) -> None:
        """Record that a standard expansion is used."""


def fixed(site: Site, name: str, *parameters: Expr) -> None:
    if any(map(site.moves, parameters)):
        raise Unsupported(f"{name} is not expanded where its parameter moves too")


def pole(site: Site, point: Expr) -> int | None:
    """n if the point is −n for n = 0, 1, 2, …, and None if it is none of these."""
    if point.is_Rational and not point.is_Integer:
        return None
    for n in range(MAX_SHIFT):
        if (side := site.side(point + n)) >= 0:
            return None if side else n
    raise Unsupported(f"{point} is too far down the negative axis")


def not_real(function: Expr) -> Unsupported:
    return Unsupported(f"the argument of {function.__name__} leaves the range in which it is real")


def bounded(site: Site, z: Expr) -> bool:
    return site.limit(z) not in (sp.oo, -sp.oo)


def unshifted(z: Expr) -> tuple[Expr, int]:
    """z as base + k with a small integer k, so that a recurrence makes f(z + 1) − f(z) cancel exactly."""
    constant = z.as_coeff_Add()[0]
    k = int(constant // 1) if abs(constant) <= 4 else 0
    return z - k, k
