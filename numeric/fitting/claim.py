"""Test measurements against a claimed rate g: is y/g level, or (y − floor)/g?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from bigtheta.numeric.fitting.curve import Curve
from bigtheta.numeric.fitting.points import Array, Points, logarithms
from bigtheta.numeric.fitting.scatter import Fitted
from bigtheta.numeric.fitting.windows import extrapolated
from bigtheta.numeric.inputs import Number
from bigtheta.numeric.precision import context

RateFunction: TypeAlias = Callable[[Any], Number]
"""It gets one x at a time: a float, or an mpf beyond the range of floats."""
Outcome: TypeAlias = Literal["consistent", "rejected", "cannot tell"]

_NEGLIGIBLE = 1e-4
"""A relative change of the ratio over the whole range that says nothing about a rate."""
_STILL_TO_GO = 0.25
"""The most that a lower-order term may be at the largest x, relative to the rate."""
_POWER_RESOLUTION = 0.1
_SORTED = 8
"""So many values are in order by chance once in 20,000 times."""


@dataclass(frozen=True)
class ClaimTest:
    """`consistent` is no proof: it says that the ratio is level on this range, and that a wrong rate would show."""

    outcome: Outcome
    reason: str
    drift: float
    """The power of x in the ratio of the data to the claimed rate; 0 if the claim is exact."""
    drift_interval: tuple[float, float]
    residuals: Array = field(repr=False, compare=False)
    """Of log y at each distinct x, from the claimed rate with its best constant."""


def log_rate(rate: RateFunction, log_x: Array) -> Array:
    ctx = context(17)
    values = [rate(math.exp(L) if abs(L) < 700 else ctx.exp(L)) for L in log_x]
    return logarithms("the claimed rate at x", values, above=0)


def against(points: Points, rate: RateFunction, *, floor: bool) -> ClaimTest:
    curve = Curve(points, points.design(log=False), floor, points.count, log_rate(rate, points.log_x))
    fitted = Fitted.of(curve)
    drift, (low, high) = float(fitted.parameters[1]), fitted.interval(1)

    exact = replace(fitted.curve, design=curve.design[:, :1])
    residuals = exact.residuals(exact.best())

    def answer(outcome: Outcome, reason: str) -> ClaimTest:
        return ClaimTest(outcome, reason, drift, (low, high), residuals)

    slack = _NEGLIGIBLE / points.span
    if low > slack or high < -slack or _is_monotone(residuals):
        moves = f"the ratio of the data to it {'rises' if drift > 0 else 'falls'}"
        if _may_settle(fitted):
            return answer("cannot tell", f"{moves}, but may be levelling off, as a lower-order term would make it")
        return answer("rejected", f"{moves} over this range, beyond its scatter")
    resolution, rival = _POWER_RESOLUTION, f"a power that is off by {_POWER_RESOLUTION}"
    if points.log_x[0] > 0 and (slope := np.polyfit(points.log_x, points.log_log_x, 1)[0]) < resolution:
        resolution, rival = slope, "one more or one fewer logarithm"
    if max(-low, high) >= resolution:
        return answer("cannot tell", f"the ratio of the data to it shows no trend, but {rival} would fit as well")
    if _bends(fitted):
        causes = "as lower-order terms would make it, or another power with a logarithm"
        return answer("cannot tell", f"the ratio of the data to it has no overall trend, but it bends, {causes}")
    return answer("consistent", f"the ratio of the data to it is level on this range, where {rival} would show")


def _is_monotone(residuals: Array) -> bool:
    """A ratio far from any power has a wide interval for its drift. But scatter does not come sorted."""
    steps = np.diff(residuals)
    return len(residuals) >= _SORTED and bool(steps.min() * steps.max() > 0 and np.ptp(residuals) > _NEGLIGIBLE)


def _may_settle(fitted: Fitted) -> bool:
    """Whether a small term that dies out explains the trend as well as a wrong power or logarithm does."""
    curve, points = fitted.curve, fitted.curve.points
    has_log = points.log_x[0] > 0
    smooth = None if curve.floor else extrapolated(points.log_x, points.log_y - curve.offset, log=True)
    if smooth and np.all(np.abs(smooth[0][1:]) <= smooth[1][1:] + _NEGLIGIBLE / points.span):
        return True

    def tried(shape: Array) -> tuple[float, float]:
        other = replace(curve, design=np.column_stack([np.ones_like(shape), shape]))
        best = other.best()
        return other.squares(best), abs(best[1] * shape[-1])

    lasting = min(tried(shape)[0] for shape in [points.log_x, *([points.log_log_x] if has_log else [])])
    shapes = [np.exp(-speed * points.position) for speed in (2, 3, 5, 8, 13)] + ([1 / points.log_x] if has_log else [])
    return any(squares < lasting and left < _STILL_TO_GO for squares, left in map(tried, shapes))


def _bends(fitted: Fitted) -> bool:
    curve, points = fitted.curve, fitted.curve.points
    if len(points.count) < 4 + curve.floor:
        return False
    bent = Fitted.of(replace(curve, design=np.column_stack([curve.design, points.position**2]), weights=points.count))
    low, high = bent.interval(2, level=0.99)
    return low > _NEGLIGIBLE or high < -_NEGLIGIBLE
