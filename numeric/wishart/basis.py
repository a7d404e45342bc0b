"""Orthogonal bases that grow one vector at a time, one basis for each draw."""

import numpy as np

from bigtheta.numeric.wishart.batches import Array

NEGLIGIBLE = 1e-280
"""A squared length below this is too near underflow to divide by, and counts as zero."""


class Basis:
    """Orthogonal vectors of R^d, kept in `memory` of shape (capacity + 1, draws, d). Arguments have a row a draw.

    The cost is that of the passes over memory, so there are few. The vectors are not normalised. The argument of an
    operation is written to `pending`, the row before them, so that one product gives it less its projection. And a
    projection is repeated only if a running bound on the vectors' cosines exceeds `tolerance` rounding errors.
    """

    def __init__(self, memory: Array, rng: np.random.Generator, *, tolerance: float = 32) -> None:
        self.size = 0
        self.pending: Array = memory[0]
        self._rows = memory.swapaxes(0, 1)
        self._lengths, self._cosines, self._factors = (np.ones(self._rows.shape[:2]) for _ in range(3))
        self._rng, self._tolerance = rng, tolerance

    @property
    def last(self) -> Array:
        """The newest vector."""
        return self._rows[:, self.size]

    @property
    def length(self) -> Array:
        """That of the newest vector."""
        return self._lengths[:, self.size]

    def project(self, out: Array, along_last: Array | None = None) -> Array:
        """Write `pending` to `out` with coordinates 0 in the basis, or `along_last`; return the coordinates removed."""
        end = self.size + 1
        lengths: Array = self._lengths[:, 1:end]
        if not self.size:  # BLAS is not used for a product with one term
            out[:] = self.pending
            return lengths
        removed: Array = (self._rows[:, 1:end] @ self.pending[:, :, None])[:, :, 0] / lengths
        if along_last is not None:
            removed[:, -1] -= along_last
        np.divide(-removed, lengths, out=self._factors[:, 1:end])
        np.matmul(self._factors[:, None, :end], self._rows[:, :end], out=out[:, None])
        return removed

    def extend(self) -> Array:
        """Append the part of `pending` that is orthogonal to the span, and return its length.

        A draw whose vector lies in the span gets a random new direction and length zero, so all draws keep in step.
        """
        new, inside = self._rows[:, self.size + 1], None
        while True:
            removed = self.project(new)
            square = np.vecdot(new, new)
            if square.min() < NEGLIGIBLE:
                lost = square < NEGLIGIBLE
                inside = lost if inside is None else inside | lost
                new[lost] = self._rng.standard_normal(new.shape)[lost]
            elif self._accept(square, np.vecdot(np.abs(removed), self._cosines[:, 1 : self.size + 1])):
                return self.length if inside is None else np.where(inside, 0, self.length)
            self.pending[:] = new

    def extend_past_last(self, along_last: Array, rounding: float) -> Array:
        """`extend`, for a vector with one known coordinate and the others within `rounding` rounding errors of zero."""
        new, factors = self._rows[:, self.size + 1], self._factors[:, :2]
        np.divide(-along_last, self.length, out=factors[:, 1])
        np.matmul(factors[:, None], self._rows[:, : self.size + 1 : self.size], out=new[:, None])
        square = np.vecdot(new, new)
        if square.min() >= NEGLIGIBLE and self._accept(square, along_last * self._cosines[:, self.size] + rounding):
            return self.length
        self.pending[:] = new
        return self.extend()

    def _accept(self, square: Array, shadow: Array) -> bool:
        """Keep the new vector if its `shadow` on the others, in rounding errors, is small beside its length."""
        length = np.sqrt(square)
        cosine = shadow / length + 1
        if cosine.max() > self._tolerance:
            return False
        self.size += 1
        self._lengths[:, self.size] = length
        bounds = self._cosines[:, 1 : self.size + 1]
        np.maximum(bounds, cosine[:, None], out=bounds)
        return True
