"""Gauss rules from bidiagonal matrices, with small nodes and small weights to full relative accuracy."""

from typing import NamedTuple

import numpy as np
import scipy

from bigtheta.numeric.wishart.batches import Array, batches

VECTOR_ERROR = 1e-12
"""A bound on the absolute error that LAPACK leaves in a component of a well-separated singular vector."""
NODE_ERROR = 1e-13
"""And one on the relative error of a node: LAPACK stops at a hundred rounding errors in a singular value."""
LARGE, MAX_CONDITION = 60, 1e6
"""Divide and conquer is for matrices above this size, with singular values within this ratio."""


class Rule(NamedTuple):
    """⟨b, f(A) b⟩ = Σ_i amplitudes_i² f(nodes_i), summed along the last axis; a first axis counts draws.

    Amplitudes, the roots of the weights, reach twice as far towards underflow and overflow.
    """

    nodes: Array
    amplitudes: Array


def gauss_rule(alpha: Array, beta: Array) -> Rule:
    """The rule of B Bᵀ seen from the first coordinate, where B has α on its diagonal and β below it.

    α and β have shape (draws, k), so B is (k + 1) × k, and the rule is Radau's: k nodes and one more at zero.
    """
    draws, k = alpha.shape
    nodes, amplitudes = np.empty((2, draws, k + 1))
    for batch in batches(draws, (k + 1) ** 2):
        nodes[batch], vectors = _eigenpairs(alpha[batch], beta[batch])
        amplitudes[batch] = _first_components(alpha[batch], beta[batch], nodes[batch], np.abs(vectors))
    return Rule(np.where(amplitudes == 0, 0, nodes), amplitudes)


def _eigenpairs(alpha: Array, beta: Array) -> tuple[Array, Array]:
    """The eigenvalues of B Bᵀ, and its eigenvectors as rows.

    LAPACK's gesvd, unlike the divide-and-conquer driver that numpy calls, finds even the smallest singular values of
    an upper bidiagonal matrix to full relative accuracy. Its vectors are several times slower, so those of a large
    matrix come from the other driver, unless they are so graded that it would mix them.
    """
    draws, k = alpha.shape
    matrices, singular, j = np.zeros((draws, k + 1, k + 1)), np.empty((draws, k + 1)), np.arange(k)
    matrices[:, j, j], matrices[:, j, j + 1] = alpha, beta
    for draw in range(draws):
        if k > LARGE:
            _, singular[draw], _, failed = scipy.linalg.lapack.dgesvd(matrices[draw], compute_uv=0)
            if not failed and singular[draw, 0] < MAX_CONDITION * singular[draw, -2]:
                matrices[draw] = np.linalg.svd(matrices[draw]).Vh
                continue
        _, singular[draw], matrices[draw], failed = scipy.linalg.lapack.dgesvd(matrices[draw])
        if failed:
            raise np.linalg.LinAlgError("the singular values of a Lanczos matrix did not converge")
    return singular**2, matrices


@np.errstate(all="ignore")
def _first_components(alpha: Array, beta: Array, nodes: Array, vectors: Array) -> Array:
    """The first component of each eigenvector v, restored where it is so small that LAPACK's error matters.

    A weight w moves the best learning rate by w^(1/(2T−1)), so even 1e-40 counts. The ratio |v_j / v_{j+1}| is
    α_j β_j / |p_j|, where p_j is the j-th pivot of B Bᵀ − μ, and the product of these ratios up to the largest
    component of v is stable. Its relative error is that of the node over the gap to the next node, which in a tight
    cluster is poor. So LAPACK's value is kept unless it lies outside that error.
    """
    peak, restored = vectors.argmax(axis=2), vectors.max(axis=2)
    rest = -nodes
    for j in range(peak.max()):
        a, b = alpha[:, j, None], beta[:, j, None]
        pivot = a**2 + rest
        restored *= np.where(j < peak, a * b / np.abs(pivot), 1)
        rest = b**2 * (rest / pivot) - nodes
    gaps = -np.diff(nodes, prepend=np.inf, append=-np.inf)
    doubt = NODE_ERROR * restored * nodes / np.minimum(gaps[:, :-1], gaps[:, 1:])
    first = vectors[:, :, 0]
    change = np.abs(restored - first)
    return np.where((first < 1e-3) & (change < VECTOR_ERROR) & ~(change < doubt), restored, first)
