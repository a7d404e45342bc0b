"""Two slow, literal routes to the law of the finite-width loss, as witnesses for the lazy sampler.

Both take float arrays of λ_k and b_k², and follow "Fast Learning Rate Transfer for Gradient Descent in Sketched
Linear Regression". They draw from another bit generator than the sampler, so equal seeds give independent draws.
"""

from typing import NamedTuple

import numpy as np
import scipy

from bigtheta.numeric.inputs import Number, real, whole
from bigtheta.numeric.wishart.batches import Array, batches, checked_sampling

MAX_ENTRIES = 10**8
"""The largest dense matrix."""
MAX_T = 10**6


class DenseDraws(NamedTuple):
    """For each draw, the eigenvalues μ_j of A_n, the squares ⟨q_j, b⟩² of b along its eigenvectors, and η_n,T."""

    T: int
    nodes: Array
    weights: Array
    eta: Array

    @property
    def loss(self) -> Array:
        """L_n,T(η_n,T)."""
        return self.loss_at(self.eta)

    def loss_at(self, eta: float | Array) -> Array:
        """L_n,T(η), for one η or one for each draw."""
        r = 1 - np.asarray(eta)[..., None] * self.nodes
        return np.asarray((self.weights * r ** (2 * self.T)).sum(axis=1) / 2)


def bartlett_factor(eigenvalues: Array, n: int, rng: np.random.Generator) -> Array:
    """A lower triangular Z with min(n, d) columns for which Z Zᵀ has the law of A_n."""
    d = len(eigenvalues)
    rank = min(n, d)
    below = np.tri(d, rank, -1, dtype=bool)
    factor = np.zeros((d, rank))
    factor[below] = rng.standard_normal(np.count_nonzero(below))
    np.fill_diagonal(factor, np.sqrt(rng.chisquare(n - np.arange(rank))))
    factor *= np.sqrt(eigenvalues / n)[:, None]
    return factor


def bartlett_draws(
    eigenvalues: Array, weights: Array, *, n: Number, T: Number, draws: Number, seed: Number
) -> DenseDraws:
    """The method of Appendix A.1, at O(d³) a draw: a Bartlett factor, an eigendecomposition, and a search over η ≥ 0.

    The loss is convex, so clipping `eta` gives the minimiser within bounds.
    """
    n, draws, seed = checked_sampling(n, draws, seed)
    T, d = whole("T", T, at_least=1, at_most=MAX_T), len(eigenvalues)
    whole("d · max(d, draws)", d * max(d, draws), at_least=1, at_most=MAX_ENTRIES)
    rng = np.random.default_rng(seed)
    nullity = d - min(n, int(np.count_nonzero(eigenvalues)))
    result = DenseDraws(T, np.empty((draws, d)), np.empty((draws, d)), np.empty(draws))
    for draw in range(draws):
        factor = bartlett_factor(eigenvalues, n, rng)
        mu, vectors = np.linalg.eigh(factor @ factor.T)
        mu[:nullity] = 0  # Left at 1e-17, these would move η by 1e-17^(1/(2T−1)).
        result.nodes[draw], result.weights[draw] = np.maximum(mu, 0), (np.sqrt(weights) @ vectors) ** 2
        result.eta[draw] = _root_of_score(result.nodes[draw], result.weights[draw], T)
    return result


def descent_losses(
    eigenvalues: Array, weights: Array, *, eta: Number, n: Number, T: Number, draws: Number, seed: Number
) -> Array:
    """The loss ½ ‖Z θ − b‖² after T steps of gradient descent on θ from zero, for explicit Gaussian sketches Z.

    Lemma 6 says that this is L_n,T(η).
    """
    n, draws, seed = checked_sampling(n, draws, seed)
    T, d, rate = whole("T", T, at_least=1, at_most=MAX_T), len(eigenvalues), float(real("eta", eta))
    whole("n · d", n * d, at_least=1, at_most=MAX_ENTRIES)
    rng = np.random.default_rng(seed)
    b = np.sqrt(weights)[:, None]
    losses = np.empty(draws)
    for batch in batches(draws, n * d):
        Z = np.sqrt(eigenvalues / n)[:, None] * rng.standard_normal((len(batch), d, n))
        theta = np.zeros((len(batch), n, 1))
        for _ in range(T):
            theta -= rate * (Z.mT @ (Z @ theta - b))
        losses[batch] = ((Z @ theta - b) ** 2).sum(axis=(1, 2)) / 2
    return losses


def _root_of_score(mu: Array, weights: Array, T: int) -> float:
    """The root of F(η) = Σ w μ (1 − η μ)^(2T−1), with the largest |1 − η μ| divided out to keep its sign."""
    active = (mu > 0) & (weights > 0)
    top = mu[active].max()
    mu, weights = mu[active] / top, weights[active]

    def score(eta: float) -> float:
        r = 1 - eta * mu
        return float((weights * mu) @ (r / (np.abs(r).max() or 1)) ** (2 * T - 1))

    beyond = 2.0
    while score(beyond) > 0:
        beyond *= 2
    return float(scipy.optimize.brentq(score, 0.5, beyond, xtol=1e-15) / top)
