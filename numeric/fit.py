"""Fit y ≈ floor + C x^p log^q x, keeping the power apart from the logarithm.

A log-log slope cannot: on 1e2..1e4, x/ln x passes for x^0.852.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from bigtheta.numeric.fitting.ambiguity import Ambiguity, ambiguity
from bigtheta.numeric.fitting.claim import ClaimTest, RateFunction, against
from bigtheta.numeric.fitting.curve import Curve
from bigtheta.numeric.fitting.points import Array, Points, logarithms
from bigtheta.numeric.fitting.scatter import Fitted
from bigtheta.numeric.fitting.windows import extrapolated, window_exponents
from bigtheta.numeric.inputs import Number

__all__ = ["Array", "RateFit", "fit_rate", "window_exponents"]

Interval: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class RateFit:
    """Estimates with their 95% intervals; None for a term that was left out. An end that the data leave open is ±∞."""

    power: float
    power_interval: Interval
    log_power: float | None
    log_power_interval: Interval | None
    constant: float
    constant_interval: Interval
    floor: float | None
    floor_interval: Interval | None
    lack_of_fit: float | None
    """With replicates, the p-value of the means' distance from the curve against their pure error."""
    ambiguity: Ambiguity | None
    claim: ClaimTest | None
    notes: tuple[str, ...]
    """What the residuals showed, and what was done about it."""
    points: Points = field(repr=False, compare=False)
    residuals: Array = field(repr=False, compare=False)
    """Of `points.log_y`, from the least-squares curve through all points."""


def fit_rate(
    x: Iterable[Number],
    y: Iterable[Number],
    *,
    log: bool = True,
    floor: bool = False,
    claim: RateFunction | None = None,
) -> RateFit:
    """Fit y = floor + C x^p log^q x on a log scale; q = 0 if not `log`, and no floor unless asked.

    Repeated x are replicates. `claim` is a rate to test, such as `lambda T: T / math.log(T)`. Where the values are
    smooth enough to show terms in 1/log x and 1/log² x, the fit is made on the largest x (with those terms, if `log`),
    and the drift from smaller x widens the intervals.
    """
    log_x, log_y = logarithms("x", x, above=int(log)), logarithms("y", y, above=0)
    if len(log_x) != len(log_y):
        raise ValueError(f"x has {len(log_x)} values and y has {len(log_y)}: they must have as many")
    unknowns, distinct = 2 + log + floor, len(np.unique(log_x))
    if distinct < unknowns or len(log_x) <= unknowns:
        raise ValueError(
            f"x has {distinct} distinct values: this fit needs {unknowns}, and {unknowns + 1} points in all"
        )
    points = Points.of(log_x, log_y)
    if len(points.count) < unknowns:
        raise ValueError("nearly all x lie in a few tight clusters: this fit needs them spread over the range")
    fitted, smooth = _fitted(points, log=log, floor=floor)
    values, intervals = _estimates(fitted, smooth)
    doubt = None
    if log:
        doubt = ambiguity(fitted, intervals[2], smooth=bool(smooth))
    elif points.log_x[0] > 0 and len(points.count) > unknowns + 1:
        other, other_smooth = _fitted(points, log=True, floor=floor)
        doubt = ambiguity(other, _estimates(other, other_smooth)[1][2], smooth=bool(other_smooth))
    with np.errstate(all="ignore"):
        constants = np.exp([values[0], *intervals[0]]).tolist()
        floors = np.exp(np.log(np.maximum([values[-1], *intervals[-1]], 0)) + points.log_y.min()).tolist()
    return RateFit(
        values[1],
        intervals[1],
        values[2] if log else None,
        intervals[2] if log else None,
        constants[0],
        (constants[1], constants[2]),
        floors[0] if floor else None,
        (floors[1], floors[2]) if floor else None,
        fitted.lack_of_fit,
        doubt,
        None if claim is None else against(points, claim, floor=floor),
        _notes(fitted, smooth=bool(smooth)),
        points,
        fitted.curve.residuals(fitted.parameters),
    )


def _fitted(points: Points, *, log: bool, floor: bool) -> tuple[Fitted, tuple[Array, Array] | None]:
    fitted = Fitted.of(Curve(points, points.design(log=log), floor, points.count))
    return fitted, None if floor else extrapolated(points.log_x, points.log_y, log=log)


def _estimates(fitted: Fitted, smooth: tuple[Array, Array] | None) -> tuple[list[float], list[Interval]]:
    if smooth is None:
        return fitted.parameters.tolist(), [fitted.interval(k) for k in range(len(fitted.parameters))]
    values, errors = (part.tolist() for part in smooth)
    return values, [(value - error, value + error) for value, error in zip(values, errors, strict=True)]


def _notes(fitted: Fitted, *, smooth: bool) -> tuple[str, ...]:
    curve = fitted.curve
    if smooth:
        return (
            "The residuals are a smooth curve, not scatter: lower-order terms or a floor show. The estimates are "
            "those of the largest x, and the intervals come from their drift, so they have no exact level.",
        )
    notes = []
    if not 0.5 < (tilt := float(curve.weights[-1] / curve.points.count[-1]) ** -0.5) < 2:
        change = f"grows about {tilt:.0f}" if tilt > 1 else f"shrinks about {1 / tilt:.0f}"
        notes.append(f"The relative scatter {change}-fold over the range, and the rows are weighted accordingly.")
    if fitted.lacks_fit:
        notes.append(
            f"The means lie further from the curve than their replicates explain (p = {fitted.lack_of_fit:.1g}). The "
            "intervals use the scatter of the means, but the form may be wrong."
        )
    if fitted.correlated:
        notes.append(
            "Neighbouring residuals go together, as in a smoothed log or under a wrong form. The intervals allow for "
            "the first, not for the second: look at the residuals."
        )
    if (fitted.lacks_fit or fitted.correlated) and not curve.floor and curve.points.log_y[-1] < curve.points.log_y[0]:
        notes.append("If y falls towards a positive limit, fit a floor.")
    return tuple(notes)
