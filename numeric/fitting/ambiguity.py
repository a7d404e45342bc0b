"""Whether the data can tell a logarithm from a change of the power, and what would."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bigtheta.numeric.fitting.points import Array
from bigtheta.numeric.fitting.scatter import Fitted

_NARROW = 0.5
"""An interval with this half-width cannot hold two whole numbers."""
_DECADES = np.concatenate([np.arange(1, 21) / 2, np.arange(11, 101)])
_ADDED = 40


@dataclass(frozen=True)
class Ambiguity:
    """Rates that all fit the data, and two ways to tell them apart at the same scatter."""

    rates: tuple[tuple[float, int], ...]
    """(p, q) of x^p log^q x, with q whole."""
    more_decades: float | None
    """Of x beyond the largest, with as many rows a decade as now; None if 100 would not do."""
    times_the_rows: float
    """On the same range; infinite where the doubt is not one of scatter."""


def ambiguity(fitted: Fitted, interval: tuple[float, float], *, smooth: bool) -> Ambiguity | None:
    """For a fit with a logarithm whose exponent lies in `interval`. None if at most one whole number does."""
    middle = 0 if interval[0] <= 0 <= interval[1] else round(min(max(0, interval[0]), interval[1]))
    wholes = [q for q in (middle, middle - 1, middle + 1) if interval[0] <= q <= interval[1]]
    if len(wholes) < 2:
        return None
    curve = fitted.curve
    plain = replace(curve, design=curve.design[:, :2])
    rates = tuple((float(replace(plain, offset=q * curve.points.log_log_x).best()[1]), q) for q in wholes)
    half = (interval[1] - interval[0]) / 2
    shrink = (half if math.isfinite(half) else max(1, fitted.half_width(2))) / _NARROW
    now = _error(fitted, 0)
    decades = next((float(more) for more in _DECADES if _error(fitted, more) * shrink <= now), None)
    return Ambiguity(rates, decades, math.inf if smooth else shrink**2)


def _error(fitted: Fitted, decades: float) -> float:
    """The error of q, up to a factor, with more rows that are as scattered as the last."""
    curve, points = fitted.curve, fitted.curve.points
    length = decades * math.log(10)
    added = points.log_x[-1] + length * np.arange(1, _ADDED + 1) / _ADDED
    longer = replace(curve, design=np.column_stack([np.ones(_ADDED), added, np.log(added)]))
    weight = curve.weights[-1] / points.count[-1] * points.count.sum() * length / points.span / _ADDED
    rows: Array = np.vstack(
        [
            curve.jacobian(fitted.parameters) * np.sqrt(curve.weights)[:, None],
            longer.jacobian(fitted.parameters) * math.sqrt(weight),
        ]
    )
    scale = np.abs(rows).max(axis=0) + 1e-100
    return float(np.linalg.norm(np.linalg.pinv(rows / scale)[2]) / scale[2])
