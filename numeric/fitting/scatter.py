"""A fitted curve with intervals that assume little about the scatter.

The weights let the variance of log y be a power of x. The intervals do not trust them: they are sandwich estimates
with Bell and McCaffrey's correction and degrees of freedom, over the smallest units that look independent. Those are
the rows; or the points, if replicates show a lack of fit; or runs of neighbours, if their residuals go together.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy
from numpy.typing import NDArray

from bigtheta.numeric.fitting.curve import Curve
from bigtheta.numeric.fitting.points import Array
from bigtheta.numeric.fitting.windows import rounding

_TILTS = np.linspace(-16, 16, 65)
"""The logarithm of the variance at the largest x over that at the smallest."""
_FEW = 6
"""With fewer degrees of freedom than this, the scatter is taken to be equal."""
_FEWEST_RUNS = 8
_EXACT = 1e-9
"""Residuals below this are rounding."""
_POOLING = 0.1
"""Rows count as independent only if the test of lack of fit is this far from rejecting."""


@dataclass(frozen=True, eq=False)
class Fitted:
    curve: Curve
    parameters: Array
    errors: Array
    """Standard errors, each with its degrees of `freedom`."""
    freedom: Array
    unit_errors: Array
    """What the errors would be if the weights were inverse variances."""
    lack_of_fit: float | None
    """The p-value of the means' distance from the curve, against the replicates' own scatter."""
    correlated: bool

    @classmethod
    def of(cls, curve: Curve) -> Self:
        points, best = curve.points, curve.best()
        pure, size = points.pure_error, len(points.count)
        if tilt := _tilt(curve, best):
            curve = replace(curve, weights=points.count * np.exp(-tilt * points.position))
            best = curve.best()
        Q, contrasts, residuals = _linearised(curve, best)
        spare = size - len(best)
        within = None if pure is None else pure * curve.weights / points.count
        lack_of_fit = None
        if within is not None and spare:
            repeats, noise = points.count.sum() - size, size * rounding(points.log_y) ** 2
            ratio = (residuals @ residuals / spare) / (within.sum() / repeats + noise)
            lack_of_fit = float(scipy.special.fdtrc(spare, repeats, ratio))
        starts = _runs(residuals, points.count)
        by_rows = within is not None and len(starts) == size and (lack_of_fit is None or lack_of_fit > _POOLING)
        squares = residuals**2 + (within if by_rows and within is not None else 0)
        copies = points.count if by_rows else np.ones(len(starts))
        unit_errors = np.linalg.norm(contrasts, axis=1)
        if (left := copies.sum() - len(best)) < _FEW and len(starts) == size:
            variances, freedom = unit_errors**2 * squares.sum() / left, np.full(len(best), left)
        elif by_rows:
            leverage = _outer(Q) / copies[:, None, None]
            variances, freedom = _sandwich(leverage, leverage * squares[:, None, None], copies, contrasts)
        else:
            scores = _outer(np.add.reduceat(Q * residuals[:, None], starts))
            variances, freedom = _sandwich(np.add.reduceat(_outer(Q), starts), scores, copies, contrasts)
        least = unit_errors * np.sqrt(curve.weights.sum()) * rounding(points.log_y)
        correlated = len(starts) < size and bool(np.abs(curve.residuals(best)).max() > _EXACT)
        return cls(curve, best, np.sqrt(variances) + least, freedom, unit_errors, lack_of_fit, correlated)

    @property
    def lacks_fit(self) -> bool:
        return self.lack_of_fit is not None and self.lack_of_fit < 0.01

    def half_width(self, index: int, level: float = 0.95) -> float:
        """Of the interval, if the curve is linear in its parameters."""
        return float(scipy.special.stdtrit(self.freedom[index], (1 + level) / 2) * self.errors[index])

    def interval(self, index: int, level: float = 0.95) -> tuple[float, float]:
        """A floor bends the sum of squares, so then the ends come from its profile."""
        centre, half = float(self.parameters[index]), self.half_width(index, level)
        if not self.curve.floor or half < 1e-6:
            return centre - half, centre + half
        rise = (half / self.unit_errors[index]) ** 2
        low, high = (self.curve.profile_end(self.parameters, index, sign * min(half, 1), rise) for sign in (-1, 1))
        return low, high


def _linearised(curve: Curve, best: Array) -> tuple[Array, Array, Array]:
    """An orthonormal basis Q of the weighted Jacobian, the rows that take Qᵀ(residuals) to parameters, and those."""
    root = np.sqrt(curve.weights)
    jacobian = curve.jacobian(best) * root[:, None]
    scale = np.linalg.norm(jacobian, axis=0) + 1e-50
    Q, singular, Vt = np.linalg.svd(jacobian / scale, full_matrices=False)
    return Q, Vt.T / np.maximum(singular, 1e-15) / scale[:, None], root * curve.residuals(best)


def _tilt(curve: Curve, best: Array) -> float:
    """By restricted likelihood: from the replicates if there are enough, else from residuals that look like noise."""
    points = curve.points
    weights, repeats = np.exp(-np.outer(_TILTS, points.position)), points.count - 1
    tiny = rounding(points.log_y) ** 2
    if points.pure_error is not None and repeats.sum() >= _FEW:
        cost = repeats.sum() * np.log(weights @ (points.pure_error + tiny * repeats))
        cost += _TILTS * (repeats @ points.position)
    else:
        Q, _, residuals = _linearised(curve, best)
        if (spare := len(Q) - len(best)) < _FEW or _together(residuals):
            return 0.0
        gram, pull = np.tensordot(weights, _outer(Q), 1), (weights * residuals) @ Q
        left = residuals - np.linalg.solve(gram, pull[..., None])[..., 0] @ Q.T
        cost = spare * np.log((weights * (left**2 + tiny)).sum(axis=1)) + np.linalg.slogdet(gram)[1]
        cost += _TILTS * points.position.sum()
    return float(_TILTS[cost.argmin()]) if cost.min() < cost[len(cost) // 2] - 4 else 0.0


def _together(residuals: Array) -> bool:
    """Whether neighbours share their sign beyond chance, however unequal their scatter."""
    products = residuals[1:] * residuals[:-1]
    return bool(products.sum() > 2 * np.linalg.norm(products))


def _runs(residuals: Array, count: Array) -> NDArray[np.intp]:
    """Where each run of neighbours starts. Runs hold about equally many rows, and far more than go together."""
    before = np.cumsum(count) - count

    def starts(runs: int) -> NDArray[np.intp]:
        return np.unique(before * runs // count.sum(), return_index=True)[1]

    if len(count) <= _FEWEST_RUNS or not _together(residuals):
        return np.arange(len(count))
    runs = len(count) // 2
    while runs > _FEWEST_RUNS and _together(np.add.reduceat(residuals, starts(runs))):
        runs //= 2
    found = starts(max(_FEWEST_RUNS, runs // 2))
    return found if len(found) >= _FEWEST_RUNS else np.arange(_FEWEST_RUNS) * len(count) // _FEWEST_RUNS


def _sandwich(leverage: Array, scores: Array, copies: Array, contrasts: Array) -> tuple[Array, Array]:
    """Variances and their degrees of freedom, from QᵀQ and the squared score of each unit, which has `copies`."""
    values, vectors = np.linalg.eigh(leverage)
    v = (vectors / np.sqrt(np.maximum(1 - values, 1e-12))[:, None, :]) @ vectors.mT @ contrasts.T
    z = leverage @ v
    own, shared = (v * z).sum(axis=1), (z * z).sum(axis=1)
    crossed = (np.einsum("g,gip,gjp->pij", copies, z, z) ** 2).sum(axis=(1, 2))
    with np.errstate(all="ignore"):
        freedom = (copies @ (own - shared)) ** 2 / (copies @ (own**2 - 2 * own * shared) + crossed)
    return np.abs((v * (scores @ v)).sum(axis=(0, 1))), np.fmin(np.fmax(freedom, 1), copies.sum())


def _outer(rows: Array) -> Array:
    return rows[:, :, None] * rows[:, None, :]
