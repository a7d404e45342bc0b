"""Exponents of smooth values. Their residuals are all bias, so error bars come from the drift between windows."""

import numpy as np
import scipy
from numpy.typing import NDArray

from bigtheta.numeric.fitting.points import Array

_WINDOW_POINTS = 7
"""The fewest points that give three different windows of five."""
_SMOOTH = 10
"""Values are smooth if the terms in 1/log x and 1/log² x divide their sum of squares by this, beyond all chance."""


def window_exponents(log_x: Array, log_y: Array) -> Array:
    """Rows (p, q) from the first, middle and last window of smooth values, with terms in 1/log x and 1/log² x."""
    design = _design(log_x, log=True)
    return np.array([_least_squares(design[rows], log_y[rows])[0][1:3] for rows in _windows(log_x)])


def extrapolated(log_x: Array, log_y: Array, *, log: bool) -> tuple[Array, Array] | None:
    """(log C, p) or (log C, p, q) from the last window, and their errors; None unless the values are smooth."""
    if len(log_x) < _WINDOW_POINTS or log_x.min() <= 0:
        return None
    design, columns = _design(log_x, log=log), 2 + log
    plain, refined = (_least_squares(part, log_y)[2] for part in (design[:, :columns], design))
    freedom = len(log_x) - design.shape[1]
    if plain <= refined * max(_SMOOTH, 1 + 2 * scipy.special.fdtri(2, freedom, 1 - 1e-4) / freedom):
        return None
    windows = [_least_squares(design[rows, : None if log else 2], log_y[rows]) for rows in _windows(log_x)]
    estimates, errors, _ = windows[-1]
    return estimates[:columns], (errors + np.ptp([window[0] for window in windows], axis=0))[:columns]


def rounding(log_y: Array) -> float:
    """The error that doubles leave in each of these logarithms."""
    return 1e-15 * max(1.0, float(np.abs(log_y).max()))


def _design(L: Array, *, log: bool) -> Array:
    with np.errstate(divide="ignore"):
        return np.column_stack([np.ones_like(L), L, *([np.log(L)] if log else []), 1 / L, 1 / L**2])


def _windows(log_x: Array) -> list[NDArray[np.bool_]]:
    values = np.unique(log_x)
    size = max(5, round(len(values) * 5 / 9))
    spare = len(values) - size
    return [np.isin(log_x, values[start : start + size]) for start in (0, spare // 2, spare)]


def _least_squares(design: Array, values: Array) -> tuple[Array, Array, float]:
    """The coefficients, the half-widths of their 95% intervals, and the sum of squared residuals."""
    scale = np.abs(design).max(axis=0)
    inverse = np.linalg.pinv(design / scale) / scale[:, None]
    coefficients = inverse @ values
    coefficients += inverse @ (values - design @ coefficients)
    residual = float(np.sum((values - design @ coefficients) ** 2) + len(values) * rounding(values) ** 2)
    freedom = max(1, len(values) - design.shape[1])
    spread = scipy.special.stdtrit(freedom, 0.975) * np.sqrt(residual / freedom)
    return coefficients, spread * np.linalg.norm(inverse, axis=1), residual
