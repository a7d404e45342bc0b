"""A batch of tasks, in a form in which one more strength costs O(nd).

Scheme 1 sets w_t = argmin ‖X w − y‖² + λd ‖w − w_{t−1}‖², that is

    w_t = w_{t−1} + Xᵀ (XXᵀ + λd)⁻¹ (y − X w_{t−1}).

Rotating the samples, X → UᵀX and y → Uᵀy, changes nothing, and can make XXᵀ tridiagonal.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.tridiagonal import BLOCK, is_positive, reduction, solve_shifted

MAX_CONDITION = 1e6
"""XXᵀ has the square of the condition number of X. If XXᵀ + λd passes this, the singular values of X are used."""


class Streams(NamedTuple):
    """One for each kind of draw, so that tasks come out the same whether they are drawn together or in turn."""

    features: np.random.Generator
    lengths: np.random.Generator
    noise: np.random.Generator


class Tasks(NamedTuple):
    """Features at [task, sample, :] and labels at [task, sample], with the two diagonals of each XXᵀ."""

    X: Floats
    y: Floats
    diagonal: Floats
    beside: Floats

    @classmethod
    def rotated(cls, X: Floats, y: Floats) -> "Tasks":
        """From any samples. Of more than d, a rotation leaves d that matter."""
        if X.shape[1] > X.shape[2]:
            Q, X = np.linalg.qr(X)
            y = _turned(y, Q)
        U, diagonal, beside = reduction(X @ X.mT)
        return cls(U.mT @ X, _turned(y, U), diagonal, beside)

    @classmethod
    def gaussian(cls, streams: Streams, teachers: Floats, n: int, scale: float, noise: float) -> "Tasks":
        """Tasks with N(0, scale²) features and N(0, noise²) label noise, drawn already rotated. The law is exact.

        Bidiagonalising a Gaussian matrix leaves independent χ variables in B, and its law is invariant under rotations.
        So X = BV, with uniformly random orthonormal rows in V. The rotation of the samples leaves the noise as it was.
        """
        count, d = teachers.shape
        j = np.arange(min(n, d))
        freedom = np.array([max(n, d) - j, min(n, d) - 1 - j])
        squares = 2 * streams.lengths.standard_gamma(freedom / 2, (count, *freedom.shape))
        on, below = scale * np.sqrt(squares).swapaxes(0, 1)
        V, signs = _frames(streams.features, count, len(j), d)
        B = np.zeros((count, len(j), len(j)))
        B[:, j, j], B[:, j[1:], j[:-1]] = signs * on, (signs * below)[:, :-1]
        X, diagonal = B @ V, on**2
        diagonal[:, 1:] += below[:, :-1] ** 2
        return cls(X, labels(X, teachers, noise, streams), diagonal, on * below)

    def safe_for(self, lams: Floats) -> "Tasks":
        """These tasks, with XXᵀ made diagonal in place wherever the least strength would leave it ill-conditioned."""
        if doubtful := self._ill_conditioned(self.X.shape[2] * lams.min()):
            self._diagonalise(doubtful)
        return self

    def split(self, size: int) -> Iterator["Tasks"]:
        for first in range(0, len(self.X), size):
            yield Tasks(*(part[first : first + size] for part in self))

    def teach(self, w: Floats, lams: Floats, scratch: Floats) -> None:
        """Turn w_{t−1}, at [task, :, λ], into w_t. `scratch` has room for two like `w`, and saves page faults."""
        count, n, d = self.X.shape
        weights, spare = scratch.reshape(2, d, count, -1)[:, :n]
        np.matmul(self.X, w, out=weights.swapaxes(0, 1))
        np.subtract(self.y.T[..., None], weights, out=weights)
        solve_shifted(self.diagonal, self.beside, d * lams, weights, spare)
        w += np.matmul(self.X.mT, weights.swapaxes(0, 1), out=scratch[1])

    def _ill_conditioned(self, shift: float) -> list[int]:
        """Gershgorin's circles bound the largest eigenvalue of XXᵀ, and often the least as well."""
        radius = 2 * np.abs(self.beside).max(axis=1)
        least = (self.diagonal.max(axis=1) + radius) / MAX_CONDITION - shift
        unsettled = np.flatnonzero(least >= np.maximum(self.diagonal.min(axis=1) - radius, 0)).tolist()
        return [k for k in unsettled if not is_positive(self.diagonal[k] - least[k], self.beside[k])]

    def _diagonalise(self, chosen: list[int]) -> None:
        """Nothing is learned along a null vector of XXᵀ, even at λ = 0, so its eigenvalue is set to ∞."""
        U, sigma, V = np.linalg.svd(self.X[chosen], full_matrices=False)
        self.X[chosen], self.y[chosen], self.beside[chosen] = sigma[..., None] * V, _turned(self.y[chosen], U), 0
        rounding = 4 * V.shape[2] * np.finfo(float).eps * sigma[:, :1]
        self.diagonal[chosen] = np.where(sigma > rounding, sigma**2, np.inf)


def labels(X: Floats, teachers: Floats, noise: float, streams: Streams) -> Floats:
    return _turned(teachers, X.mT) + noise * streams.noise.standard_normal(X.shape[:2])


def _turned(y: Floats, U: Floats) -> Floats:
    return (y[:, None] @ U)[:, 0]


def _frames(rng: np.random.Generator, count: int, n: int, d: int) -> tuple[Floats, Floats]:
    """n orthonormal rows in d dimensions, and the signs that make them uniformly random (Stewart, 1980).

    They are the Q of a Gaussian matrix, whose Householder vectors are independent, and so can be drawn directly.
    """
    V, upper = np.zeros((count, n, d)), ~np.tri(n, d, -1, dtype=bool)
    V[np.broadcast_to(upper, V.shape)] = rng.standard_normal(count * np.count_nonzero(upper))
    first = V.diagonal(axis1=1, axis2=2).copy()
    length = np.copysign(np.sqrt(np.vecdot(V, V)), first)
    V *= (1 / (first + length))[..., None]
    for vectors, tau in zip(V, 1 + first / length, strict=True):
        vectors.T[:] = scipy.linalg.lapack.dorgqr(vectors.T, tau, lwork=BLOCK * n, overwrite_a=True)[0]
    return V, -np.sign(length)
