"""Theorem 3 for a given sequence of teachers, in time linear in T.

The theorem's double sum has large terms of both signs. Splitting w_t into its mean m_t and the rest gives the same
value from terms that are all positive. With e_t = m_{t−1} − w_t*, the expected miss on meeting task t,

    m_t = w_t* + b e_t,
    Var w_t = a Var w_{t−1} + (a − b²) ‖e_t‖² + v_z c,
    E G_T = Var w_T + ‖m_T − w̄‖² + (1/T) Σ ‖w_i* − w̄‖².
"""

import numpy as np
from numpy.typing import ArrayLike

from bigtheta.numeric.continual.arguments import Floats, floats, initial_iterate, shaped

BLOCK = 32
"""Tasks whose recursion is unrolled into one matrix product."""


def sequence_risk(
    a: ArrayLike, b: ArrayLike, c: ArrayLike, teachers: ArrayLike, *, vz: float = 1, start: ArrayLike | None = None
) -> Floats:
    """E G_T for the teachers in the rows of a (T, d) array, from w₀ = `start` (zero by default).

    a, b and c broadcast against each other, and the result has their shape. They may be the limits of Theorem 3 or
    the moments at a finite size. Rounding them to doubles moves the result by up to about 1e-16 T of itself.
    """
    a, b, c = np.broadcast_arrays(
        floats("a", a, low=0, high=1), floats("b", b, low=0, high=1), floats("c", c, low=0, high=np.inf)
    )
    vz = floats("vz", vz, low=0).item()
    teachers = shaped("teachers", teachers, ("T", "d"))
    T, d = teachers.shape
    jumps = -np.diff(teachers, axis=0, prepend=initial_iterate(start, d)[None])
    # Measured from the last teacher, a large part that all teachers share drops out exactly.
    offsets = teachers - teachers[-1]
    average = offsets.mean(axis=0)
    offsets -= average
    spread = np.vdot(offsets, offsets) / T

    risks = np.empty(a.shape)
    for i in np.ndindex(a.shape):
        squared_misses, last_miss = _misses(float(b[i]), jumps)
        memory = a[i] ** np.arange(T - 1, -1, -1)
        variance = (a[i] - b[i] ** 2) * (memory @ squared_misses) + (vz * c[i] * memory.sum() if vz else 0)
        risks[i] = variance + np.sum((b[i] * last_miss - average) ** 2) + spread
    return risks


def _misses(b: float, jumps: Floats) -> tuple[Floats, Floats]:
    """‖e_t‖² for every t, and e_T, where e_t = b e_{t−1} + (w*_{t−1} − w_t*)."""
    steps = np.arange(BLOCK)
    decay = np.tril(b ** abs(steps[:, None] - steps))
    carried = b ** (steps[:, None] + 1)
    squares, last = np.empty(len(jumps)), np.zeros(jumps.shape[1])
    for first in range(0, len(jumps), BLOCK):
        block = jumps[first : first + BLOCK]
        size = len(block)
        misses = decay[:size, :size] @ block + carried[:size] * last
        squares[first : first + size], last = np.vecdot(misses, misses), misses[-1]
    return squares, last
