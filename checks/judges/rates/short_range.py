"""The course of a smooth ratio that can be followed only a short way, by extrapolation.

log ratio = c + p log x + q log log x + corrections is solved on three windows, for each usual family of corrections.
The family whose answer moves least between the windows is taken, and that movement is the error.
"""

from collections.abc import Iterator

import numpy as np

from bigtheta.checks.judges.rates.behaviour import Trend
from bigtheta.checks.judges.rates.ladder import Track
from bigtheta.checks.judges.rates.trend import NOISE, Course, Exponents, beyond_powers, drifting
from bigtheta.numeric.fit import Array

_WINDOW = 8
_ERRORS = np.array([1e-3, 2e-2])
"""The largest errors of p and q with which anything is decided."""


def course(track: Track) -> Course:
    if fast := beyond_powers(track, least=3):
        return Course(fast)
    L, y = track.x, track.y
    if len(np.unique(L)) < len(L):
        return Course(Trend.UNSETTLED)
    candidates = [(*_solved([np.ones_like(L), L, np.log(L), *family], y), family) for family in _families(L)]
    values, errors, family = min(candidates, key=lambda candidate: float(np.max(candidate[1][1:3] / _ERRORS)))
    fit = Exponents(values[1:3], errors[1:3], settling=True)
    if np.any(fit.errors > _ERRORS):
        return Course(Trend.UNSETTLED)
    if np.all(np.abs(fit.values) <= 3 * fit.errors) and np.all(fit.errors < _ERRORS / 3):
        (limit, *_), (error, *_) = _solved([np.ones_like(L), *family], y)
        return Course(Trend.CONVERGES, fit, (float(limit), float(error)))
    return Course(drifting(fit, y[-1] - y[-2]), fit)


def _families(L: Array) -> Iterator[list[Array]]:
    x = np.exp(L - L[0])
    for step in (1, 2, 1 / 2, 1 / 3, 2 / 3, 1 / 4):
        yield [x ** (-step * k) for k in (1, 2, 3, 4)]
    for step in (1, 1 / 2):
        yield [x ** (-step * k) * L**j for k in (1, 2) for j in (0, 1)]
    yield [L**-k for k in (1, 2, 3, 4)]
    yield []


def _solved(columns: list[Array], y: Array) -> tuple[Array, Array]:
    """The coefficients on the last window, and their errors."""
    design = np.column_stack(columns)
    inverses = [np.linalg.pinv(design[k : k + _WINDOW], rtol=1e-14) for k in (0, 2, 4)]
    first, middle, last = (inverse @ y[k : k + _WINDOW] for k, inverse in zip((0, 2, 4), inverses, strict=True))
    rounding = np.abs(inverses[-1]).sum(axis=1) * (NOISE / 1e3 + 1e-15 * np.abs(y).max())
    return last, np.maximum(np.abs(last - middle), np.abs(middle - first) / 5) + rounding + NOISE
