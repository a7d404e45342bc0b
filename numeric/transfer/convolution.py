"""Double sums over modes, as one sum over time.

The paper's kernels are sums of x^n y^(M−n), so a double sum over modes is a convolution Σ_n (n + 1) A(n) B(M − n) of
two single sums A(n) = Σ_k a_k r_k^n, r_k = 1 − ηλ_k, as in Eq. 32. One rule in n serves every pair of modes. No
kernel matrix is formed, and no difference r_j − r_k is ever divided by.
"""

import itertools
import math
from typing import NamedTuple, TypeAlias

import gmpy2
import numpy as np

from bigtheta.numeric.transfer.arithmetic import DOUBLE, LOG_ZERO, ROUNDOFF, Arithmetic, Array, Mpfr, log_abs, working
from bigtheta.numeric.transfer.rules import geometric_rule

BLOCK = 64
"""Values of n that are treated together."""


class Decay(NamedTuple):
    """The function n ↦ Σ_i factor_i exp(log_weight_i + n (top − rate_i)) of modes whose r_k have one sign.

    `top` is log max |r_k| in full precision, so that the rates are non-negative and need only relative accuracy.
    """

    negative: bool
    top: Mpfr
    rate: Array
    log_weight: Array
    factor: Array


Measure: TypeAlias = list[Decay]
"""A single sum A(n): its modes with r_k ≥ 0 and those with r_k < 0, where there are any."""


def convolve(A: Measure, B: Measure, M: int, total: int, digits: float, xp: Arithmetic) -> tuple[Mpfr, float]:
    """log Σ_{n=0}^M (n + 1) A(n) B(total − n) for an even total ≥ M, and a bound on its rounding error.

    The sum must be positive. Call it within a `working` precision of `digits` digits.
    """
    rule = geometric_rule(M, digits, xp)
    top = max(decay.top for decay in A + B)
    later = rule.rest + xp.number(total - M)
    firsts = [_evaluate(a, rule.n, top, digits, xp) for a in A]
    seconds = [_evaluate(b, later, top, digits, xp) for b in B]
    pairs = list(itertools.product(firsts, seconds))
    weights = np.concatenate(
        [(rule.n + 1) * (rule.plain if a.negative == b.negative else rule.alternating) for a in A for b in B]
    )
    used = weights != 0
    level = np.concatenate([first.level + second.level for first, second in pairs])[used]
    rest = np.concatenate([first.rest + second.rest for first, second in pairs])[used]
    peak = np.argmax(level + rest)
    terms = weights[used] * xp.exp((level - level[peak]) + (rest - rest[peak]))
    value = terms.sum()
    with working(digits, total):
        result = log_abs(gmpy2.mpfr(value)) + rest[peak] + level[peak] + total * top
    if xp is not DOUBLE:
        return result, 0.0
    # Errors in the weights and nodes move every term alike; those of single terms add in quadrature.
    shared = sum(max(abs(decay.log_weight).max() for decay in measure) for measure in (A, B)) + math.log(total + 1)
    separate = np.linalg.norm(terms / value * (abs(rest) + 8)) if rest[peak] > LOG_ZERO / 2 else 0
    return result, float(ROUNDOFF * (shared + 3 * separate))


class _Logs(NamedTuple):
    """Logarithms level + rest. The levels are whole numbers, so that adding large ones rounds nothing."""

    level: Array
    rest: Array


def _evaluate(decay: Decay, times: Array, unit: Mpfr, digits: float, xp: Arithmetic) -> _Logs:
    """The logarithm of the decay, divided by exp(n · unit), at each n of `times`.

    For a block of neighbouring n only a band of modes matters: the faster ones have died out, and the slower ones have
    hardly begun to decay and act as one mode with their mean rate.
    """
    n, position = np.unique(times, return_inverse=True)
    rough_rate, rough_weight = decay.rate.astype(float), decay.log_weight.astype(float)
    depth = digits * math.log(10) + math.log(len(rough_rate)) + 2
    levels, rests = [], []
    size = BLOCK if xp is DOUBLE else BLOCK // 4
    for block in np.split(n, range(size, len(n), size)) if len(rough_rate) > 1 else [n]:
        fall = float(block[-1]) * rough_rate
        alive = rough_weight - float(block[0]) * rough_rate >= (rough_weight - fall).max() - depth
        slow = alive & (fall < 10 ** (-digits / 2 - 1))
        rate, log_weight, factor = (column[alive & ~slow] for column in (decay.rate, decay.log_weight, decay.factor))
        if slow.any():
            heaviest = decay.log_weight[slow].max()
            shares = decay.factor[slow] * xp.exp(decay.log_weight[slow] - heaviest)
            rate = np.append(rate, shares @ decay.rate[slow] / shares.sum())
            log_weight, factor = np.append(log_weight, heaviest), np.append(factor, shares.sum())
        leader = np.argmax(log_weight.astype(float) - np.outer(block.astype(float), rate.astype(float)), axis=1)
        level, lead = xp.array(np.rint(log_weight[leader].astype(float))), block * rate[leader]
        exponents = (log_weight - level[:, None]) + (lead[:, None] - np.outer(block, rate))
        levels.append(level)
        rests.append(xp.log(xp.exp(np.maximum(exponents, -2 * depth)) @ factor) - lead)
    return _Logs(
        np.concatenate(levels)[position], np.concatenate(rests)[position] + times * xp.number(decay.top - unit)
    )
