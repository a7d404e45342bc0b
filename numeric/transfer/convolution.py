"""Double sums over modes, as one sum over time.

The paper's kernels are sums of x^n y^(M−n), so a double sum over modes is a convolution Σ_n (n + 1) A(n) B(M − n) of
two single sums A(n) = Σ_k a_k r_k^n, r_k = 1 − ηλ_k, as in Eq. 32. One rule in n serves every pair of modes. No
kernel matrix is formed, and no difference r_j − r_k is ever divided by.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import gmpy2
import numpy as np

from bigtheta.numeric.transfer.arithmetic import DOUBLE, ROUNDOFF, Arithmetic, Array, Mpfr, log_abs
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

    The sum must be positive. Call it within a `working` precision for the power `total`.
    """
    rule = geometric_rule(M, digits, xp)
    top = max(decay.top for decay in A + B)
    later = rule.rest + xp.number(total - M)
    firsts = [_evaluate(a, rule.n, digits, xp) + rule.n * xp.number(a.top - top) for a in A]
    seconds = [_evaluate(b, later, digits, xp) + later * xp.number(b.top - top) for b in B]
    logs = np.concatenate([first + second for first in firsts for second in seconds])
    weights = np.concatenate(
        [(rule.n + 1) * (rule.plain if a.negative == b.negative else rule.alternating) for a in A for b in B]
    )
    logs, weights = logs[weights != 0], weights[weights != 0]
    largest = logs.max()
    terms = weights * xp.exp(logs - largest)
    value = terms.sum()
    result = log_abs(gmpy2.mpfr(value)) + largest + total * top
    if xp is not DOUBLE:
        return result, 0.0
    span = sum(max(abs(decay.log_weight).max() for decay in measure) for measure in (A, B)) + math.log(total + 1)
    return result, float(ROUNDOFF * (span + 20) * abs(terms).sum() / abs(value))


def compress(decay: Decay, reach: int, digits: float, xp: Arithmetic) -> Decay:
    """The same function of n ≤ `reach`, to `digits` digits, with crowded modes replaced by a few nodes.

    A mode counts only while n · rate is below `depth`. The bins are so narrow that n · rate varies by at most 4 across
    one until then, and so interpolating e^(−n · rate) at q Chebyshev points has a relative error below 2e⁴/q!.
    """
    q = next(q for q in range(2, 999) if math.lgamma(q + 1) > digits * math.log(10) + 5)
    if len(decay.rate) < 50 * q:
        return decay
    order = np.argsort(decay.rate.astype(float), kind="stable")
    rate, log_weight = decay.rate[order], decay.log_weight[order]
    depth = float(log_weight.max() - log_weight[0]) + math.log(len(rate)) + digits * math.log(10) + 5
    bins = np.floor(np.log1p(rate.astype(float) * (reach / depth)) * depth / 2)
    sizes = np.unique(bins, return_counts=True)[1]
    crowded = np.repeat(sizes > q, sizes)
    if not crowded.any():
        return decay

    sizes = sizes[sizes > q]
    starts = np.cumsum(sizes) - sizes
    x, log_w = rate[crowded], log_weight[crowded]
    low, high, level = (pick.reduceat(v, starts) for pick, v in ((np.minimum, x), (np.maximum, x), (np.maximum, log_w)))
    centre, radius = (high + low) / 2, (high - low) / 2
    t = (x - np.repeat(centre, sizes)) / np.repeat(np.where(radius > 0, radius, 1), sizes)
    moments = [np.add.reduceat(v, starts) for v in _chebyshev(t, xp.exp(log_w - np.repeat(level, sizes)), q)]
    points = xp.array([gmpy2.cos(gmpy2.const_pi() * (i + 0.5) / q) for i in range(q)])
    moments[0] = moments[0] / 2
    weights = np.array(moments).T @ np.array(list(_chebyshev(points, 0 * points + 2, q))) / q
    nodes = centre[:, None] + radius[:, None] * points
    return decay._replace(
        rate=np.concatenate([rate[~crowded], nodes.ravel()]),
        log_weight=np.concatenate([log_weight[~crowded], np.repeat(level, q)]),
        factor=np.concatenate([decay.factor[order][~crowded], weights.ravel()]),
    )


def _chebyshev(t: Array, factor: Array, count: int) -> Iterator[Array]:
    """factor · T_i(t) for i < count."""
    previous, current, twice = factor * t, factor, 2 * t
    for _ in range(count):
        yield current
        previous, current = current, twice * current - previous


def _evaluate(decay: Decay, n: Array, digits: float, xp: Arithmetic) -> Array:
    """log Σ_i factor_i exp(log_weight_i − n · rate_i) at each n.

    For a block of neighbouring n only a band of modes matters: the faster ones have died out, and the slower ones have
    hardly begun to decay and act as one mode with their mean rate.
    """
    n, position = np.unique(n, return_inverse=True)
    rough_rate, rough_weight = decay.rate.astype(float), decay.log_weight.astype(float)
    depth = digits * math.log(10) + math.log(len(rough_rate)) + 2
    logs = []
    for start in range(0, len(n), BLOCK):
        block = n[start : start + BLOCK]
        fall = float(block[-1]) * rough_rate
        alive = rough_weight - float(block[0]) * rough_rate > (rough_weight - fall).max() - depth
        slow = alive & (fall < 10 ** (-digits / 2 - 1))
        rate, log_weight, factor = (column[alive & ~slow] for column in (decay.rate, decay.log_weight, decay.factor))
        if slow.any():
            level = decay.log_weight[slow].max()
            shares = decay.factor[slow] * xp.exp(decay.log_weight[slow] - level)
            rate = np.append(rate, shares @ decay.rate[slow] / shares.sum())
            log_weight, factor = np.append(log_weight, level), np.append(factor, shares.sum())
        exponents = log_weight - block[:, None] * rate
        largest = exponents.max(axis=1)
        logs.append(largest + xp.log(xp.exp(np.maximum(exponents - largest[:, None], -2 * depth)) @ factor))
    return np.concatenate(logs)[position]  # type: ignore[no-any-return]
