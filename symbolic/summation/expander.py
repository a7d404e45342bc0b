"""From an expression to its series in one region."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, reduce

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.local import Local, Shallow
from bigtheta.symbolic.summation.orders import ONE, UNIT, ZERO, Order, Series, product, sign
from bigtheta.symbolic.summation.signs import Span, u

_y = sp.Dummy("y", positive=True)
_ENTIRE = (sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.atan, sp.asinh, sp.erf, sp.erfc, sp.erfi, sp.Si)
"""Smooth on the whole line."""
_POSITIVE = (
    sp.gamma,
    sp.loggamma,
    sp.polygamma,
    sp.LambertW,
    sp.besselj,
    sp.besseli,
    sp.besselk,
    sp.expint,
    sp.uppergamma,
    sp.lowergamma,
    sp.zeta,
)
"""Smooth in the last argument, where that is positive."""


class Oscillates(Unsupported):
    """A sine or cosine has a large argument."""


class Expander(Local):
    """`values` gives the series of x and of the index."""

    def __init__(self, values: dict[Expr, Series], facts: Facts, depth: int, span: Span) -> None:
        super().__init__(facts, depth, span)
        self.variables, self.known = tuple(values), dict(values)

    def of(self, expr: Expr) -> Series:
        if expr not in self.known:
            self.known[expr] = self._expand(expr) if expr.has(*self.variables) else Series.of(expr)
        return self.known[expr]

    def _expand(self, expr: Expr) -> Series:
        if expr.is_Add:
            return self.add([self.of(part) for part in expr.args])
        if expr.is_Mul:
            return reduce(self.ring.multiply, map(self.of, expr.args))
        if expr.is_Pow and not expr.exp.has(*self.variables):
            return self.power(self.of(expr.base), expr.exp)
        if expr.is_Pow:
            return _exp(self.ring.multiply(self.plain(self.of(expr.exp)), self.log(self.of(expr.base))))
        if isinstance(expr, sp.exp):
            return _exp(self.plain(self.of(expr.args[0])))
        if isinstance(expr, sp.log):
            return self.log(self.settled(self.of(expr.args[0])))
        if isinstance(expr, sp.Abs):
            series = self.settled(self.of(expr.args[0]))
            return self.ring.scaled(series, self.sign(self.lead(series)[1]))
        if isinstance(expr, sp.zeta) and len(expr.args) == 1:
            raise Unsupported("zeta cannot be expanded inside a sum or an integral")
        if isinstance(expr, _ENTIRE + _POSITIVE) and not any(a.has(*self.variables) for a in expr.args[:-1]):
            return self._function(expr.func(*expr.args[:-1], _y), self.plain(self.of(expr.args[-1])))
        raise Unsupported(f"{expr.func.__name__} cannot be expanded inside a sum or an integral")

    def _function(self, f: Expr, argument: Series) -> Series:
        sizes = [self.size(order) for order in self.ring.largest(argument.terms)]
        self.rival(self.ring.largest(argument.orders or [UNIT])[0])
        if 1 in sizes:
            return self._large(f, argument)
        self.require_small(argument.errors)
        for order in argument.terms:
            self.size(order)
        point = argument.terms.get(UNIT, ZERO)
        if not isinstance(f, _ENTIRE):
            if isinstance(f, sp.gamma) and not point.has(u):
                if point.is_Integer and point <= 0:
                    shifted = self._function(f, self.ring.add(argument, Series.of(ONE)))
                    return self.ring.multiply(shifted, self.power(argument, -ONE))
            elif point == 0:
                return self._composed(f.subs(_y, 1 / _y), self.power(argument, -ONE))
            elif self.sign(point) < 0:
                raise Unsupported(f"{f.func.__name__} has a negative argument")
        small = Series({o: c for o, c in argument.terms.items() if o != UNIT}, argument.errors)
        coefficients = [f.subs(_y, point)]
        for i in range(1, self.depth if small.orders else 0):
            f = f.diff(_y) / i
            coefficients.append(sp.expand_mul(f.subs(_y, point), deep=False))
        return self.ring.taylor(coefficients, small)

    def _large(self, f: Expr, argument: Series) -> Series:
        if isinstance(f, sp.sin | sp.cos):
            raise Oscillates("the term oscillates ever faster")
        if self.sign(self.lead(argument)[1]) < 0:
            if not isinstance(f, _ENTIRE):
                raise Unsupported(f"{f.func.__name__} has a large negative argument")
            f, argument = f.subs(_y, -_y), self.ring.scaled(argument, -1)
        if not isinstance(f, sp.gamma | sp.loggamma):
            return self._composed(f, argument)
        inverse = self.power(argument, -ONE)
        tail = [sp.bernoulli(i + 1) / (i * (i + 1)) if i % 2 else ZERO for i in range(self.depth)]
        stirling = self.ring.add(
            self.ring.multiply(self.ring.add(argument, Series.of(-sp.S.Half)), self.log(argument)),
            self.ring.scaled(argument, -1),
            Series.of((sp.log(2) + sp.log(sp.pi)) / 2),
            self.ring.taylor(tail, inverse),
        )
        return _exp(stirling) if isinstance(f, sp.gamma) else stirling

    def _composed(self, f: Expr, argument: Series) -> Series:
        """f of a large positive argument, by its own expansion."""
        terms, remainder = _at_infinity(f, self.facts, self.depth)
        name = sp.Dummy(positive=True)
        self.variables += (name,)
        self.known[name] = argument
        parts = [self.of(term.subs(_y, name)) for term in terms]
        bound = self.settled(self.of(remainder.subs(_y, name)))
        return self.add([*parts, Series({}, self.ring.largest(bound.orders), bound.exponent)])


def _exp(exponent: Series) -> Series:
    return Series({UNIT: ONE}, exponent=exponent if exponent.orders else None)


@lru_cache(maxsize=256)
def _at_infinity(f: Expr, facts: Facts, count: int) -> tuple[list[Expr], Expr]:
    found = leading_terms(f, _y, facts, count)
    return [term.coefficient * term.scale for term in found.terms], found.remainder


def expanded(
    expr: Expr, values: dict[Expr, Series], facts: Facts, depth: int, span: Span, level: Order | None = None
) -> tuple[Expander, Series]:
    """The series of `expr`, taken deeper where terms cancel. At the order `level` its exponent is known not to vary."""
    for extra in range(4):
        expander = Expander(values, facts, depth + extra, span)
        with suppress(Shallow):
            series = expander.of(expr)
            if level and series.exponent and level in series.exponent.terms:
                slope = series.exponent.terms[level].as_independent(span.symbol, as_Add=True)[1]
                series = replace(series, exponent=expander.ring.add(series.exponent, Series.of(-slope, level)))
            series = expander.settled(series)
            if series.terms or extra > 1 or not series.errors:
                return expander, series
    raise Unsupported("a part of the term cancels to every order that was tried")


def powers(expr: Expr, facts: Facts, place: Expr, limit: int) -> Expr:
    """The terms c·v^p·log^j v, p ≥ limit, of expr(u) at u = place(v), as v → ∞. `place` and the result are in u."""
    for depth in (2, 4, 7):
        expander, series = expanded(expr.subs(u, place), {u: Series.of(ONE, Order(ONE))}, facts, depth, _NOWHERE)
        series = expander.plain(series)
        if all(sign(error.power - limit, facts) < 0 for error in series.errors):
            kept = {order: c for order, c in series.terms.items() if sign(order.power - limit, facts) >= 0}
            if all(order.log.is_Integer and order.log >= 0 and order.loglog == 0 for order in kept):
                return sp.Add(*(product(c, order.at(u)) for order, c in kept.items()))
    raise Unsupported(f"{expr} has no expansion in powers")


_NOWHERE = Span(symbol=sp.Dummy(positive=True))
