"""Symmetric tridiagonal systems, for a batch of matrices and many shifts of each.

A batch is a `diagonal` at [matrix, row] and the entries `beside` it, in the same shape with a last column of zeros.
"""

import numpy as np
import scipy

from bigtheta.numeric.continual.arguments import Floats

SMALL = 8
"""Up to this order, one `eigh` for the whole batch is quicker than a call to LAPACK for each matrix."""
BLOCK = 32
"""Columns of workspace, without which LAPACK does not use its blocked algorithms."""
MANY = 512
"""From this many systems on, numpy's sweep through all of them at once beats LAPACK's through one after another."""


def reduction(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """For each symmetric matrix A an orthogonal U, and the two diagonals of UᵀAU."""
    count, n, _ = matrices.shape
    diagonal, beside = np.zeros((2, count, n))
    if n <= SMALL:
        diagonal, U = np.linalg.eigh(matrices)
        return U, diagonal, beside
    U = np.zeros_like(matrices)
    U[:, 0, 0] = 1
    for k, matrix in enumerate(matrices):
        packed, diagonal[k], beside[k, :-1], tau, _ = scipy.linalg.lapack.dsytrd(matrix.T, lower=True, lwork=BLOCK * n)
        U[k, 1:, 1:] = scipy.linalg.lapack.dorgqr(packed[1:, :-1], tau, lwork=BLOCK * n)[0]
    return U, diagonal, beside


def is_positive(diagonal: Floats, beside: Floats) -> bool:
    """Whether one matrix is positive definite."""
    return not scipy.linalg.lapack.dpttrf(np.append(diagonal, 1), beside)[2]


def solve_shifted(diagonal: Floats, beside: Floats, shifts: Floats, x: Floats, spare: Floats) -> None:
    """Replace each right-hand side, at [row, matrix, shift], by its solution. `spare` has the same shape.

    Every shifted matrix must be positive definite, so that no pivoting is needed. Its diagonal may hold ∞.
    """
    rows, matrices, count = x.shape
    if matrices * count < MANY:
        # One long system, which the zeros beside the diagonal cut apart. A last row keeps it from being 1 × 1.
        pivots = np.append(diagonal[:, None] + shifts[:, None], 1)
        solution = scipy.linalg.lapack.dptsv(
            pivots, beside.repeat(count, axis=0).ravel(), np.append(x.transpose(1, 2, 0), 0)
        )[2]
        x[:] = solution[:-1].reshape(matrices, count, rows).transpose(2, 0, 1)
        return
    spare[:] = beside.T[..., None]
    pivot, before = diagonal[:, :1] + shifts, x[0]
    for link, row, entry in zip(spare, x[1:], diagonal.T[1:, :, None], strict=False):
        before /= pivot
        row -= link * before
        ratio = link / pivot
        pivot = entry + shifts
        pivot -= ratio * link
        link[:], before = ratio, row
    before /= pivot
    for ratio, row in zip(spare[-2::-1], x[-2::-1], strict=True):
        row -= ratio * before
        before = row
