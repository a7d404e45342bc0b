"""Sums, products and integrals: cut into rays that start at their ends, and handed to the numeric engine."""

from fractions import Fraction
from functools import cmp_to_key, lru_cache
from itertools import combinations, pairwise
from typing import Any, Protocol

import sympy as sp
from flint import arb

from bigtheta.checks.evaluation.closures import WAVY, Scope, compiled, cost
from bigtheta.checks.evaluation.guides import guides, moving
from bigtheta.checks.evaluation.stable import shifted, stable
from bigtheta.numeric.summation.rays import Ray
from bigtheta.numeric.summation.totals import total
from bigtheta.numeric.summation.work import Diverges, Unreachable
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.terms import Divergent

_SHORT_PRODUCT = 64


class Values(Scope, Protocol):
    bits: int

    def value(self, expr: Expr) -> Any: ...

    def ball(self, expr: Expr) -> arb: ...

    def scale(self, expr: Expr, index: Expr) -> int: ...


def accumulated(expr: Expr, values: Values) -> Any:
    """The value of a Sum, Product or Integral, to about `values.bits` bits."""
    body, index, low, high = outermost(expr)
    try:
        if isinstance(expr, sp.Product):
            return _product(body, index, low, high, values)
        if body.has(sp.I) and not _is_real(body):
            parts = (expr.func(part(body, evaluate=False), (index, low, high)) for part in (sp.re, sp.im))
            return values.ball(next(parts)) + values.ball(next(parts)) * values.value(sp.I)
        return (_sum if isinstance(expr, sp.Sum) else _integral)(body, index, low, high, values)
    except Unreachable as error:
        raise Unsupported(f"{expr} could not be evaluated: {error}") from None
    except Diverges as error:
        raise Divergent(f"{expr} diverges: {error}") from None


@lru_cache(maxsize=1024)
def outermost(expr: Expr) -> tuple[Expr, Expr, Expr, Expr]:
    """Body, index and limits; sympy keeps a double sum as one node."""
    *inner, limits = expr.limits
    if len(limits) != 3:
        raise Unsupported(f"{expr} has no limits")
    return (expr.func(expr.function, *inner) if inner else expr.function), *limits


def _is_real(expr: Expr) -> bool:
    return expr.func in (sp.re, sp.im, sp.Abs) or (expr is not sp.I and all(map(_is_real, expr.args)))


def _sum(body: Expr, index: Expr, low: Expr, high: Expr, values: Values) -> arb:
    low, high = sp.ceiling(low), sp.floor(high)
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
    views = [(_seen_from(body, index, end, side, True), length) for end, side, length in ends]
    return total([_ray(*view, length, values, discrete=True) for view, length in views], values.bits)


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
    for cut in sorted(_cuts(body, index), key=cmp_to_key(order)):
        if order(cuts[-1], cut) < 0 < order(high, cut):
            cuts.append(cut)
    rays = []
    for a, b in pairwise((*cuts, high)):
        length = None if a.is_infinite or b.is_infinite else values.ball(b - a) / 2
        for end, side in (a, 1), (b, -1):
            if not end.is_infinite:
                rays.append(_ray(*_seen_from(body, index, end, side, False), length, values, discrete=False))
    if not all(ray.smooth for ray in rays):
        raise Unreachable("it has steps")
    return orientation * total(rays, values.bits)


@lru_cache(maxsize=1024)
def _cuts(body: Expr, index: Expr) -> tuple[Expr, ...]:
    """0, and the zeros of the linear parts: an integrand may have singularities or narrow peaks there."""
    linear = []
    for node in moving(body, index):
        if isinstance(node, sp.Min | sp.Max):
            linear += [a - b for a, b in combinations(node.args, 2)]
        elif node.is_Add:
            linear.append(node)
        elif node.is_Pow and isinstance(node.base, sp.log) or node.func is sp.Abs and isinstance(node.args[0], sp.log):
            linear.append(node.args[0].args[0] - 1)
    cuts = [sp.S.Zero]
    for node in linear:
        fixed, rest = node.as_independent(index, as_Add=True)
        slope = sp.Add(*(term / index for term in sp.Add.make_args(rest)))
        if slope != 0 and not slope.has(index, sp.I) and not fixed.has(sp.I):
            cuts.append(-fixed / slope)
    return tuple(dict.fromkeys(cuts))


@lru_cache(maxsize=1024)
def _seen_from(body: Expr, index: Expr, end: Expr, side: int, discrete: bool) -> tuple[Expr, Expr]:
    """The body in a variable that runs inwards from an end, and that variable. In a sum it starts at 1."""
    y = sp.Dummy(index.name, positive=True)
    if not discrete:
        return shifted(body, index, end, side * y), y
    if end.is_number and side > 0:
        return shifted(body, index, sp.S.Zero, y + end - 1), y
    return shifted(body, index, end, side * (y - 1)), y


def _ray(body: Expr, y: Expr, length: arb | None, values: Values, *, discrete: bool) -> Ray:
    form, (knees, edges, angles, smooth) = stable(body), guides(body, y)
    return Ray(
        compiled(form, y, values),
        length,
        discrete,
        knees=[compiled(knee, y, values, blurred=True) for knee in knees],
        edges=[compiled(edge, y, values, blurred=True) for edge in edges],
        angles=[compiled(angle, y, values) for angle in angles],
        envelope=compiled(form, y, values, blurred=True) if body.has(*WAVY) else None,
        smooth=smooth,
        scale=values.scale(body, y),
        cost=cost(form, y),
    )


def _product(body: Expr, index: Expr, low: Expr, high: Expr, values: Values) -> Any:
    """The first and last factors, which may be negative or 0, one by one; the rest through its logarithm."""
    low, high = sp.ceiling(low), sp.floor(high)
    if low.is_infinite:
        raise Unreachable("it has no first factor")
    count = arb("inf") if high.is_infinite else _count(low, high, values)
    short = isinstance(count, int) and count <= 4 * _SHORT_PRODUCT
    head, y = _seen_from(body, index, low, 1, True)
    factor, value = compiled(stable(head), y, values), arb(1)
    for k in range(1, (count if short else _SHORT_PRODUCT) + 1):
        value *= factor(arb(k))
    if short or value.is_zero():
        return value
    if not high.is_infinite and body.xreplace({index: high}) == 0:
        return arb(0)
    return value * _sum(sp.log(body, evaluate=False), index, low + _SHORT_PRODUCT, high, values).exp()
