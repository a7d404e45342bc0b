"""Fit y ≈ C x^p log^q x, keeping the power apart from the logarithm.

A log-log slope cannot: on 1e2..1e4, x/ln x passes for x^0.852. And exact values have residuals that are all bias, so
their error bars come from how the exponents drift between windows.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bigtheta.numeric.inputs import Number, real
from bigtheta.numeric.precision import context, rounded

Array: TypeAlias = NDArray[np.float64]

_WINDOW_POINTS = 7
"""The fewest points that give three different windows of five."""


@dataclass(frozen=True)
class RateFit:
    """The exponents with their 95% intervals; those of the logarithm are None if it was left out."""

    power: float
    power_interval: tuple[float, float]
    log_power: float | None = None
    log_power_interval: tuple[float, float] | None = None


def fit_rate(x: Iterable[Number], y: Iterable[Number], *, log: bool = True) -> RateFit:
    """Fit log y = c + p log x + q log log x as x → ∞; q = 0 if not `log`. Repeated x are replicates.

    Scatter gives least-squares intervals. Where the values are smooth enough to show terms in 1/log x and 1/log² x,
    the fit is made on the largest x (with those terms, if `log`), and the drift from smaller x widens the intervals.
    """
    log_x, log_y = _logarithms("x", x, above=int(log)), _logarithms("y", y, above=0)
    if len(log_x) != len(log_y):
        raise ValueError(f"x has {len(log_x)} values and y has {len(log_y)}: they must have as many")
    columns, distinct = 2 + log, len(np.unique(log_x))
    if distinct < columns or len(log_x) <= columns:
        raise ValueError(f"x has {distinct} distinct values: this fit needs {columns}, and {columns + 1} points in all")
    estimates, errors, residual = _least_squares(_design(log_x, log=log)[:, :columns], log_y)
    if distinct >= _WINDOW_POINTS and log_x.min() > 0:
        design = _design(log_x, log=log)
        refined = _least_squares(design, log_y)[2]
        freedom = len(log_x) - design.shape[1]
        # An F test, strict enough that scatter almost never passes for a correction term.
        if (residual - refined) * freedom > 2 * refined * special.fdtri(2, freedom, 1 - 1e-4):
            windows = [_least_squares(design[rows, : None if log else 2], log_y[rows]) for rows in _windows(log_x)]
            estimates = windows[-1][0]
            errors = windows[-1][1] + np.ptp([window[0] for window in windows], axis=0)
    p, q = (float(estimate) for estimate in (estimates[1], estimates[columns - 1]))
    dp, dq = (float(error) for error in (errors[1], errors[columns - 1]))
    return RateFit(p, (p - dp, p + dp), q, (q - dq, q + dq)) if log else RateFit(p, (p - dp, p + dp))


def window_exponents(log_x: Array, log_y: Array) -> Array:
    """Rows (p, q) from the first, middle and last window of smooth values, with terms in 1/log x and 1/log² x."""
    design = _design(log_x, log=True)
    return np.array([_least_squares(design[rows], log_y[rows])[0][1:3] for rows in _windows(log_x)])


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
    rounding = len(values) * (1e-15 * max(1.0, np.abs(values).max())) ** 2
    residual = float(np.sum((values - design @ coefficients) ** 2) + rounding)
    freedom = max(1, len(values) - design.shape[1])
    spread = special.stdtrit(freedom, 0.975) * np.sqrt(residual / freedom)
    return coefficients, spread * np.linalg.norm(inverse, axis=1), residual


def _logarithms(name: str, values: Iterable[Number], *, above: int) -> Array:
    """Values beyond the range of floats are welcome."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "fiu":
        if np.all(np.isfinite(values) & (values > above)):
            return np.asarray(np.log(values.astype(float)))
    elif isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a sequence of numbers")
    ctx = context(17)
    return np.array([float(ctx.ln(rounded(ctx, real(f"{name}[{i}]", v, above=above)))) for i, v in enumerate(values)])
