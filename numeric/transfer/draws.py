"""Finite-width draws of the tuned learning rate, the loss, and their gaps to infinite width.

The notation is that of "Fast Learning Rate Transfer for Gradient Descent in Sketched Linear Regression", Section E.3.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from scipy.special import logsumexp

from bigtheta.numeric.inputs import Number, real, show, whole
from bigtheta.numeric.transfer import gaps
from bigtheta.numeric.transfer.tail import stand_in
from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.wishart.batches import Array, checked_sampling
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import NO_BLOCKS, Blocks, Ensemble

MAX_T = 10**6
"""Rounding errors in a loss grow like T."""
MAX_STEPS = 1500
MAX_LINEAR_T = 1000
MAX_FLOATS = 4 * 10**7
"""The largest array: one draw's Lanczos vectors, or the nodes of all draws."""


@dataclass(frozen=True, eq=False)
class Draws:
    """Read-only arrays with one entry for each draw of A_n. `eta_limit` and `loss_limit` belong to infinite width."""

    n: int
    T: int
    eta_limit: float
    """η_∞,T, clipped to the bounds."""
    loss_limit: float
    """L_∞,T(η_∞,T)."""
    eta: Array
    """η_n,T, the minimiser of L_n,T within the bounds."""
    loss: Array
    """L_n,T(η_n,T)."""
    eta_shift: Array
    """η_n,T − η_∞,T."""
    loss_shift: Array
    """L_n,T(η_n,T) − L_∞,T(η_∞,T)."""
    c: Array
    """L_∞,T(η_n,T) − L_∞,T(η_∞,T), the price of tuning at width n and training at infinite width."""
    c_tilde: Array
    """L_n,T(η_∞,T) − L_n,T(η_n,T), the price of the reverse."""
    _ensemble: Ensemble = field(repr=False)
    _rule: Rule = field(repr=False)
    _limit: Rule = field(repr=False)
    _floor: float = field(repr=False)

    def __post_init__(self) -> None:
        for values in (self.eta, self.loss, self.eta_shift, self.loss_shift, self.c, self.c_tilde):
            values.setflags(write=False)

    @property
    def a(self) -> Array:
        """The loss gap, |loss_shift|."""
        return np.abs(self.loss_shift)

    @property
    def b(self) -> Array:
        """The hyperparameter gap, |eta_shift|."""
        return np.abs(self.eta_shift)

    def loss_at(self, eta: Number | Array) -> Array:
        """L_n,T(η), at one η for all draws or at an array with one for each."""
        if not isinstance(eta, np.ndarray):
            return self._floor + gaps.loss(self._rule, _rate("eta", eta), self.T)
        if eta.shape != self.eta.shape:
            raise ValueError(f"eta has shape {eta.shape}: must be one number, or one for each of {len(self.eta)} draws")
        return self._floor + gaps.loss(self._rule, np.array([_rate("eta", each) for each in eta]), self.T)

    def gap_at(self, eta: Number) -> Array:
        """L_n,T(η) − L_∞,T(η)."""
        rate = _rate("eta", eta)
        return _defined(gaps.gap(self._rule, self._limit, rate, self.T, limit_eta=rate), "eta", eta)

    def derivative_gap_at(self, eta: Number, order: Number) -> Array:
        """The first or second derivative of L_n,T − L_∞,T at η; the score of Lemmas 9 and 13 is F = −L′/T."""
        rate, order = _rate("eta", eta), whole("order", order, at_least=1, at_most=2)
        finite, infinite = (gaps.loss(rule, rate, self.T, order=order) for rule in (self._rule, self._limit))
        with np.errstate(invalid="ignore"):
            return _defined(finite - infinite, "eta", eta)

    def linear_term(self, eta: Number | None = None) -> Array:
        """V₁(η) of Section I.2 for the same draws, by default at η_∞,T. Its mean is zero.

        Each call replays the draws from their seed and asks them T − 1 more products, so it costs more than `simulate`.
        """
        rate = self.eta_limit if eta is None else _rate("eta", eta)
        whole(
            "T", self.T, at_least=1, at_most=min(MAX_LINEAR_T, MAX_FLOATS // (2 * self._ensemble.coordinates()[1].size))
        )
        return gaps.linear_term(self._ensemble, rate, self.T)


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
    eta_limit = min(max(eta_opt, low), high)
    steps = min(n, len(b) + int(blocks.multiplicities.sum()), _steps_to_converge(limit, eta_opt, T))
    _check_sizes(steps, len(b) + steps * len(blocks.eigenvalues), T, draws)

    ensemble = Ensemble(eigenvalues, b, n, steps, draws, seed, blocks)
    rule = ensemble.rules()
    free = best_rate(rule, T)
    eta = np.clip(free, low, high)
    loss, loss_limit = gaps.loss(rule, eta, T), float(gaps.loss(limit, eta_limit, T))
    if not np.isfinite(loss).all() or math.isinf(loss_limit):
        raise ValueError(f"bounds = {show(bounds)}: the least loss within them must be below 1e308")
    shift = eta - eta_limit
    # At a minimiser the slope is zero, unless a bound holds it; then it adds a term that is not negative.
    limit_slope = gaps.loss(limit, eta_limit, T, order=1) if eta_limit != eta_opt else 0
    slope = np.where(eta != free, gaps.loss(rule, eta, T, order=1), 0)
    return Draws(
        n=n,
        T=T,
        eta_limit=eta_limit,
        loss_limit=floor + loss_limit,
        eta=eta,
        loss=floor + loss,
        eta_shift=shift,
        loss_shift=gaps.gap(rule, limit, eta, T, limit_eta=eta_limit),
        c=gaps.excess(limit, eta_limit, shift, T) + np.abs(limit_slope * shift),
        c_tilde=gaps.excess(rule, eta, -shift, T) + np.abs(slope * shift),
        _ensemble=ensemble,
        _rule=rule,
        _limit=limit,
        _floor=floor,
    )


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
    smallness = max(0.0, float(logsumexp(log_weights) - logsumexp(log_weights + log_terms)))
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
        low, high = (_rate("bounds", bound) for bound in bounds)
        if 0 <= low <= high:
            return low, high
    raise ValueError(f"bounds = {show(bounds)}: must be a pair (low, high) with 0 ≤ low ≤ high")


def _rate(name: str, eta: Number) -> float:
    exact = real(name, eta)
    if abs(exact) > 10**300:
        raise ValueError(f"{name} = {show(eta)}: must be from -1e300 to 1e300")
    return float(exact)


def _defined(differences: Array, name: str, value: Number) -> Array:
    if np.isnan(differences).any():
        raise ValueError(f"{name} = {show(value)}: the losses there must be below 1e308 to have a difference")
    return differences
