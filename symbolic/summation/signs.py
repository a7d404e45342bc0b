"""The sign of a function throughout an interval."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import prod

import sympy as sp
from flint import acb, arb, ctx

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import ball
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import UnknownSign
from bigtheta.symbolic.summation.orders import sign
from bigtheta.symbolic.summation.problem import shown

u = sp.Dummy("u", positive=True)
"""The scaled index."""
_far = sp.Dummy("y", positive=True)
_MAX_PIECES = 1500


class Vanishes(Unsupported):
    """A polynomial has a zero in the range: at `point`, if that is rational."""

    def __init__(self, expr: Expr, point: Expr | None = None) -> None:
        super().__init__(f"{shown(expr)} vanishes in the range")
        self.expr, self.point = expr, point


@dataclass(frozen=True)
class Span:
    """The range of the scaled index: open, unless it is that of a sum, whose first term counts."""

    low: Expr = sp.S.Zero
    high: Expr = sp.oo
    closed: bool = False
    symbol: Expr = u
    sampled: bool = True
    """Whether a sign may come from balls that stop short of the ends, which is no proof."""

    def sign(self, expr: Expr, facts: Facts) -> int:
        """±1. Raises Unsupported if `expr` vanishes in the range, or might."""
        found = _sign_on(expr, self, facts, 2)
        if not found or (self.closed and expr.has(u) and _sign_at(expr, self.low, facts) != found):
            raise Unsupported(f"{shown(expr)} vanishes in the range")
        return found

    def crossings(self, expr: Expr) -> int:
        """How often a function without parameters changes sign on a grid that crowds towards the ends."""
        if expr.free_symbols != {u}:
            raise Unsupported(f"the sign of {shown(expr)} may change in the range")
        steps = [sp.Rational(1, 4**j) for j in range(8, 2, -1)] + [sp.Rational(j, 24) for j in range(1, 12)]
        grid = [*steps, sp.S.Half, *(1 - t for t in reversed(steps))]
        points = [self.low + (t / (1 - t) if self.high == sp.oo else t * (self.high - self.low)) for t in grid]
        values = [expr.xreplace({u: sp.Float(point, 40)}).evalf(40) for point in points]
        if not all(value.is_Number and value.is_finite for value in values):
            raise Unsupported(f"{shown(expr)} is not real and finite in the range")
        changes = sum(a != b for a, b in pairwise(bool(value > 0) for value in values if not value.is_zero))
        return changes or 2 * any(value.is_zero for value in values)


@lru_cache(maxsize=4096)
def _sign_on(expr: Expr, span: Span, facts: Facts, effort: int) -> int:
    if not expr.has(span.symbol):
        return sign(expr, facts)
    if expr == u or isinstance(expr, sp.exp | sp.cosh | sp.erfc):
        return 1
    if not span.symbol.is_positive:
        raise Unsupported(f"{shown(expr)} may vanish at the peak")

    def of(part: Expr) -> int:
        return _sign_on(part, span, facts, effort)

    if expr.is_Mul:
        return prod(map(of, expr.args))
    if expr.is_Pow and ((base := of(expr.base)) > 0 or expr.exp.is_Integer):
        return 1 if expr.exp.is_even else base
    if isinstance(expr, sp.log):
        return of(expr.args[0] - 1)
    if isinstance(expr, sp.gamma) and of(expr.args[0]) > 0:
        return 1
    if isinstance(expr, sp.atan | sp.erf | sp.sinh | sp.tanh | sp.asinh):
        return of(expr.args[0])
    unknown = None
    if expr.is_Add:
        try:
            if len(signs := set(map(of, expr.args))) == 1:
                return signs.pop()
        except UnknownSign as error:
            unknown = error
        except Unsupported:
            pass
    if expr.is_polynomial(u) and (polynomial := sp.Poly(expr, u)).domain in (sp.ZZ, sp.QQ) and span.low.is_Rational:
        roots = polynomial.count_roots(span.low, None if span.high == sp.oo else span.high)
        if roots > sum(end.is_finite and polynomial.eval(end) == 0 for end in (span.low, span.high)):
            inside = [root for root in polynomial.ground_roots() if span.low < root < span.high]
            raise Vanishes(expr, *inside[:1])
        return _sign_near(expr, span.low, 1, facts)
    if effort and (slope := _slope(expr, span, facts, effort)):
        if _sign_near(expr, span.low, 1, facts) == slope:
            return slope
        if _sign_near(expr, span.high, -1, facts) == -slope:
            return -slope
        raise Unsupported(f"{shown(expr)} changes sign in the range")
    if unknown:
        raise unknown
    if (
        effort < 2
        or not span.sampled
        or not _keeps_off_zero(expr, span)
        or _sign_near(expr, span.low, 1, facts) != (found := _sign_near(expr, span.high, -1, facts))
    ):
        raise Unsupported(f"{shown(expr)} changes sign in the range")
    return found


def _keeps_off_zero(expr: Expr, span: Span) -> bool:
    """By balls that cover the range but for its very ends. Unlike a grid, they find a zero with no change of sign."""
    if expr.free_symbols != {u} or not (span.low.is_number and span.high.is_number):
        raise Unsupported(f"the sign of {shown(expr)} may change in the range")
    slope, endless = expr.diff(u), span.high == sp.oo
    with ctx.workprec(200):
        low = ball(span.low, {}).real
        length = arb(1) if endless else ball(span.high, {}).real - low
        edges = [arb(2) ** j for j in range(-12, 61 if endless else 0)]
        edges += [] if endless else [1 - edge for edge in reversed(edges[:-1])]
        pieces = list(pairwise(low + length * edge for edge in edges))
        for _ in range(_MAX_PIECES):
            a, b = pieces.pop()
            middle, whole = (a + b) / 2, acb(a.union(b))
            if ball(expr, {u: whole}).real.contains(0):
                value = ball(expr, {u: acb(middle)}) + ball(slope, {u: whole}) * (whole - middle)
                pieces += [(a, middle), (middle, b)] if value.real.contains(0) else []
            if not pieces:
                return True
            if b - a < length * 2**-40:
                break
    return False


def _slope(expr: Expr, span: Span, facts: Facts, effort: int) -> int:
    with suppress(Unsupported):
        return _sign_on(sp.factor_terms(expr.diff(u)), span, facts, effort - 1)
    return 0


def _sign_at(expr: Expr, point: Expr, facts: Facts) -> int:
    value = expr.xreplace({u: point})
    return 0 if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo) else sign(value, facts)


def _sign_near(expr: Expr, end: Expr, side: int, facts: Facts) -> int:
    if end != sp.oo and (found := _sign_at(expr, end, facts) if end != 0 or expr.is_polynomial(u) else 0):
        return found
    terms = leading_terms(expr.xreplace({u: _far if end == sp.oo else end + side / _far}), _far, facts).terms
    if not terms or terms[0].coefficient.has(_far):
        raise Unsupported(f"{shown(expr)} has no fixed sign")
    return sign(terms[0].coefficient, facts)
