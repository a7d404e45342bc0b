"""Finite-width draws of the tuned learning rate, the loss, and their gaps to infinite width.

The notation is that of "Fast Learning Rate Transfer for Gradient Descent in Sketched Linear Regression", Section E.3.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bigtheta.numeric.inputs import Number, real, show, whole
from bigtheta.numeric.transfer import gaps
from bigtheta.numeric.transfer.arithmetic import frozen
from bigtheta.numeric.wishart.batches import Array
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import Ensemble

MAX_RATE = 10**300
MAX_LINEAR_T = 1000
MAX_FLOATS = 4 * 10**7
"""The largest array: one draw's Lanczos vectors, or the nodes of all draws."""


@dataclass(frozen=True, eq=False, repr=False)
class Draws:
    """Read-only arrays with one entry for each draw of A_n. `eta_limit` and `loss_limit` belong to infinite width."""

    _ensemble: Ensemble
    _rule: Rule
    _limit: Rule
    _floor: float
    """The loss in the kernel of Σ, which the rules leave out."""
    T: int
    _free: Array
    _free_limit: float
    """This and `_free` are the minimisers over η ≥ 0."""
    _bounds: tuple[float, float]

    def __repr__(self) -> str:
        return f"Draws(n={self.n}, T={self.T}, draws={len(self.eta)})"

    @property
    def n(self) -> int:
        """The width."""
        return self._ensemble.n

    @property
    def eta_limit(self) -> float:
        """η_∞,T, clipped to the bounds."""
        return float(np.clip(self._free_limit, *self._bounds))

    @cached_property
    def loss_limit(self) -> float:
        """L_∞,T(η_∞,T)."""
        return self._floor + float(gaps.loss(self._limit, self.eta_limit, self.T))

    @cached_property
    def eta(self) -> Array:
        """η_n,T, the minimiser of L_n,T within the bounds."""
        return frozen(np.clip(self._free, *self._bounds))

    @cached_property
    def loss(self) -> Array:
        """L_n,T(η_n,T)."""
        return frozen(self._floor + gaps.loss(self._rule, self.eta, self.T))

    @cached_property
    def eta_shift(self) -> Array:
        """η_n,T − η_∞,T."""
        return frozen(self.eta - self.eta_limit)

    @cached_property
    def loss_shift(self) -> Array:
        """L_n,T(η_n,T) − L_∞,T(η_∞,T)."""
        return frozen(gaps.gap(self._rule, self._limit, self.eta, self.T, limit_eta=self.eta_limit))

    @cached_property
    def c(self) -> Array:
        """L_∞,T(η_n,T) − L_∞,T(η_∞,T), the price of tuning at width n and training at infinite width."""
        return self._price(self._limit, self.eta_limit, self._free_limit, self.eta_shift)

    @cached_property
    def c_tilde(self) -> Array:
        """L_n,T(η_∞,T) − L_n,T(η_n,T), the price of the reverse."""
        return self._price(self._rule, self.eta, self._free, -self.eta_shift)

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
            return self._floor + gaps.loss(self._rule, checked_rate("eta", eta), self.T)
        if eta.shape != self.eta.shape:
            raise ValueError(f"eta has shape {eta.shape}: must be one number, or one for each of {len(self.eta)} draws")
        if eta.dtype != float or not (abs(eta) < MAX_RATE).all():
            eta = np.array([checked_rate("eta", each) for each in eta])
        return self._floor + gaps.loss(self._rule, eta, self.T)

    def gap_at(self, eta: Number) -> Array:
        """L_n,T(η) − L_∞,T(η)."""
        rate = checked_rate("eta", eta)
        return _defined(gaps.gap(self._rule, self._limit, rate, self.T, limit_eta=rate), "eta", eta)

    def derivative_gap_at(self, eta: Number, order: Number) -> Array:
        """The first or second derivative of L_n,T − L_∞,T at η; the score of Lemmas 9 and 13 is F = −L′/T."""
        rate, order = checked_rate("eta", eta), whole("order", order, at_least=1, at_most=2)
        finite, infinite = (gaps.loss(rule, rate, self.T, order=order) for rule in (self._rule, self._limit))
        with np.errstate(invalid="ignore"):
            return _defined(finite - infinite, "eta", eta)

    def linear_term(self, eta: Number | None = None) -> Array:
        """V₁(η) of Section I.2 for the same draws, by default at η_∞,T. Its mean is zero.

        Each call replays the draws from their seed and asks them T − 1 more products, so it costs more than `simulate`.
        """
        rate = self.eta_limit if eta is None else checked_rate("eta", eta)
        d = self._ensemble.coordinates()[1].size
        whole("T", self.T, at_least=1, at_most=min(MAX_LINEAR_T, MAX_FLOATS // (2 * d)))
        return gaps.linear_term(self._ensemble, rate, self.T)

    def _price(self, rule: Rule, eta: float | Array, free: float | Array, shift: Array) -> Array:
        """L(η + shift) − L(η). The slope at η is zero, unless a bound holds it; then it adds a non-negative term."""
        slope = np.where(eta != free, gaps.loss(rule, eta, self.T, order=1), 0)
        return frozen(gaps.excess(rule, eta, shift, self.T) + np.abs(slope * shift))


def checked_rate(name: str, eta: Number) -> float:
    """A learning rate of either sign, as a float."""
    exact = real(name, eta)
    if abs(exact) > MAX_RATE:
        raise ValueError(f"{name} = {show(eta)}: must be from -1e300 to 1e300")
    return float(exact)


def _defined(differences: Array, name: str, value: Number) -> Array:
    if np.isnan(differences).any():
        raise ValueError(f"{name} = {show(value)}: the losses there must be below 1e308 to have a difference")
    return differences
