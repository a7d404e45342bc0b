"""A single sum Σ_k a_k r_k^n as a function of n, evaluated at many n at once."""

import itertools
import math
from typing import NamedTuple, TypeAlias

import numpy as np

from bigtheta.numeric.transfer.arithmetic import DOUBLE, LOG_ZERO, Arithmetic, Array, Mpfr

BLOCK = 64
"""Values of n that are treated together."""
SLOW = 0.25
"""A mode is slow while n · rate is below this."""


class Decay(NamedTuple):
    """The function n ↦ Σ_i factor_i exp(log_weight_i + n (top − rate_i)) of modes whose r_k have one sign.

    `top` is log max |r_k| in full precision, so that the rates are non-negative and need only relative accuracy.
    """

    negative: bool
    top: Mpfr
    rate: Array
    log_weight: Array
    factor: Array

    def rough(self) -> "Decay":
        """The same in doubles."""
        return Decay(self.negative, self.top, *map(DOUBLE.array, (self.rate, self.log_weight, self.factor)))


Measure: TypeAlias = list[Decay]
"""A single sum A(n): its modes with r_k ≥ 0 and those with r_k < 0, where there are any."""


class Logs(NamedTuple):
    """Logarithms level + rest. The levels are whole numbers, so that adding large ones rounds nothing."""

    level: Array
    rest: Array


def evaluate(decay: Decay, times: Array, unit: Mpfr, digits: float, xp: Arithmetic) -> Logs:
    """The logarithm of the decay, divided by exp(n · unit), at each n of `times`.

    For a block of neighbouring n only a band of modes needs exponentials. The faster ones have died out. The slower
    ones act as one mode that does not decay, with a power series in n for its factor.
    """
    n, position = np.unique(times, return_inverse=True)
    rough_rate, rough_weight = decay.rate.astype(float), decay.log_weight.astype(float)
    depth = digits * math.log(10) + math.log(len(rough_rate)) + 2
    size = BLOCK if xp is DOUBLE else BLOCK // 8
    slow, logs = _SlowModes(decay, digits, xp), []
    for block in reversed(np.split(n, range(size, len(n), size)) if len(rough_rate) > 1 else [n]):
        reach = max(block[-1], xp.number(1))
        fall = float(reach) * rough_rate
        slow.absorb(fall < SLOW, reach)
        band = (rough_weight - float(block[0]) * rough_rate >= (rough_weight - fall).max() - depth) & ~slow.members
        rate, log_weight = np.append(decay.rate[band], 0), np.append(decay.log_weight[band], slow.log_weight)
        leader = np.argmax(log_weight.astype(float) - np.outer(block.astype(float), rate.astype(float)), axis=1)
        level, lead = xp.array(np.rint(log_weight[leader].astype(float))), block * rate[leader]
        exponents = (log_weight - level[:, None]) + (lead[:, None] - np.outer(block, rate))
        terms = xp.exp(np.maximum(exponents, -2 * depth))
        logs.append((level, xp.log(terms[:, :-1] @ decay.factor[band] + terms[:, -1] * slow.factors(block)) - lead))
    level, rest = (np.concatenate(column)[position] for column in zip(*reversed(logs), strict=True))
    return Logs(level, rest + times * xp.number(decay.top - unit))


class _SlowModes:
    """The modes that have hardly decayed by n = `reach`, as exp(log_weight) Σ_p moments_p (−n/reach)^p / p!."""

    def __init__(self, decay: Decay, digits: float, xp: Arithmetic) -> None:
        order = next(p for p in itertools.count(1) if math.factorial(p) * SLOW**-p > 10 ** (digits + 3))
        self.members = np.zeros(len(decay.rate), dtype=bool)
        self.log_weight, self._reach = xp.number(LOG_ZERO), xp.number(1)
        self._moments = xp.array(np.zeros(order))
        self._coefficients = 1 / xp.array(np.array([(-1) ** p * math.factorial(p) for p in range(order)], dtype=object))
        self._decay, self._xp = decay, xp

    def absorb(self, modes: Array, reach: Mpfr) -> None:
        """Lower the reach, and take in those of `modes` that are new."""
        decay, exp, new = self._decay, self._xp.exp, modes & ~self.members
        if self.members.any():
            self._moments *= self._powers(np.array([reach / self._reach]))[0]
        self._reach = reach
        if new.any():
            log_weight = max(self.log_weight, decay.log_weight[new].max())
            shares = decay.factor[new] * exp(decay.log_weight[new] - log_weight)
            self._moments *= exp(self.log_weight - log_weight)
            self._moments += shares @ self._powers(decay.rate[new] * reach)
            self.log_weight, self.members = log_weight, self.members | new

    def factors(self, n: Array) -> Array:
        """The series at each n."""
        return np.asarray(self._powers(n / self._reach) @ (self._moments * self._coefficients))

    def _powers(self, x: Array) -> Array:
        return np.vander(x, len(self._moments), increasing=True)
