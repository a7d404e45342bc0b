"""The learning rate that minimises the loss of each draw."""

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.wishart.batches import Array, batches
from bigtheta.numeric.wishart.gauss import Rule


def best_rate(rule: Rule, T: int) -> Array:
    """The minimiser over η ≥ 0 of ½ Σ_i w_i (1 − η μ_i)^2T, for each draw of a rule with nodes μ and weights w.

    With m = 2T − 1, it is the root of the score Σ_i w_i μ_i (1 − η μ_i)^m, which is flat near its root and may
    underflow or overflow. But the score is Σ_i y_i^m for y_i = (w_i μ_i)^(1/m) (1 − η μ_i), so it vanishes where the
    positive and the negative part of y have the same m-norm. The difference of those norms is nearly linear in η.
    """
    eta = np.empty(len(rule.nodes))
    for batch in batches(*rule.nodes.shape):
        eta[batch] = _root(rule.nodes[batch], rule.amplitudes[batch], 2 * T - 1)
    return eta


def _root(nodes: Array, amplitudes: Array, m: int) -> Array:
    from scipy.optimize.elementwise import find_root  # scipy loads its other parts on first use, but not this one

    top = nodes.max(axis=1)
    mu = nodes / top[:, None]
    with np.errstate(divide="ignore", over="ignore"):
        logs = 2 * np.log(amplitudes / amplitudes.max(axis=1, keepdims=True)) + np.log(mu)
        size = np.exp((logs - logs.max(axis=1, keepdims=True)) / m)
        # Past this η, one negative entry of y outweighs all that the positive part can be.
        beyond = 2 * ((1 + _norm(size, m)[:, None] / size) / mu).min(axis=1)

    def imbalance(eta: Array, draw: NDArray[np.intp]) -> Array:
        y = size[draw] * (1 - eta[:, None] * mu[draw])
        return _norm(np.maximum(y, 0), m) - _norm(np.maximum(-y, 0), m)

    found = find_root(imbalance, (0.5, beyond), args=(np.arange(len(mu)),), tolerances={"xrtol": 2.0**-51})
    if not np.all(found.success):
        raise ArithmeticError("the search for the best learning rate did not converge")
    return np.asarray(found.x / top)


def _norm(y: Array, m: int) -> Array:
    """The m-norm of each row of y ≥ 0. Entries too small to count are raised to a floor, which spares `pow` zeros."""
    largest = y.max(axis=1)
    ratios = np.maximum(y / np.where(largest > 0, largest, 1)[:, None], 1e-30 ** (1 / m))
    return np.asarray(largest * (ratios**m).sum(axis=1) ** (1 / m))
