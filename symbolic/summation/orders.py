"""Truncated series in powers and logarithms of x, whose coefficients are functions of a scaled index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts

ZERO, ONE = sp.S.Zero, sp.S.One
delta = sp.Dummy("delta", positive=True)
"""Small: between two scales the index is x^δ times the lower one."""


class Order(NamedTuple):
    """x^power · (x^δ)^drift · (log x)^log · (log log x)^loglog. Orders compare from left to right."""

    power: Expr = ZERO
    drift: Expr = ZERO
    log: Expr = ZERO
    loglog: Expr = ZERO

    def times(self, other: "Order") -> "Order":
        return Order(*(_normal(a + b) if b is not ZERO else a for a, b in zip(self, other, strict=True)))

    def raised(self, exponent: Expr) -> "Order":
        return Order(*(_normal(a * exponent) if a is not ZERO else a for a in self))

    def over(self, other: "Order") -> "Order":
        return self.times(other.raised(-1))

    def at(self, x: Expr) -> Expr:
        return x ** sp.factor(self.power) * sp.log(x) ** self.log * sp.log(sp.log(x)) ** self.loglog

    def sign(self, facts: Facts) -> int:
        """Whether this tends to 0, stays constant or grows."""
        return next((s for part in self if part is not ZERO and (s := sign(part, facts))), 0)

    def within(self, other: "Order", facts: Facts) -> bool:
        """Whether this is known to be O(other)."""
        try:
            return self.over(other).sign(facts) <= 0
        except Unsupported:
            return False


UNIT, LOG, LOGLOG = Order(), Order(log=ONE), Order(loglog=ONE)


def _normal(exponent: Expr) -> Expr:
    return exponent if exponent.is_Rational else _cancelled(exponent)


@lru_cache(maxsize=4096)
def _cancelled(exponent: Expr) -> Expr:
    flat = sp.expand(exponent)
    return sp.cancel(flat) if any(p.base.is_Add for p in flat.atoms(sp.Pow)) else flat


def sign(number: Expr, facts: Facts) -> int:
    if number.is_Rational:
        return int(number.p > 0) - int(number.p < 0)
    found = _sign(number, facts)
    if isinstance(found, Unsupported):
        raise found
    return found


@lru_cache(maxsize=4096)
def _sign(number: Expr, facts: Facts) -> int | Unsupported:
    try:
        return facts.sign(number)
    except Unsupported as refusal:
        return refusal


def product(a: Expr, b: Expr) -> Expr:
    """a·b as a sum of monomials, so that equal ones cancel. Powers of sums stay whole."""
    return sp.Add(*(s * t for s in sp.Add.make_args(a) for t in sp.Add.make_args(b)))


@dataclass(frozen=True)
class Series:
    """exp(exponent) · (Σ coefficient · order + Σ O(error))."""

    terms: dict[Order, Expr]
    errors: tuple[Order, ...] = ()
    exponent: "Series | None" = field(default=None)

    @classmethod
    def of(cls, coefficient: Expr, order: Order = UNIT) -> "Series":
        return cls({order: sp.S(coefficient)} if coefficient != 0 else {})

    @property
    def orders(self) -> list[Order]:
        return [*self.terms, *self.errors]


@dataclass(frozen=True)
class Ring:
    """Arithmetic on series. No comparison here needs a sign that is not known."""

    facts: Facts
    prune: bool = True
    """Whether to drop terms that an error covers."""

    def largest(self, orders: Iterable[Order]) -> tuple[Order, ...]:
        kept: list[Order] = []
        for order in orders:
            if not self.covered(order, kept):
                kept = [other for other in kept if not other.within(order, self.facts)] + [order]
        return tuple(kept)

    def covered(self, order: Order, errors: Iterable[Order]) -> bool:
        return any(order.within(error, self.facts) for error in errors)

    def add(self, *summands: Series) -> Series:
        """The sum, without regard to exponents."""
        errors = self.largest(error for series in summands for error in series.errors)
        terms: dict[Order, Expr] = {}
        for series in summands:
            for order, coefficient in series.terms.items():
                terms[order] = terms[order] + coefficient if order in terms else coefficient
        return Series(
            {o: c for o, c in terms.items() if c != 0 and not (self.prune and self.covered(o, errors))}, errors
        )

    def multiply(self, a: Series, b: Series) -> Series:
        errors = self.largest(
            error.times(order) for s, t in ((a, b), (b, a)) for error in s.errors for order in self.largest(t.orders)
        )
        terms: dict[Order, Expr] = {}
        for p, c in a.terms.items():
            for q, d in b.terms.items():
                order = p.times(q)
                if order in terms:
                    terms[order] += product(c, d)
                elif not (self.prune and self.covered(order, errors)):
                    terms[order] = product(c, d)
        exponent = self.add(a.exponent, b.exponent) if a.exponent and b.exponent else a.exponent or b.exponent
        return Series({o: c for o, c in terms.items() if c != 0}, errors, exponent)

    def scaled(self, series: Series, coefficient: Expr, order: Order = UNIT) -> Series:
        return self.multiply(series, Series.of(coefficient, order))

    def taylor(self, coefficients: list[Expr], small: Series) -> Series:
        """Σ c_i small^i, with the next power as the error."""
        error = Series({}, tuple(order.raised(len(coefficients)) for order in self.largest(small.orders)))
        parts, power = [error, Series.of(coefficients[0])], Series.of(ONE)
        for coefficient in coefficients[1:]:
            power = self.add(self.multiply(power, small), error)
            parts.append(self.scaled(power, coefficient))
        return self.add(*parts)
