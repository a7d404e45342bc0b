"""Weighted least squares for log y = log(floor + exp(offset + design · θ)), with or without the floor."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from bigtheta.numeric.fitting.points import Array, Points

_FIRST_FLOORS = (0.3, 0.9, 0.99)
"""Where the search starts, as shares of the least y."""
_DOUBLINGS = 12


@dataclass(frozen=True, eq=False)
class Curve:
    """A family of curves. Its parameters are θ and then, with a floor, the floor as a share of the least y."""

    points: Points
    design: Array
    floor: bool
    weights: Array
    offset: Array | float = 0.0

    def residuals(self, parameters: Array) -> Array:
        return self.points.log_y - self._parts(parameters)[1]

    def squares(self, parameters: Array) -> float:
        return float(self.weights @ self.residuals(parameters) ** 2)

    def jacobian(self, parameters: Array) -> Array:
        if not self.floor:
            return self.design
        term, total = self._parts(parameters)
        by_floor = np.exp(np.minimum(self.points.log_y.min() - total, 100))
        return np.column_stack([self.design * np.exp(term - total)[:, None], by_floor])

    def best(self) -> Array:
        y = self.points.log_y
        if not self.floor:
            return self._linear(y, self.weights)
        found = [np.append(self._linear(y, self.weights), 0)]
        for share in _FIRST_FLOORS:
            rest = 1 - share * np.exp(y.min() - y)
            found.append(self._descend(np.append(self._linear(y + np.log(rest), self.weights * rest**2), share)))
        return min(found, key=self.squares)

    def profile_end(self, best: Array, index: int, step: float, rise: float) -> float:
        """How far one parameter can go in the direction of `step` before the least sum of squares gains `rise`."""
        least, inside, valley = self.squares(best), best, self._valley(best, index)

        def excess(value: float) -> tuple[float, Array]:
            start = inside + (value - inside[index]) * valley
            start[index] = value
            found = self._descend(start, held=index)
            return math.sqrt(max(0.0, self.squares(found) - least) / rise) - 1, found

        lowest = 0.0 if index == len(best) - 1 else -math.inf
        for k in range(-2, _DOUBLINGS):
            value = max(lowest, best[index] + step * 2.0**k)
            beyond, found = excess(value)
            if beyond > 0:
                if excess(inside[index])[0] >= 0:
                    return float(inside[index])
                return float(
                    scipy.optimize.brentq(lambda v: excess(v)[0], inside[index], value, xtol=abs(step) * 2.0**k / 1000)
                )
            if value == lowest:
                return lowest
            inside = found
        return math.copysign(math.inf, step)

    def _valley(self, best: Array, index: int) -> Array:
        """How the other θ make up for a unit change of this one. A start off this line can lose the term altogether."""
        direction = np.zeros(len(best))
        if index < self.design.shape[1]:
            others = np.arange(self.design.shape[1]) != index
            rows = self.jacobian(best)[:, :-1] * np.sqrt(self.weights)[:, None]
            direction[:-1][others] = -np.linalg.lstsq(rows[:, others], rows[:, index])[0]
        return direction

    def _parts(self, parameters: Array) -> tuple[Array, Array]:
        """The logarithms of the term above the floor, and of the whole."""
        term = self.offset + self.design @ parameters[: self.design.shape[1]]
        if not self.floor or not parameters[-1]:
            return term, term
        return term, np.logaddexp(term, math.log(parameters[-1]) + self.points.log_y.min())

    def _linear(self, values: Array, weights: Array) -> Array:
        root, scale = np.sqrt(weights), np.abs(self.design).max(axis=0)
        inverse = np.linalg.pinv(self.design / scale * root[:, None]) / scale[:, None] * root
        first = inverse @ (values - self.offset)
        return np.asarray(first + inverse @ (values - self.offset - self.design @ first))

    def _descend(self, start: Array, held: int | None = None) -> Array:
        """Levenberg-Marquardt on the square root of the floor, which keeps the floor from going negative."""
        free, root = np.arange(len(start)) != held, np.sqrt(self.weights)
        rooted = np.append(start[:-1], math.sqrt(max(start[-1], 1e-4) if free[-1] else start[-1]))

        def full(values: Array) -> Array:
            rooted[free] = values
            return np.append(rooted[:-1], min(abs(rooted[-1]), 1e50) ** 2)

        def misses(values: Array) -> Array:
            return root * self.residuals(full(values))

        def slopes(values: Array) -> Array:
            jacobian = self.jacobian(full(values)) * root[:, None]
            jacobian[:, -1] *= 2 * rooted[-1]
            return -jacobian[:, free]

        with np.errstate(all="ignore"):  # of the covariance, which we do not use
            found = scipy.optimize.leastsq(misses, rooted[free], Dfun=slopes, full_output=True, maxfev=200)[0]
        return full(found)
