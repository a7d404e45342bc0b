"""Draw sketches of a spectrum or of a power law, and tune the learning rate of each."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import scipy

from bigtheta.numeric.inputs import Number, show, whole
from bigtheta.numeric.transfer.draws import MAX_FLOATS, Draws, checked_rate
from bigtheta.numeric.transfer.tail import stand_in
from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.wishart.batches import Array, checked_sampling
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import NO_BLOCKS, Blocks, Ensemble

MAX_T = 10**6
"""Rounding errors in a loss grow like T."""
MAX_STEPS = 1500


def simulate(
    eigenvalues: Array,
    weights: Array,
    *,
    eta_opt: float,
    n: Number,
    T: Number,
    draws: Number,
    seed: Number,
    bounds: Sequence[Number] | None = None,
    blocks: Blocks = NO_BLOCKS,
) -> Draws:
    """Draw sketches of width n for the spectrum λ_k, b_k², and tune η on each: over η ≥ 0, or within `bounds`.

    `eta_opt` is the spectrum's own minimiser over η ≥ 0, to the precision of a float.
    """
    n, draws, seed = checked_sampling(n, draws, seed)
    T = whole("T", T, at_least=1, at_most=MAX_T)
    low, high = _checked_bounds(bounds)
    # The kernel of Σ is in the kernel of every A_n: it adds a constant to all losses and nothing to their gaps.
    moving = eigenvalues > 0
    floor = float((weights[~moving] / 2).sum())
    eigenvalues, b = eigenvalues[moving], np.sqrt(weights[moving])
    limit = Rule(eigenvalues[b > 0], b[b > 0])
    _check_scales(eigenvalues, limit)
    steps = min(n, len(b) + int(blocks.multiplicities.sum()), _steps_to_converge(limit, eta_opt, T))
    _check_sizes(steps, len(b) + steps * len(blocks.eigenvalues), T, draws)

    ensemble = Ensemble(eigenvalues, b, n, steps, draws, seed, blocks)
    rule = ensemble.rules()
    found = Draws(ensemble, rule, limit, floor, T, best_rate(rule, T), eta_opt, (low, high))
    if not np.isfinite(found.loss).all() or math.isinf(found.loss_limit):
        raise ValueError(f"bounds = {show(bounds)}: the least loss within them must be below 1e308")
    return found


def simulate_power_law(
    alpha: Fraction,
    beta: Fraction,
    *,
    eta_opt: float,
    n: Number,
    T: Number,
    draws: Number,
    seed: Number,
    bounds: Sequence[Number] | None = None,
    fineness: int = 1,
) -> Draws:
    """`simulate` for λ_k = k^-α and b_k² = k^-β over all k. A `fineness` of 2 doubles the nodes of `stand_in`."""
    n, draws, seed = checked_sampling(n, draws, seed)
    T = whole("T", T, at_least=1, at_most=MAX_T)
    # The blocks need room for the steps, whose number depends on the limit: a first stand-in gives that.
    eigenvalues, weights, _ = stand_in(alpha, beta, T, steps=1)
    steps = min(n, _steps_to_converge(Rule(eigenvalues, np.sqrt(weights)), eta_opt, T) + 1)
    eigenvalues, weights, blocks = stand_in(alpha, beta, T, steps=steps, fineness=fineness)
    return simulate(
        eigenvalues, weights, eta_opt=eta_opt, n=n, T=T, draws=draws, seed=seed, bounds=bounds, blocks=blocks
    )


def _steps_to_converge(limit: Rule, eta: float, T: int) -> int:
    """T steps are exact for every η, and about 10 √T are as good.

    On [−1, 1], r^2T lies within 2 exp(−k²/T) of a polynomial of degree 2k, which k steps integrate exactly. We ask
    for 1e-30 of the limit's Σ w μ² r^2T (with weights that sum to 1 and nodes up to 1), which is smaller than the loss
    and than the terms of its two derivatives. When the loss falls exponentially in T, that takes all T steps.
    """
    with np.errstate(divide="ignore", over="ignore"):
        log_weights = 2 * np.log(limit.amplitudes)
        log_terms = 2 * np.log(limit.nodes / limit.nodes.max()) + 2 * T * np.log(np.abs(1 - eta * limit.nodes))
    smallness = max(0.0, float(scipy.special.logsumexp(log_weights) - scipy.special.logsumexp(log_weights + log_terms)))
    return math.ceil(min(T, math.sqrt(T * (smallness + 30 * math.log(10)))))


def _check_scales(eigenvalues: Array, limit: Rule) -> None:
    """Refuse a spectrum whose Lanczos vectors or nodes would leave the range of float64."""
    if not len(limit.nodes):
        raise ValueError("weights: at least one positive eigenvalue must have a positive weight")
    top = eigenvalues.max()
    if not 1e-290 <= top <= 1e290:
        raise ValueError(f"largest eigenvalue = {top:g}: must be from 1e-290 to 1e290 to simulate")
    share = (limit.nodes / top * (limit.amplitudes / limit.amplitudes.max()) ** 2).max()
    if share < 1e-100:
        raise ValueError(f"max λ_k b_k² / (max λ_k · max b_k²) = {share:g}: must be at least 1e-100 to simulate")


def _check_sizes(steps: int, d: int, T: int, draws: int) -> None:
    most = min(MAX_STEPS, MAX_FLOATS // d)
    if steps > most:
        raise ValueError(f"T = {show(T)}: needs {steps} Lanczos steps, and {d} modes allow at most {most}")
    whole("draws", draws, at_least=1, at_most=MAX_FLOATS // (steps + 1))


def _checked_bounds(bounds: Sequence[Number] | None) -> tuple[float, float]:
    if bounds is None:
        return 0.0, math.inf
    if isinstance(bounds, tuple | list | np.ndarray) and np.shape(np.array(bounds, dtype=object)) == (2,):
        low, high = (checked_rate("bounds", bound) for bound in bounds)
        if 0 <= low <= high:
            return low, high
    raise ValueError(f"bounds = {show(bounds)}: must be a pair (low, high) with 0 ≤ low ≤ high")
