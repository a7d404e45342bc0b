"""Replace the crowded modes of a large spectrum by a few nodes, with a bound on the error."""

import math
from collections.abc import Iterator

import gmpy2
import numpy as np

from bigtheta.numeric.transfer.arithmetic import Arithmetic, Array
from bigtheta.numeric.transfer.decay import Decay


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
