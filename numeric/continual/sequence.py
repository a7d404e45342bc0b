"""Theorem 3 for a given sequence of teachers, in time linear in T.

The theorem's double sum has large terms of both signs. Splitting w_t into its mean m_t and the rest gives the same
value from terms that are all positive. With e_t = m_{t−1} − w_t*, the expected miss on meeting task t,

    m_t = w_t* + b e_t,
    Var w_t = a Var w_{t−1} + (a − b²) ‖e_t‖² + v_z c,
    E G_T = Var w_T + ‖m_T − w̄‖² + (1/T) Σ ‖w_i* − w̄‖².
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from bigtheta.numeric.continual.arguments import Floats, floats, initial_iterate, shaped

BLOCK = 32
"""Tasks whose recursion is unrolled into one matrix product."""
LEAST_LOG = -1000.0
"""Stands for log 0. Its exponential is 0, and unlike −∞ it can be multiplied by 0."""


def sequence_risk(
    a: ArrayLike, b: ArrayLike, c: ArrayLike, teachers: ArrayLike, *, vz: float = 1, start: ArrayLike | None = None
) -> Floats:
    """E G_T for the teachers in the rows of a (T, d) array, from w₀ = `start` (zero by default).

    a, b and c broadcast against each other, and the result has their shape. They may be the limits of Theorem 3 or
    the moments at a finite size.
    """
    a, b, c = np.broadcast_arrays(
        floats("a", a, low=0, high=1), floats("b", b, low=0, high=1), floats("c", c, low=0, high=np.inf)
    )
    vz, path, risks = floats("vz", vz, low=0).item(), TeacherPath(teachers, start), np.empty(a.shape)
    for i in np.ndindex(a.shape):
        log_a, log_b = (math.log(x[i]) if x[i] else LEAST_LOG for x in (a, b))
        risks[i] = path.risk(log_a, log_b, a[i] - b[i] ** 2, vz * c[i] if vz else 0)
    return risks


class TeacherPath:
    """What the risk needs of the start and the teachers."""

    def __init__(self, teachers: ArrayLike, start: ArrayLike | None) -> None:
        teachers = shaped("teachers", teachers, ("T", "d"))
        self.T, d = teachers.shape
        # Measured from the last teacher, a large part that all teachers share drops out exactly.
        offsets = teachers - teachers[-1]
        self.average = offsets.mean(axis=0)
        offsets -= self.average
        self.spread = np.vdot(offsets, offsets) / self.T
        del offsets
        jumps = np.zeros((self.T + -self.T % BLOCK, d))
        jumps[-self.T] = initial_iterate(start, d) - teachers[0]
        np.subtract(teachers[:-1], teachers[1:], out=jumps[len(jumps) - self.T + 1 :])
        self.jumps = jumps.reshape(-1, BLOCK, d)
        """w*_{t−1} − w_t* in blocks, the first of which begins with zeros."""

    def risk(self, log_a: float, log_b: float, scatter: float, noise: float) -> float:
        """With `scatter` = a − b² and `noise` = v_z c. Near 1, a rounded a or b would lose T roundings in a power."""
        misses = self._misses(max(log_b, LEAST_LOG))
        memory = np.exp(max(log_a, LEAST_LOG) * np.arange(self.T - 1, -1, -1))
        variance = scatter * (memory @ np.vecdot(misses, misses)) + noise * float(memory.sum())
        return float(variance + np.sum((math.exp(log_b) * misses[-1] - self.average) ** 2) + self.spread)

    def _misses(self, log_b: float) -> Floats:
        """e_t = b e_{t−1} + (w*_{t−1} − w_t*). The blocks' last values come first, summed over doubling spans."""
        steps = np.arange(BLOCK)
        decay = np.tril(np.exp(log_b * abs(steps[:, None] - steps)))
        ends, span = decay[-1] @ self.jumps, 1
        while span < len(ends):
            ends[span:] += math.exp(log_b * BLOCK * span) * ends[:-span]
            span *= 2
        misses: Floats = decay @ self.jumps
        for k in steps:
            misses[1:, k] += math.exp(log_b * (k + 1)) * ends[:-1]
        return misses.reshape(-1, misses.shape[2])[-self.T :]
