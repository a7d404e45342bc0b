"""The expansion of a term in x, with the index held at one scale: the step that every region repeats."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.orders import LOG, LOGLOG, ONE, UNIT, Order, Ring, Series, delta, product, sign
from bigtheta.symbolic.summation.signs import Span

_MAX_POWER = 6
"""Whole powers up to this are multiplied out, so that their base may vanish."""


class Shallow(Unsupported):
    """Every term that was kept has cancelled."""


class Local:
    """Elementary operations on series, to `depth` terms of each Taylor series."""

    def __init__(self, facts: Facts, depth: int, span: Span) -> None:
        self.facts, self.depth, self.span, self.ring = facts, depth, span, Ring(facts)

    def size(self, order: Order) -> int:
        """The sign of an order on which the form of the expansion rests."""
        return order.sign(self.facts)

    def rival(self, ratio: Order) -> None:
        """Note a term that is `ratio` times the leading one."""

    def sign(self, coefficient: Expr) -> int:
        return self.span.sign(coefficient, self.facts)

    def negligible(self, steepness: Order, amplitude: Order) -> Order:
        """A bound on amplitude · exp(−steepness)."""
        if sign(steepness.power, self.facts) <= 0:
            raise Unsupported("a factor is exponential in log x")
        return Order(sp.Integer(-4 * self.depth))

    def require_small(self, errors: Iterable[Order]) -> None:
        if any(error.sign(self.facts) >= 0 for error in errors):
            raise Shallow("a part of the term cancels to every order that was tried")

    def lead(self, series: Series) -> tuple[Order, Expr]:
        if not series.terms:
            raise Shallow("a part of the term cancels to every order that was tried")
        top = reduce(lambda a, b: a if a.over(b).sign(self.facts) > 0 else b, self.ring.largest(series.terms))
        for order in series.terms:
            self.rival(order.over(top))
        self.require_small(error.over(top) for error in series.errors)
        return top, series.terms[top]

    def steep(self, series: Series) -> tuple[Order, Expr] | None:
        """The leading term of the exponent that varies with the index, if it is large."""
        if not series.exponent:
            return None
        varying = {o: c for o, c in series.exponent.terms.items() if c.has(self.span.symbol)}
        if not any(order.sign(self.facts) > 0 for order in varying):
            return None
        order, coefficient = self.lead(Series(varying, series.exponent.errors))
        self.rival(order)
        return order, coefficient

    def settled(self, series: Series) -> Series:
        """The same, with only the large terms left in the exponent, unless that is steep."""
        if not series.exponent or self.steep(series):
            return series
        self.require_small(series.exponent.errors)
        terms = dict(series.exponent.terms)
        power, log = terms.pop(LOG, sp.S.Zero), terms.pop(LOGLOG, sp.S.Zero)
        power, phase = sp.expand_mul(power).as_independent(sp.I, as_Add=True)
        if log.has(sp.I, delta):
            raise Unsupported("a phase is a double logarithm of x")
        terms |= {LOG: phase} if phase != 0 else {}
        shift = UNIT.times(Order(power.subs(delta, 0), power.diff(delta), log))
        constant = sp.Mul(*(self._exp(part) for part in sp.Add.make_args(terms.pop(UNIT, sp.S.Zero))))
        large = {order: c for order, c in terms.items() if self.size(order) > 0}
        small = Series({o: c for o, c in terms.items() if o not in large}, series.exponent.errors)
        factor = self.ring.taylor([constant / sp.factorial(i) for i in range(self.depth)], small)
        rest = replace(series, exponent=Series(large) if large else None)
        return self.ring.multiply(rest, self.ring.scaled(factor, ONE, shift))

    @staticmethod
    def _exp(monomial: Expr) -> Expr:
        logs = [factor for factor in sp.Mul.make_args(monomial) if isinstance(factor, sp.log)]
        return logs[0].args[0] ** (monomial / logs[0]) if len(logs) == 1 else sp.exp(monomial)

    def plain(self, series: Series) -> Series:
        """The same without an exponent: an exponentially small series becomes an error."""
        found = self.add([series, Series({}, exponent=None)], floor=True)
        if found.exponent:
            raise Unsupported("a function has an exponentially large argument")
        return found

    def add(self, summands: list[Series], floor: bool = False) -> Series:
        kept = [s for s in map(self.settled, summands) if s.orders or floor]
        if not any(s.exponent for s in kept):
            return self.ring.add(*kept)
        total = kept[0]
        for other in kept[1:]:
            gap = self.ring.add(total.exponent or Series({}), self.ring.scaled(other.exponent or Series({}), -1))
            if total.exponent == other.exponent:
                total = replace(self.ring.add(total, other), exponent=total.exponent)
                continue
            order, coefficient = self.lead(gap)
            if coefficient.has(sp.I) or self.size(order) <= 0:
                raise Unsupported("two exponentially large parts of the term compete")
            total, lost = (total, other) if self.sign(coefficient) > 0 else (other, total)
            (base, *_) = self.ring.largest(total.orders or [UNIT])
            errors = tuple(self.negligible(order, o.over(base)).times(base) for o in self.ring.largest(lost.orders))
            total = replace(self.ring.add(total, Series({}, errors)), exponent=total.exponent)
        return total

    def split(self, series: Series) -> tuple[Order, Expr, Series]:
        """order, c and s with series = c · order · (1 + s). The coefficient c does not vanish in the range."""
        order, coefficient = self.lead(series)
        rest = Series({o: c for o, c in series.terms.items() if o != order}, series.errors)
        return order, coefficient, self.ring.scaled(rest, self.raised(coefficient, -ONE), order.raised(-1))

    def factors(self, coefficient: Expr) -> list[tuple[Expr, Expr]]:
        """Positive bases and their exponents, whose product is |coefficient|."""
        if coefficient.is_Add:
            whole = len(coefficient.args) > 2 and coefficient.is_polynomial(self.span.symbol)
            coefficient = sp.factor(coefficient) if whole else sp.factor_terms(coefficient)
        pairs = [factor.as_base_exp() for factor in sp.Mul.make_args(coefficient)]
        return [(base * self.sign(base), exponent) for base, exponent in pairs if base != -1]

    def raised(self, coefficient: Expr, exponent: Expr) -> Expr:
        if (side := self.sign(coefficient)) < 0 and not exponent.is_Integer:
            raise Unsupported("a negative quantity is raised to a power")
        parts = ((b, t) for b, e in self.factors(coefficient) for t in sp.Add.make_args(sp.expand(e * exponent)))
        return sp.Integer(side) ** exponent * sp.Mul(*(base**t for base, t in parts))

    def power(self, base: Series, exponent: Expr) -> Series:
        if exponent.is_Integer and 0 < exponent <= _MAX_POWER:
            return reduce(self.ring.multiply, [base] * int(exponent))
        order, coefficient, small = self.split(replace(base, exponent=None))
        binomials = [ONE]
        for i in range(self.depth - 1 if small.orders else 0):
            binomials.append(binomials[-1] * (exponent - i) / (i + 1))
        found = self.ring.taylor(binomials, small)
        found = self.ring.scaled(found, self.raised(coefficient, exponent), order.raised(exponent))
        return replace(found, exponent=base.exponent and self.ring.scaled(base.exponent, exponent))

    def log(self, argument: Series) -> Series:
        order, coefficient, small = self.split(replace(argument, exponent=None))
        if order.loglog != 0 or self.sign(coefficient) < 0:
            raise Unsupported("a logarithm has a negative argument, or is nested three deep")
        return self.ring.add(
            argument.exponent or Series({}),
            Series.of(order.power + order.drift * delta, LOG),
            Series.of(order.log, LOGLOG),
            Series.of(
                sp.Add(*(product(e, sp.expand_log(sp.log(b), factor=True)) for b, e in self.factors(coefficient)))
            ),
            self.ring.taylor([sp.S.Zero, *(sp.Rational(-((-1) ** i), i) for i in range(1, self.depth))], small),
        )
