"""Orthonormal bases that grow one vector at a time, one basis for each draw."""

import numpy as np

from bigtheta.numeric.wishart.batches import Array

NEGLIGIBLE = 1e-280
"""A squared length below this is too near underflow to normalise by, and counts as zero."""


class Basis:
    """Orthonormal vectors of R^d, kept in `memory` of shape (capacity, draws, d). Arguments have shape (draws, d)."""

    def __init__(self, memory: Array, rng: np.random.Generator) -> None:
        self.size = 0
        self._vectors = memory.swapaxes(0, 1)
        self._rng = rng

    @property
    def last(self) -> Array:
        """The newest vector."""
        return self._vectors[:, self.size - 1]

    def coordinates(self, x: Array) -> Array:
        """⟨u_i, x⟩ for every vector u_i so far."""
        return (self._vectors[:, : self.size] @ x[:, :, None])[:, :, 0]

    def combination(self, coordinates: Array) -> Array:
        """Σ_i coordinates_i u_i."""
        return (coordinates[:, None, :] @ self._vectors[:, : self.size])[:, 0]

    def extend(self, x: Array) -> Array:
        """Append the direction in which x leaves the span, and return the distance of x from the span.

        A draw whose x lies in the span gets a random new direction and distance zero, so all draws keep in step.
        """
        x, square = self._residual(x)
        distance: Array = np.sqrt(square)
        if (inside := square < NEGLIGIBLE).any():
            distance[inside] = 0
            x, square = self._residual(np.where(inside[:, None], self._rng.standard_normal(x.shape), x))
        np.multiply(x, 1 / np.sqrt(square)[:, None], out=self._vectors[:, self.size])
        self.size += 1
        return distance

    def _residual(self, x: Array) -> tuple[Array, Array]:
        """x projected off the span, and its squared length.

        A Gram–Schmidt pass that removes most of x leaves rounding errors that are large beside the rest, so passes
        are repeated until one removes less than it leaves. In a Lanczos step nearly all that must go lies along the
        newest vector; with that taken off first, one pass is usually enough.
        """
        if not self.size:
            return x, np.vecdot(x, x)
        shadow = np.vecdot(self.last, x)[:, None] * self.last
        x = np.subtract(x, shadow, out=shadow)
        while True:
            removed = self.coordinates(x)
            x -= self.combination(removed)
            square = np.vecdot(x, x)
            if not (np.vecdot(removed, removed) > np.maximum(square, NEGLIGIBLE)).any():
                return x, square
