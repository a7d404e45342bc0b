"""The lazy sampler for Σ = I, where it needs no vectors."""

import numpy as np
import scipy

from bigtheta.numeric.wishart.batches import Array


def nonzero_eigenvalues(n: int, d: int, rng: np.random.Generator) -> Array:
    """The min(n, d) nonzero eigenvalues of one d × d Wishart matrix with n degrees of freedom, in O(min(n, d)²).

    For Σ = I the Lanczos vectors q_j of `bidiagonalise` are the sampler's own u_j. So α_j is the χ_{n−j+1} of column
    j, β_j is the length of its Gaussian part, a χ_{d−j}, and only these lengths need be drawn. Run to its end, the
    recurrence gives every eigenvalue. They are those of the tridiagonal BᵀB, which is positive definite.
    """
    j = np.arange(min(n, d))
    alpha_squared, beta_squared = 2 * rng.standard_gamma([(n - j) / 2, (d - 1 - j) / 2])
    diagonal: Array = alpha_squared + beta_squared
    if len(j) == 1:
        return diagonal
    beside = np.sqrt(alpha_squared[1:] * beta_squared[:-1])
    values, _, _, failed = scipy.linalg.lapack.dpteqr(diagonal, beside, np.empty((0, 0)), compute_z=0)
    if failed:
        raise np.linalg.LinAlgError("the eigenvalues of a Lanczos matrix did not converge")
    return np.asarray(values)
