"""Lanczos steps on a sample covariance A = Σ^½ W Σ^½ / n, and the Gauss rule for ⟨b, f(A) b⟩ that they give."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bigtheta.numeric.wishart.basis import Basis
from bigtheta.numeric.wishart.batches import Array, batches, stream
from bigtheta.numeric.wishart.gauss import Rule, gauss_rule
from bigtheta.numeric.wishart.sampler import LazyWishart


class Blocks(NamedTuple):
    """Eigenspaces of Σ that are orthogonal to b. A multiplicity is any real number not below the number of steps."""

    eigenvalues: Array
    multiplicities: Array


NO_BLOCKS = Blocks(np.empty(0), np.empty(0))

BASIS_FLOATS = 2**20
"""The size of a batch's basis. A step makes some sixty numpy calls, and touches only part of it."""
LANCZOS_TOLERANCE = 1e6
"""In rounding errors. Cosines δ between the Lanczos vectors change α and β only by δ²."""


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Seeded draws of A, each seen from b through `steps` ≤ min(n, d) Lanczos steps.

    Σ is diagonal with positive `eigenvalues`, and b ≠ 0. Then, almost surely, the nonzero eigenvalues of A are
    distinct and b meets them all, even if those of Σ repeat or b is an eigenvector of Σ. So the recurrence breaks
    down after exactly min(n, d) steps, and no tolerance has to decide when.

    `blocks` are further, smaller eigenvalues of Σ. Each costs one coordinate a step, whatever its multiplicity.
    """

    eigenvalues: Array
    b: Array
    n: int
    steps: int
    draws: int
    seed: int
    blocks: Blocks = NO_BLOCKS

    def coordinates(self) -> tuple[Array, Array]:
        """The diagonal of Σ, and b, in the coordinates of the sampler."""
        slots = np.tile(self.blocks.eigenvalues, self.steps)
        return np.append(self.eigenvalues, slots), np.append(self.b, 0 * slots)

    def rules(self) -> Rule:
        """For each draw, a rule that is exact up to degree 2·steps, and for every f if steps = min(n, d)."""
        alpha, beta = np.empty((2, self.draws, self.steps))
        for batch, _, *entries in self.runs():
            alpha[batch], beta[batch] = entries
        nodes, amplitudes = gauss_rule(alpha, beta)
        largest = np.abs(self.b).max()
        return Rule(nodes * self.eigenvalues.max(), amplitudes * (largest * np.linalg.norm(self.b / largest)))

    def runs(self, *, spare_queries: int = 0) -> Iterator[tuple[range, LazyWishart, Array, Array]]:
        """Each batch of draws, its W, and its α and β for Σ scaled to norm 1.

        Every call meets the same matrices, and each W has room for `spare_queries` more products. A W is valid only
        until the next batch, which takes over its memory: fresh pages would add a quarter to the cost.
        """
        eigenvalues, b = self.coordinates()
        d, roots, start = len(b), np.sqrt(eigenvalues) / np.sqrt(eigenvalues.max()), b / np.abs(b).max()
        plan = list(batches(self.draws, (self.steps + 1) * d, BASIS_FLOATS))
        queries = min(self.steps + spare_queries, self.n, d)
        memory, q_memory = np.empty((2, queries + 1, len(plan[0]), d)), np.empty((self.steps + 2, len(plan[0]), d))
        for index, batch in enumerate(plan):
            rng = stream(self.seed, index)
            wishart = LazyWishart(
                self.n,
                d,
                draws=len(batch),
                queries=queries,
                rng=rng,
                memory=memory,
                multiplicities=self.blocks.multiplicities,
                slots=self.steps,
            )
            q = Basis(q_memory[:, : len(batch)], rng, tolerance=LANCZOS_TOLERANCE)
            q.pending[:] = start
            q.extend()
            yield batch, wishart, *bidiagonalise(wishart, roots, q, self.steps)


def bidiagonalise(wishart: LazyWishart, roots: Array, q: Basis, steps: int) -> tuple[Array, Array]:
    """Lanczos in Golub and Kahan's form, on a W not yet queried: α and β, each with shape (draws, steps).

    `q` holds the first Lanczos vector, and Σ^½ = diag(roots). Asking W about Σ^½ q_j reveals a column
    z_j = Σ^½ ℓ_j / √n of a factor of A. It is orthogonal to q₁ … q_{j−1}, so z_j = α_j q_j + β_j q_{j+1} defines the
    next Lanczos vector. In the basis q, A is B Bᵀ with α on the diagonal of B and β below it. Working with the factor
    B keeps small eigenvalues accurate, and the zero eigenvalue exact.
    """
    alpha, beta = np.zeros((2, wishart.draws, steps))
    for j in range(steps):
        column, overlap = wishart.reveal(q.last, roots)
        alpha[:, j] = overlap / q.length
        if q.size < wishart.d:
            np.multiply(column, roots, out=q.pending)
            beta[:, j] = q.extend_past_last(alpha[:, j], rounding=32 * math.sqrt(wishart.n + wishart.d))
    return alpha / np.sqrt(wishart.n), beta / np.sqrt(wishart.n)
