"""Sums, products and integrals: cut into rays that start at their ends, and handed to the numeric engine."""

from fractions import Fraction
from functools import cmp_to_key, lru_cache
from itertools import combinations, pairwise
from math import prod
from operator import add, mul
from typing import Any, Protocol

import sympy as sp
from flint import arb, ctx

from bigtheta.checks.evaluation.closures import Scope, compiled
from bigtheta.checks.evaluation.functions import is_complex
from bigtheta.checks.evaluation.guides import moving
from bigtheta.checks.evaluation.nesting import closed, outermost, unnested
from bigtheta.checks.evaluation.rays import rays, seen_from
from bigtheta.checks.evaluation.stable import stable
from bigtheta.numeric.summation.rays import Function, exponent
from bigtheta.numeric.summation.totals import total
from bigtheta.numeric.summation.work import Diverges, Unreachable, spend
from bigtheta.numeric.summation.zones import MOST_TERMS
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.terms import Divergent

_HEAD, _MOST_LOST, _MOST_QUARTERS = 64, 500, 8


class Values(Scope, Protocol):
    bits: int

    def value(self, expr: Expr) -> Any: ...

    def ball(self, expr: Expr) -> arb: ...


def accumulated(expr: Expr, values: Values) -> Any:
    """The value of a Sum, Product or Integral, to about `values.bits` bits."""
    body, index, low, high = outermost(expr)
    try:
        if isinstance(expr, sp.Product):
            return _product(expr, values)
        if is_complex(body):
            parts = (expr.func(part(body, evaluate=False), (index, low, high)) for part in (sp.re, sp.im))
            return values.ball(next(parts)) + values.ball(next(parts)) * values.value(sp.I)
        return (_sum if isinstance(expr, sp.Sum) else _integral)(body, index, low, high, values)
    except Unreachable as error:
        raise Unsupported(f"{expr} could not be evaluated: {error}") from None
    except Diverges as error:
        raise Divergent(f"{expr} diverges: {error}") from None


def _sum(body: Expr, index: Expr, low: Expr, high: Expr, values: Values, more: int = 0) -> arb:
    low, high = sp.ceiling(low), sp.floor(high)
    form, counts = unnested(body, index)
    extremes = [count.xreplace({index: end}) for count in counts for end in (low, high)]
    if all(count == sp.oo or (not count.has(sp.oo, -sp.oo) and values.ball(count) >= 0) for count in extremes):
        body = form
    if low.is_infinite and high.is_infinite:
        ends = [(sp.S.Zero, -1, None), (sp.S.One, 1, None)]
    elif low.is_infinite or high.is_infinite:
        ends = [(high, -1, None) if low.is_infinite else (low, 1, None)]
    else:
        count = _count(low, high, values)
        if count <= 0:
            return arb(0)
        if isinstance(count, int) and count < 100:
            ends = [(low, 1, arb(count))]
        else:
            half = count // 2 if isinstance(count, int) else count / 2
            ends = [(low, 1, arb(half)), (high, -1, arb(count - half))]
    views = [(seen_from(body, index, end, side, discrete=True), length) for end, side, length in ends]
    return total([ray for view in views for ray in rays(*view, values, discrete=True)], values.bits + more)


def _count(low: Expr, high: Expr, values: Values) -> int | arb:
    count = values.value(high - low + 1)
    if isinstance(count, Fraction):
        return int(count)
    if abs(count) < 2**2000 and (whole := count.unique_fmpz()) is not None:
        return int(whole)
    if count.rel_accuracy_bits() < values.bits + 30:
        raise Unreachable("its limits are too near a whole number to round")
    return count


def _integral(body: Expr, index: Expr, low: Expr, high: Expr, values: Values) -> arb:
    def order(a: Expr, b: Expr) -> int:
        if a.is_infinite or b.is_infinite:
            return 0 if a == b else 1 if sp.oo in (a, -b) else -1
        difference = values.ball(a - b)
        return int(difference > 0) - int(difference < 0)

    if (orientation := order(high, low)) == 0:
        if low == high or values.ball(high - low).is_zero():
            return arb(0)
        raise Unreachable("its limits cannot be told apart")
    low, high = (low, high)[::orientation]
    cuts = [low]
    for cut in sorted((*_cuts(body, index), *_quarters(body, index, low, high)), key=cmp_to_key(order)):
        if order(cuts[-1], cut) < 0 < order(high, cut):
            cuts.append(cut)
    found = []
    for a, b in pairwise((*cuts, high)):
        length = None if a.is_infinite or b.is_infinite else values.ball(b - a) / 2
        for end, side in (a, 1), (b, -1):
            if not end.is_infinite:
                found += rays(seen_from(body, index, end, side, discrete=False), length, values, discrete=False)
    if not all(ray.smooth for ray in found):
        raise Unreachable("it has steps")
    return orientation * total(found, values.bits)


@lru_cache(maxsize=1024)
def _cuts(body: Expr, index: Expr) -> tuple[Expr, ...]:
    """0, and the zeros of the linear parts: an integrand may have singularities or narrow peaks there."""
    linear = []
    for node in moving(body, index):
        if isinstance(node, sp.Min | sp.Max):
            linear += [a - b for a, b in combinations(node.args, 2)]
        elif node.is_Add:
            linear.append(node)
        elif (node.is_Pow or node.func is sp.Abs) and isinstance(node.args[0], sp.log):
            linear.append(node.args[0].args[0] - 1)
    cuts = [sp.S.Zero]
    for node in linear:
        fixed, rest = node.as_independent(index, as_Add=True)
        slope = sp.Add(*(term / index for term in sp.Add.make_args(rest)))
        if slope != 0 and not slope.has(index, sp.I) and not fixed.has(sp.I):
            cuts.append(-fixed / slope)
    return tuple(dict.fromkeys(cuts))


@lru_cache(maxsize=1024)
def _quarters(body: Expr, index: Expr, low: Expr, high: Expr) -> tuple[Expr, ...]:
    """The zeros and extremes of each sine that turns a few times only, since a peak may sit on one."""
    cuts = []
    for wave in (node for node in moving(body, index) if node.func in (sp.sin, sp.cos)):
        start, slope = wave.args[0].as_independent(index, as_Add=True)
        slope /= index
        ends = [2 * (start + slope * end) / sp.pi for end in (low, high)]
        if all(end.is_number and end.is_real and abs(end) <= _MOST_QUARTERS for end in ends):
            cuts += [(j * sp.pi / 2 - start) / slope for j in range(int(min(ends)), int(max(ends)) + 1)]
    return tuple(cuts)


def _product(expr: Expr, values: Values) -> Any:
    """The first factors, which may be negative or 0, one by one; the rest through its logarithm."""
    body, index, low, high = outermost(expr)
    if low.is_infinite:
        raise Unreachable("it has no first factor")
    count = arb("inf") if high.is_infinite else _count(sp.ceiling(low), sp.floor(high), values)
    short = isinstance(count, int) and count <= 4 * _HEAD
    form = closed(expr) if not short and low.is_integer and high.is_integer else None
    if form is not None and (value := values.ball(stable(form))).is_finite():
        return value
    view = seen_from(body, index, sp.ceiling(low), 1, discrete=True)
    factor, last = compiled(stable(view.body), view.y, values), count if short else _HEAD
    spend(5 * max(last, 0))
    value = prod((factor(arb(k)) for k in range(1, last + 1)), start=arb(1))
    if short or value.is_zero():
        return value
    if not high.is_infinite and body.xreplace({index: sp.floor(high)}) == 0:
        return arb(0)
    rest = sp.log(body, evaluate=False), index, low + _HEAD, high, values
    logarithm = _sum(*rest)
    if (lost := exponent(logarithm)) > _MOST_LOST:
        raise Unreachable("its logarithm is too large")
    return value * (logarithm if lost < 6 else _sum(*rest, more=lost)).exp()


def tabulated(expr: Expr, outer: Expr, values: Values) -> Function | None:
    """An inner sum or product in which only one limit moves, from running totals that start at the other."""
    body, index, low, high = outermost(expr)
    end, side = (high, -1) if low.has(outer) else (low, 1)
    factor, body = body.as_independent(index, as_Add=False) if isinstance(expr, sp.Sum) else (sp.S.One, body)
    if isinstance(expr, sp.Integral) or body.has(outer) or end.has(outer) or (high - low).has(sp.oo, -sp.oo):
        return None
    view = seen_from(body, index, sp.ceiling(end) if side > 0 else sp.floor(end), side, discrete=True)
    join, totals = (add, [arb(0)]) if isinstance(expr, sp.Sum) else (mul, [arb(1)])
    term, weight = compiled(stable(view.body), view.y, values), compiled(factor, outer, values)
    count = compiled(sp.floor(high) - sp.ceiling(low) + 1, outer, values)

    def value(x: arb) -> arb:
        if not (n := count(x).max(0)) < MOST_TERMS or not n.is_integer():
            raise Unreachable("too many of its inner terms must be taken one by one")
        with ctx.workprec(2 * values.bits + 64):
            while len(totals) <= n:
                spend(5)
                totals.append(join(totals[-1], term(arb(len(totals)))))
        return weight(x) * totals[int(n.unique_fmpz())]

    return value
