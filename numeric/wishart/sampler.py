"""A Wishart matrix that is drawn only as far as it is looked at."""

import numpy as np

from bigtheta.numeric.wishart.basis import Basis
from bigtheta.numeric.wishart.batches import Array


class LazyWishart:
    """Independent draws of W = G Gᵀ, for a d × n standard Gaussian G, that answer up to `queries` questions.

    Bartlett's decomposition is W = Σ_j ℓ_j ℓ_jᵀ over j ≤ min(n, d), where in any orthonormal basis u₁, u₂, …

        ℓ_j = χ_{n−j+1} u_j + (a standard Gaussian vector projected off u₁ … u_j).

    What is left of W after j columns is a Wishart matrix on the complement of u₁ … u_j, which no rotation of that
    complement changes in law. So u_{j+1} may be chosen after seeing ℓ₁ … ℓ_j, and we choose it to bring the next query
    x into the span. All later columns are then orthogonal to x, and W x needs none of them. The law is exact, and
    query j costs O(d j) whatever n is. The idea is that of Lu's "Householder Dice" (arXiv 2101.07464).

    A subspace of huge dimension w needs few coordinates if the queries meet it only through earlier columns. Column j
    (from 0) then has j ordinary coordinates in it, and all the rest is one new direction, of length χ_{w−j}. For p such
    blocks with dimensions `multiplicities`, the last p · `slots` coordinates hold these directions, p for each column.
    Columns after the first `slots` are those of W compressed to the d coordinates, which is again a Wishart matrix.
    """

    def __init__(
        self,
        n: int,
        d: int,
        *,
        draws: int,
        queries: int,
        rng: np.random.Generator,
        memory: Array | None = None,
        multiplicities: Array | tuple[()] = (),
        slots: int = 0,
    ) -> None:
        """`memory`, if given, is overwritten; its shape is at least (2, min(queries, n, d) + 1, draws, d)."""
        self.n, self.d, self.draws, self.rng = n, d, draws, rng
        self.rank = min(n, d)
        self._multiplicities, self._slots = np.asarray(multiplicities), slots
        capacity = min(queries, self.rank)
        if memory is None:
            memory = np.empty((2, capacity + 1, draws, d))
        self._basis = Basis(memory[0, : capacity + 1, :draws], rng)
        self._columns = memory[1, :capacity, :draws]

    @property
    def columns(self) -> Array:
        """The columns ℓ_j revealed so far, with shape (draws, j, d)."""
        return self._columns[: self._basis.size].swapaxes(0, 1)

    def reveal(self, x: Array, scale: Array) -> tuple[Array, Array]:
        """Draw the next column ℓ, the last that is not orthogonal to the query scale · x: ℓ and ⟨ℓ, scale · x⟩."""
        j = self._basis.size
        if j == len(self._columns):
            raise ValueError(f"query {j + 1}: this matrix has room for {j}")
        np.multiply(x, scale, out=self._basis.pending)
        distance = self._basis.extend()
        chi = np.sqrt(self.rng.chisquare(self.n - j, self.draws))
        gaussian = self.rng.standard_normal(out=self._basis.pending)
        if (p := len(self._multiplicities)) and j < self._slots:
            unseen = gaussian[:, self.d - p * (self._slots - j) :]
            unseen[:, :p] = np.sqrt(self.rng.chisquare(self._multiplicities - j, (self.draws, p)))
            unseen[:, p:] = 0
        self._basis.project(self._columns[j], along_last=chi)
        return self._columns[j], chi * distance

    def product(self, x: Array) -> Array:
        """W x for each draw. x is one vector for all draws or one for each, and may depend on earlier answers."""
        x = np.broadcast_to(x, (self.draws, self.d))
        if self._basis.size < self.rank:
            largest = np.abs(x).max(axis=1, keepdims=True)
            self.reveal(x, 1 / np.maximum(largest, 1e-300))
        return self.recall(x)

    def recall(self, x: Array) -> Array:
        """W x for an x in the span of the queries so far, which needs no new column."""
        return ((self.columns @ x[..., None]).mT @ self.columns)[:, 0]
