"""The coefficients a, b and c at finite n and d, for Gaussian features.

Theorem 3 of "Optimal L2 Regularization in High-dimensional Continual Linear Regression" takes n and d to infinity
only to evaluate three expectations of P = λd (XᵀX + λd I)⁻¹:

    E[P²] = a I,      E[P] = b I,      tr E[P XᵀX P] / (λd)² = c.

For Gaussian X they are multiples of I at every size, by rotation invariance, so with these a, b and c the theorem
is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bigtheta.numeric.inputs import Number, real, show, whole
from bigtheta.numeric.wishart.batches import MAX_WIDTH, Array, batches, checked_sampling, stream
from bigtheta.numeric.wishart.isotropic import nonzero_eigenvalues

MAX_RANK = 20_000
MAX_SAMPLES = 10**7


@dataclass(frozen=True, eq=False)
class Estimate:
    """Independent unbiased samples of one number, shape (draws,), or of one for each λ, shape (draws, grid)."""

    samples: Array

    @property
    def mean(self) -> Array:
        return self.samples.mean(axis=0)  # type: ignore[no-any-return]

    @property
    def error(self) -> Array:
        """The standard error of the mean. The samples are scaled first, since their squares may underflow."""
        scale = self.mean
        return scale * (self.samples / scale).std(axis=0, ddof=1) / len(self.samples) ** 0.5  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class FiniteCoefficients:
    """Estimates from the same draws of X. At large λ, where a and b round to 1, use their complements."""

    a: Estimate
    b: Estimate
    c: Estimate
    one_minus_a: Estimate
    one_minus_b: Estimate


def finite_coefficients(
    n: Number, d: Number, lam: Number | Sequence[Number] | Array, *, vx: Number = 1, draws: Number, seed: Number
) -> FiniteCoefficients:
    """Estimate a, b and c for an n × d matrix X of N(0, vx) entries, at one λ > 0 or on a grid.

    A draw gives normalised traces, whose noise is of order 1/d. On an eigenvalue μ of XᵀX, P is p = λd / (μ + λd)
    and I − P is q = μ / (μ + λd); on the kernel, p = 1. Every estimate is a sum of products of these, so none cancels.
    """
    n, draws, seed = checked_sampling(n, draws, seed, least_draws=2)
    d = whole("d", d, at_least=1, at_most=MAX_WIDTH)
    rank = whole("min(n, d)", min(n, d), at_least=1, at_most=MAX_RANK)
    grid = np.array(lam, dtype=object)
    if grid.ndim > 1 or not grid.size:
        raise ValueError(f"lam = {show(lam)}: must be a number or a non-empty list of numbers")
    whole("draws", draws, at_least=2, at_most=MAX_SAMPLES // grid.size)
    variance = _moderate("vx", vx)
    ridge = d * np.array([_moderate("lam", value) for value in grid.flat])

    rng = stream(seed)
    sums, ones = np.empty((5, draws, grid.size)), np.ones(rank)
    for batch in batches(draws, rank):
        mu = variance * np.array([nonzero_eigenvalues(n, d, rng) for _ in batch])
        for column, shift in enumerate(ridge):
            inverse = 1 / (mu + shift)
            p, q = shift * inverse, mu * inverse
            factors = (p, p), (p, ones), (q, inverse), (q, 1 + p), (q, ones)
            sums[:, batch.start : batch.stop, column] = [np.vecdot(*pair) for pair in factors]
    a, b, c, one_minus_a, one_minus_b = sums.reshape(5, draws, *grid.shape)
    kernel = d - rank
    samples = ((kernel + a) / d, (kernel + b) / d, c, one_minus_a / d, one_minus_b / d)
    return FiniteCoefficients(*map(Estimate, samples))


def _moderate(name: str, value: Number) -> float:
    """A positive number of a size at which no coefficient underflows."""
    exact = real(name, value, above=0)
    if not Fraction(1, 10**60) <= exact <= 10**60:
        raise ValueError(f"{name} = {show(value)}: must be from 1e-60 to 1e60")
    return float(exact)
