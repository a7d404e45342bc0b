"""Quadrature rules for long sums, whose size grows only with the logarithm of the number of terms.

Where f is smooth, Σ f(n) equals ∫ f to high accuracy, and so does Σ_s f(φ(s)) φ′(s) for a smooth increasing map φ. A
map that is the identity on the first integers and grows exponentially later therefore gives a rule for the whole sum,
with positive weights and no end corrections. Its error falls exponentially with 1/h, where e^h is the ratio of
neighbouring nodes far out.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bigtheta.numeric.transfer.arithmetic import Arithmetic, Array


class Rule(NamedTuple):
    """Σ_{n=0}^M f(n) ≈ plain · f(n), and Σ (−1)^n f(n) ≈ alternating · f(n). `rest` is M − n, without cancellation."""

    n: Array
    rest: Array
    plain: Array
    alternating: Array


def geometric_rule(M: int, digits: float, xp: Arithmetic) -> Rule:
    """A rule that gives `digits` digits for f(n) = (n + 1) x^n y^(M−n), whatever x, y ≥ 0 are."""
    depth = digits * math.log(10)
    h = xp.number(_step(2, depth))
    onset = math.ceil((math.log(depth) + 0.5) / h)
    S = 2 * onset + math.ceil(2 * math.log(max(1, M * h)) / h)
    denominator, *window = _alternating_weights(math.ceil(1.5 * digits) + 4)
    if max(2 * S, 4 * len(window)) >= M:
        n = xp.array(np.arange(M + 1))
        return Rule(n, n[::-1], xp.array(np.ones(M + 1)), xp.array((-1) ** np.arange(M + 1)))

    # φ(s) = s + (M − S) · logistic(g(s)), where g is linear but for a plunge at either end.
    s = xp.array(np.arange(S + 1))
    plunge = xp.exp(h * (onset - s))
    share = 1 / (1 + xp.exp(plunge - plunge[::-1] - h * (s - S / 2)))
    stretch = xp.number(M - S) * share
    n = s + stretch
    n[0] = s[0]
    plain = 1 + stretch * share[::-1] * h * (1 + plunge + plunge[::-1])

    # An alternating sum of a smooth function depends only on its ends.
    near = xp.array(np.arange(len(window)))
    far = xp.number(M) - near
    signed = xp.array(np.array(window, dtype=object)) / xp.number(denominator)
    return Rule(
        np.concatenate([n, near, far]),
        np.concatenate([n[::-1], far, near]),
        np.concatenate([plain, 0 * near, 0 * near]),
        np.concatenate([0 * n, signed, (-1) ** M * signed]),
    )


def power_rule(alpha: Any, p: Any, log_reach: float, digits: float, xp: Arithmetic) -> tuple[Array, Array]:
    """log k and log weights for Σ_{k≥2} k^-(1 + αp) g(k), where g(k) is like exp(−c k^-α) and log c ≤ `log_reach`."""
    depth = digits * math.log(10)
    h = xp.number(_step(float(p), depth))
    scale = alpha / h
    onset = math.ceil(float(scale) * (math.log(depth) + 1)) + 2
    # Beyond `bend` g is nearly constant, and the nodes may thin out doubly exponentially: the tail is slow for small p.
    bend = max(log_reach - float(alpha) * math.log(scale), 0) + 4
    end = bend + math.log1p(depth / float(p)) + 1
    last = onset + math.ceil(end / h)
    log_last = max(math.log(2), log_reach / float(alpha)) + (depth + 3) / float(alpha * p)
    if log_last < math.log(last):  # a steep tail is over within the first integers
        last = math.ceil(math.exp(log_last)) + 1

    s = xp.array(np.arange(2, last + 1))
    t = h * (s - onset)
    plunge, surge = xp.exp(-t / alpha), xp.exp(t - bend)
    log_stretch = xp.log(scale) + (t + surge) / alpha - plunge
    log_s = xp.log(s)
    log_k = np.maximum(log_s, log_stretch) + xp.log1p(xp.exp(-abs(log_s - log_stretch)))
    growth = xp.exp(-log_k) + xp.exp(log_stretch - log_k) * (1 + surge + plunge) / scale  # φ′/φ
    log_weight = xp.log(growth) - alpha * p * log_k
    kept = log_k <= log_last + 1
    kept[: np.count_nonzero(kept) + 1] = True
    return log_k[kept], log_weight[kept]


def _step(p: float, depth: float) -> float:
    """A step h in log z at which the trapezoid rule gives ∫ z^(p−1) e^-z dz with relative error e^-depth.

    Shifting the path by iθ bounds that error by e^(−2πθ/h) / cos^p θ.
    """
    theta = min(1.35, math.atan(math.sqrt(2 * depth / max(p, 1))))
    return 2 * math.pi * theta / (depth + 4 - max(p, 1) * math.log(math.cos(theta)))


def _alternating_weights(K: int) -> list[int]:
    """A denominator, then K numerators of weights that sum Σ (−x)^n, 0 ≤ x ≤ 1, with error 5.8^-K.

    They come from the Chebyshev polynomial T_K(1 + 2x): each is the sum of its coefficients beyond x^n.
    """
    coefficients = [K * math.comb(K + i, 2 * i) * 4**i // (K + i) for i in range(K + 1)]
    return [sum(coefficients)] + [(-1) ** n * sum(coefficients[n + 1 :]) for n in range(K)]
