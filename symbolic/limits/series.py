"""Truncated series Σ c·ω^e in one scale ω → 0, with real exponents that the facts may order only in part.

A coefficient is a closed form in slower scales. So it lies between ω^ε and ω^−ε for every ε > 0, or is 0.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.algebra.signed import POSITIVE, ZERO
from bigtheta.symbolic.limits.constants import prime_logs
from bigtheta.symbolic.limits.facts import Facts

_PATIENCE, _MAX_PRODUCTS = 3000, 30_000


class Exhausted(Unsupported):
    def __init__(self, reason: str = "the expansion takes too many terms") -> None:
        super().__init__(reason)


class Series(NamedTuple):
    terms: dict[Expr, Expr]
    """Coefficients by exponent. One may be 0 in disguise."""
    cuts: tuple[Expr, ...] = ()
    """What is left out is at most ω^cut times slower scales, for one of the cuts."""


def constant(value: Expr) -> Series:
    return Series({sp.S.Zero: value} if value != 0 else {})


def canonical(exponent: Expr) -> Expr:
    return exponent if exponent.is_Rational else _expanded(exponent)


@lru_cache(maxsize=4096)
def _expanded(exponent: Expr) -> Expr:
    plain = sp.expand(prime_logs(exponent), log=False, power_exp=False)
    return sp.expand(sp.cancel(plain)) if any(p.base.is_Add for p in plain.atoms(sp.Pow)) else plain


class Arithmetic:
    """Sums and products of series. It counts its work, and refuses to go on for long."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._products = 0

    @property
    def patient(self) -> bool:
        """Whether there is work to spare for another deep expansion."""
        return self._products < _PATIENCE

    def before(self, e: Expr, f: Expr) -> bool:
        """Whether e < f for sure."""
        if e.is_Rational and f.is_Rational:
            return bool(e.p * f.q < f.p * e.q)
        return self.facts.signs(f - e) == POSITIVE

    def at_most(self, e: Expr, f: Expr) -> bool:
        if e.is_Rational and f.is_Rational:
            return bool(e.p * f.q <= f.p * e.q)
        return -1 not in self.facts.signs(f - e)

    def equal(self, e: Expr, f: Expr) -> bool:
        return bool(e == f) or (not (e.is_Rational and f.is_Rational) and self.facts.signs(f - e) == ZERO)

    def least(self, exponents: Iterable[Expr]) -> tuple[Expr, ...]:
        """Some of the exponents, such that each of the others is at least one of them."""
        found: list[Expr] = []
        for e in exponents:
            if not any(self.at_most(f, e) for f in found):
                found = [f for f in found if not self.at_most(e, f)] + [e]
        return tuple(found)

    def times(self, a: Expr, b: Expr) -> Expr:
        """The product, multiplied out so that equal terms cancel on sight."""
        left, right = sp.Add.make_args(a), sp.Add.make_args(b)
        self._products += len(left) * len(right)
        if self._products > _MAX_PRODUCTS:
            raise Exhausted
        return sp.Add(*(s * t for s in left for t in right))

    def add(self, parts: Collection[Series]) -> Series:
        cuts = self.least(cut for part in parts for cut in part.cuts)
        gathered: dict[Expr, list[Expr]] = {}
        for part in parts:
            for e, c in part.terms.items():
                gathered.setdefault(e, []).append(c)
        return Series({e: c for e in self._inside(gathered, cuts) if (c := sp.Add(*gathered[e])) != 0}, cuts)

    def multiply(self, a: Series, b: Series, order: int, cuts: Iterable[Expr] = ()) -> Series:
        """The product, to its first `order` exponents and no further than `cuts`."""
        errors = [cut + e for s, t in ((a, b), (b, a)) for cut in s.cuts for e in self.least((*t.terms, *t.cuts))]
        pairs: dict[Expr, list[tuple[Expr, Expr]]] = {}
        for e, c in a.terms.items():
            for f, d in b.terms.items():
                pairs.setdefault(e + f, []).append((c, d))
        cuts = self.tightened(pairs, (*cuts, *errors), order)
        sums = {e: sp.Add(*(self.times(c, d) for c, d in pairs[e])) for e in self._inside(pairs, cuts)}
        return Series({e: c for e, c in sums.items() if c != 0}, cuts)

    def tightened(self, exponents: Iterable[Expr], cuts: Iterable[Expr], order: int) -> tuple[Expr, ...]:
        """The cuts, moved so that no exponent inside them has `order` others before it."""
        cuts = self.least(cuts)
        inside = self._inside(exponents, cuts)
        if len(inside) <= order:
            return cuts
        if all(e.is_Rational for e in inside):
            return self.least((*cuts, sorted(inside, key=lambda e: e.p / e.q)[order]))
        return self.least((*cuts, *(e for e in inside if sum(self.before(f, e) for f in inside) >= order)))

    def _inside(self, exponents: Iterable[Expr], cuts: tuple[Expr, ...]) -> list[Expr]:
        return [e for e in exponents if not any(self.at_most(cut, e) for cut in cuts)]
