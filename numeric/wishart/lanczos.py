"""Lanczos steps on a sample covariance A = Σ^½ W Σ^½ / n, and the Gauss rule for ⟨b, f(A) b⟩ that they give."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from bigtheta.numeric.wishart.basis import Basis
from bigtheta.numeric.wishart.batches import Array, batches, stream
from bigtheta.numeric.wishart.sampler import LazyWishart


class Rule(NamedTuple):
    """⟨b, f(A) b⟩ = Σ_i amplitudes_i² f(nodes_i), summed along the last axis; a first axis counts draws.

    Amplitudes, the roots of the weights, reach twice as far towards underflow and overflow.
    """

    nodes: Array
    amplitudes: Array


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Seeded draws of A, each seen from b through `steps` ≤ min(n, d) Lanczos steps.

    Σ is diagonal with positive `eigenvalues`, and b ≠ 0. Then, almost surely, the nonzero eigenvalues of A are
    distinct and b meets them all, even if those of Σ repeat or b is an eigenvector of Σ. So the recurrence breaks
    down after exactly min(n, d) steps, and no tolerance has to decide when.
    """

    eigenvalues: Array
    b: Array
    n: int
    steps: int
    draws: int
    seed: int

    def rules(self) -> Rule:
        """For each draw, a rule that is exact up to degree 2·steps, and for every f if steps = min(n, d)."""
        nodes, amplitudes = np.empty((2, self.draws, self.steps + 1))
        for batch, _, alpha, beta in self.runs():
            nodes[batch], amplitudes[batch] = gauss_rule(alpha, beta)
        largest = np.abs(self.b).max()
        return Rule(nodes * self.eigenvalues.max(), amplitudes * (largest * np.linalg.norm(self.b / largest)))

    def runs(self, *, spare_queries: int = 0) -> Iterator[tuple[range, LazyWishart, Array, Array]]:
        """Each batch of draws, its W, and its α and β for Σ scaled to norm 1.

        Every call meets the same matrices, and each W has room for `spare_queries` more products.
        """
        d = len(self.b)
        roots = np.sqrt(self.eigenvalues) / np.sqrt(self.eigenvalues.max())
        start = self.b / np.abs(self.b).max()
        for index, batch in enumerate(batches(self.draws, (self.steps + 1) * d)):
            rng = stream(self.seed, index)
            wishart = LazyWishart(self.n, d, draws=len(batch), queries=self.steps + spare_queries, rng=rng)
            yield batch, wishart, *bidiagonalise(wishart, roots, start, self.steps)


def bidiagonalise(wishart: LazyWishart, roots: Array, start: Array, steps: int) -> tuple[Array, Array]:
    """Lanczos in Golub and Kahan's form, on a W not yet queried: α and β, each with shape (draws, steps).

    With Σ^½ = diag(roots) and q₁ along `start`, asking W about Σ^½ q_j reveals a column z_j = Σ^½ ℓ_j / √n of a
    factor of A. It is orthogonal to q₁ … q_{j−1}, so z_j = α_j q_j + β_j q_{j+1} defines the next Lanczos vector.
    In the basis q, A is B Bᵀ with α on the diagonal of B and β below it. Working with the factor B keeps small
    eigenvalues accurate, and the zero eigenvalue exact.
    """
    draws, d, root_n = wishart.draws, wishart.d, np.sqrt(wishart.n)
    alpha, beta = np.zeros((2, draws, steps))
    q = Basis(draws, min(steps + 1, d), d, wishart.rng)
    q.extend(np.broadcast_to(start, (draws, d)))
    scaled_roots = roots / root_n
    for j in range(steps):
        column, overlap = wishart.reveal(roots * q.last)
        alpha[:, j] = overlap / root_n
        if q.size < d:
            z = scaled_roots * column
            z -= alpha[:, j, None] * q.last
            beta[:, j] = q.extend(z)
    return alpha, beta


def gauss_rule(alpha: Array, beta: Array) -> Rule:
    """The Gauss–Radau rule of B Bᵀ seen from the first coordinate: k steps give k nodes and one more at zero.

    LAPACK's gesvd, unlike the divide-and-conquer driver that numpy calls, finds even the smallest singular values of
    an upper bidiagonal matrix to full relative accuracy.
    """
    draws, k = alpha.shape
    singular, first = np.empty((2, draws, k + 1))
    upper = np.zeros((k + 1, k + 1))
    diagonal, above = upper.reshape(-1)[: -1 : k + 2], upper.reshape(-1)[1 :: k + 2]
    for draw in range(draws):
        diagonal[:], above[:] = alpha[draw], beta[draw]
        _, singular[draw], right, failed = lapack.dgesvd(upper)
        if failed:
            raise np.linalg.LinAlgError("the singular values of a Lanczos matrix did not converge")
        first[draw] = right[:, 0]
    return Rule(np.where(first == 0, 0, singular**2), np.abs(first))
