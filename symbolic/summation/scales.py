"""The scales of the index at which a term changes form, found by walking from one to the next."""

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.expander import Expander
from bigtheta.symbolic.summation.local import Shallow
from bigtheta.symbolic.summation.orders import ONE, UNIT, ZERO, Order, Ring, Series, delta, sign
from bigtheta.symbolic.summation.signs import Span, u


class Gap(Expander):
    """The expansion just beyond one scale. It notes how much further each comparison that it makes would turn."""

    def __init__(self, x: Expr, index: Expr, start: Order, direction: int, facts: Facts, depth: int) -> None:
        position = start._replace(drift=sp.Integer(direction))
        super().__init__({x: Series.of(ONE, Order(ONE)), index: Series.of(u, position)}, facts, depth, Span())
        self.ring = Ring(facts, prune=False)
        self.turns: list[Order] = []
        self.horizons: list[Expr] = []
        """Where something that was dropped as small would cease to be."""
        self.logs_of_x = start != UNIT

    def size(self, order: Order) -> int:
        found = order.sign(self.facts)
        if order.drift != 0 and order.power != 0 and sign(order.drift, self.facts) == -found:
            self.turns.append(order._replace(drift=ZERO).raised(-1 / order.drift))
        return found

    def rival(self, ratio: Order) -> None:
        found = self.size(ratio)
        if self.logs_of_x and ratio.power == 0 and ratio._replace(drift=ZERO).sign(self.facts) == -found != 0:
            raise Unsupported("the term changes form at two scales that differ only by a logarithm")

    def sign(self, coefficient: Expr) -> int:
        if not coefficient.has(delta):
            return super().sign(coefficient)
        start = coefficient.subs(delta, 0)
        return super().sign(start if start != 0 and start.is_finite is not False else coefficient.subs(delta, _SMALL))

    def negligible(self, steepness: Order, amplitude: Order) -> Order:
        return amplitude.times(steepness.raised(-_FLAT))

    def require_small(self, errors: Iterable[Order]) -> None:
        super().require_small(errors := list(errors))
        rising = (e for e in errors if e.drift != 0 and e.power != 0 and sign(e.drift, self.facts) > 0)
        self.horizons += [-error.power / error.drift for error in rising]

    def steep(self, series: Series) -> tuple[Order, Expr] | None:
        found = super().steep(series)
        if found and (slope := found[1].diff(delta)) != 0:
            root = sp.cancel(-found[1].subs(delta, 0) / slope)
            if not root.has(u, delta) and sign(root, self.facts) > 0:
                self.turns.append(Order(root))
        return found


_HIDDEN = "the term turns over where an exponential meets a power of x"
_SMALL = sp.Rational(1, 1000)
_MAX_SCALES, _FLAT = 6, sp.Integer(40)


def walk(
    expr: Expr, x: Expr, index: Expr, direction: int, end: Order | None, facts: Facts
) -> list[tuple[Order, Series, Order | None]]:
    """From index ~ 1 upwards or downwards to `end`: each gap's first scale, its series, and its last scale."""
    gaps: list[tuple[Order, Series, Order | None]] = []
    start = UNIT
    for _ in range(_MAX_SCALES):
        for depth in (3, 5):
            gap = Gap(x, index, start, direction, facts, depth)
            gap.logs_of_x |= any(log.has(x) and not log.has(index) for log in expr.atoms(sp.log))
            with suppress(Shallow):
                series = gap.settled(gap.of(expr))
                break
        else:
            raise Unsupported("a part of the term cancels to every order that was tried")
        turns = [*gap.turns, *([end.over(start)] if end else [])]
        if not turns and not gap.horizons:
            return [*gaps, (start, series, None)]
        if not turns:
            raise Unsupported(_HIDDEN)
        nearest = Ring(facts).largest(turn.raised(-1) for turn in turns)
        step = reduce(lambda a, b: a if a.over(b).sign(facts) > 0 else b, nearest).raised(-direction)
        if any(sign(sp.cancel(horizon - step.power * direction), facts) < 0 for horizon in gap.horizons):
            raise Unsupported(_HIDDEN)
        gaps.append((start, series, start.times(step)))
        if (start := start.times(step)) == end:
            return gaps
    raise Unsupported("the term changes form at too many scales")
