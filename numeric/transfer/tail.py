"""A finite stand-in for the infinitely many modes of a power law, as far as T steps of descent can tell.

The first K modes are kept. The rest act on a draw through two measures, and each gets a Gauss rule in λ:

- the target's, Σ b_k² δ(λ_k). Its nodes become single modes, and a node at zero takes the weight that is left.
- the count of modes, Σ δ(λ_k), less those single modes. Its nodes become blocks of equal eigenvalues on which the
  target has no weight. With p blocks, tr Σ^j is exact for j = 1 … 2p.
"""

import itertools
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import scipy

from bigtheta.numeric.transfer.arithmetic import DOUBLE
from bigtheta.numeric.transfer.rules import power_rule
from bigtheta.numeric.wishart.batches import Array
from bigtheta.numeric.wishart.lanczos import NO_BLOCKS, Blocks

TARGET_ERROR = 1e-18
"""The target's rule sets the infinite-width limit, which must be right to the last bit."""
TRACE_ERROR = 1e-6
"""The blocks set only terms of order 1/n. No feasible number of draws resolves this share of them."""
LEAST_HEAD = 32
MAX_DECAY = 4
"""Over the tail, (1 − ηλ)^2T falls by at most e^-MAX_DECAY when η = 2."""


class StandIn(NamedTuple):
    """Single modes with their λ_k and b_k², and the blocks."""

    eigenvalues: Array
    weights: Array
    blocks: Blocks


def stand_in(alpha: Fraction, beta: Fraction, T: int, *, steps: int, fineness: int = 1) -> StandIn:
    """The modes and blocks for horizon T. The head grows until every block has room for `steps` Lanczos steps.

    `fineness` multiplies the number of nodes in both rules, and the least length of the head.
    """
    a, b = float(alpha), float(beta)
    K = fineness * max(LEAST_HEAD, math.ceil((4 * T / MAX_DECAY) ** (1 / a)))
    while True:
        first = (K + 1.0) ** -a  # The tail's eigenvalues are x · first, with 0 < x ≤ 1.
        decay = 4 * T * first
        x, mass = _tail(alpha, beta, K)
        nodes, moments = gauss_rule(x, x * mass, fineness * rule_size(decay, TARGET_ERROR))
        blocks = _blocks(alpha, K, nodes, decay, fineness)
        if blocks is not None and (blocks.multiplicities >= steps).all():
            break
        K += K // 8
    k, weights = np.arange(1.0, K + 1), moments / nodes
    unlearned = max(0.0, mass.sum() - weights.sum())
    return StandIn(
        np.concatenate([k**-a, first * nodes, [0]]),
        np.concatenate([k**-b, (K + 1.0) ** -b * np.append(weights, unlearned)]),
        blocks._replace(eigenvalues=first * blocks.eigenvalues),
    )


def _blocks(alpha: Fraction, K: int, singles: Array, decay: float, fineness: int) -> Blocks | None:
    """Blocks, in units of λ_{K+1}, for the modes beyond K less the `singles`. None if too few modes are left."""
    x, trace = _tail(alpha, alpha, K)
    if decay * trace.sum() < TRACE_ERROR ** (2 * fineness):
        return NO_BLOCKS
    size = fineness * max(2, rule_size(decay, TRACE_ERROR))
    try:
        nodes, traces = gauss_rule(np.append(x, singles), np.append(trace, -singles), size)
    except ArithmeticError:
        return None
    if nodes[0] < -1e-14 or nodes[-1] > 1:
        return None
    nodes = np.maximum(nodes, 1e-16)  # As α → 1 the lowest node sinks below rounding, and only its trace matters.
    return Blocks(nodes, traces / nodes)


def _tail(alpha: Fraction, u: Fraction, K: int) -> tuple[Array, Array]:
    """Some hundreds of points x and masses that stand for x_k = (k/(K+1))^-α and (k/(K+1))^-u over k > K."""
    a, log_first = float(alpha), math.log(K + 1)
    log_j, log_weight = power_rule(a, float((u - 1) / alpha), a * (log_first + 2), 17, DOUBLE)
    log_ratio = np.log1p((K - 1) * np.exp(-log_j))  # The rule sums j^-u g(j) over j ≥ 2, and k = j + K − 1.
    return np.exp(-a * (log_j + log_ratio - log_first)), np.exp(log_weight - float(u) * (log_ratio - log_first))


def rule_size(decay: float, error: float) -> int:
    """How many Gauss nodes integrate e^(−decay · x) over 0 ≤ x ≤ 1 within `error` of the total mass."""
    return next(m for m in itertools.count(1) if 2 * (decay / 4) ** (2 * m) <= error * math.factorial(2 * m))


def gauss_rule(x: Array, mass: Array, size: int) -> tuple[Array, Array]:
    """The nodes and weights of the Gauss rule for masses at x, by Stieltjes's recurrence. A few may be negative."""
    diagonal, norms = np.empty((2, size))
    previous, current = np.zeros_like(x), np.ones_like(x)
    for j in range(size):
        square = mass @ current**2
        if not square > 0:
            raise ArithmeticError(f"these masses have no Gauss rule with {size} nodes")
        norms[j] = math.sqrt(square)
        current = current / norms[j]
        diagonal[j] = mass @ (x * current**2)
        previous, current = current, (x - diagonal[j]) * current - norms[j] * previous
    nodes, vectors = scipy.linalg.eigh_tridiagonal(diagonal, norms[1:])
    return np.asarray(nodes, dtype=float), (norms[0] * vectors[0]) ** 2
