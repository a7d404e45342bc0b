"""Measurements on logarithmic scales, with the replicates at each x gathered into one point."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.inputs import Number, real
from bigtheta.numeric.precision import context, rounded

Array: TypeAlias = NDArray[np.float64]

MAX_POINTS = 2000
"""More distinct x than this are averaged in as many bins of equal width in log x."""


@dataclass(frozen=True, eq=False)
class Points:
    """One entry for each distinct x, in rising order."""

    log_x: Array
    log_y: Array
    """The mean of the replicates."""
    count: Array
    log_log_x: Array
    """NaN where x ≤ 1."""
    pure_error: Array | None
    """The replicates' sum of squares about their mean; None without replicates, or in bins."""

    @classmethod
    def of(cls, log_x: Array, log_y: Array) -> Self:
        distinct, index = np.unique(log_x, return_inverse=True)
        if binned := len(distinct) > MAX_POINTS:
            edges = np.linspace(distinct[0], distinct[-1], MAX_POINTS + 1)[1:-1]
            index = np.unique(np.searchsorted(edges, distinct), return_inverse=True)[1][index]
        count = np.bincount(index).astype(float)

        def mean(values: Array) -> Array:
            rough = np.bincount(index, values) / count
            return np.asarray(rough + np.bincount(index, values - rough[index]) / count)

        means = mean(log_y)
        pure_error = None if binned or count.max() == 1 else mean((log_y - means[index]) ** 2) * count
        return cls(mean(log_x), means, count, mean(np.log(np.where(log_x > 0, log_x, np.nan))), pure_error)

    def design(self, *, log: bool) -> Array:
        """The columns 1, log x and, if `log`, log log x."""
        return np.column_stack([np.ones_like(self.log_x), self.log_x, self.log_log_x][: 2 + log])

    @property
    def span(self) -> float:
        return float(self.log_x[-1] - self.log_x[0])

    @property
    def position(self) -> Array:
        """log x, scaled to run from 0 to 1."""
        return np.asarray((self.log_x - self.log_x[0]) / self.span)


def logarithms(name: str, values: Iterable[Number], *, above: int) -> Array:
    """Values beyond the range of floats are welcome."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a sequence of numbers")
    if not isinstance(values, np.ndarray):
        values = list(values)
        if all(isinstance(v, float) or (type(v) is int and abs(v) < 2**53) for v in values):
            values = np.array(values)
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "fiu":
        for i in np.flatnonzero(~np.isfinite(values) | (values <= above))[:1]:
            real(f"{name}[{i}]", values[i], above=above)
        return np.asarray(np.log(values.astype(float)))
    ctx = context(17)
    return np.array([float(ctx.ln(rounded(ctx, real(f"{name}[{i}]", v, above=above)))) for i, v in enumerate(values)])
