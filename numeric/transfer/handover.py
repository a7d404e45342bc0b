"""The loss at a learning rate that was tuned on another model, or tuned inexactly (Appendix L of "Fast Learning Rate
Transfer for Gradient Descent in Sketched Linear Regression")."""

import numpy as np

from bigtheta.numeric.inputs import Number, horizon, real, whole
from bigtheta.numeric.precision import Mpf, checked_digits, context, exported
from bigtheta.numeric.transfer import gaps
from bigtheta.numeric.transfer.model import Model
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.wishart.batches import Array, checked_sampling
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import Ensemble

MAX_T = 1000


def price_of_drift(model: Model, T_n: Number, T_M: Number, *, digits: Number = 15) -> Mpf:
    """L_∞,T_M(η_∞,T_n) − L_∞,T_M(η_∞,T_M): what the best rate for one horizon loses at another.

    For neighbouring horizons of a power law this is about T^−3 of either loss, so that many more digits are carried.
    """
    digits = checked_digits(digits)
    carried = digits + 3 * len(str(horizon(T_M))) + 10
    moved = model.loss(model.eta_opt(T_n, digits=carried), T_M, digits=carried)
    return exported(context(digits).fsub(moved, model.loss_opt(T_M, digits=carried)))


def price_of_missing(spectrum: Spectrum, n: Number, T: Number, miss: Number, *, draws: Number, seed: Number) -> Array:
    """L_n,T(η_n,T + miss) − L_n,T(η_n,T) for each sketch."""
    T = whole("T", T, at_least=1, at_most=MAX_T)
    rule = _sketches(spectrum, n, T, draws, seed)
    return gaps.excess(rule, best_rate(rule, T), np.full(len(rule.nodes), float(real("miss", miss))), T)


def transferred_gap(
    spectrum: Spectrum, n: Number, T_n: Number, M: Number, T_M: Number, shift: Number, *, draws: Number, seed: Number
) -> Array:
    """L_M,T_M(η_n,T_n + shift) − L_∞,T_M(η_∞,T_M), for independent sketches of widths n and M."""
    n, draws, seed = checked_sampling(n, draws, seed)
    T_n, T_M = whole("T_n", T_n, at_least=1, at_most=MAX_T), whole("T_M", T_M, at_least=1, at_most=MAX_T)
    rates = best_rate(_sketches(spectrum, n, T_n, draws, 2 * seed), T_n) + float(real("shift", shift))
    return gaps.loss(_sketches(spectrum, M, T_M, draws, 2 * seed + 1), rates, T_M) - float(spectrum.loss_opt(T_M))


def _sketches(spectrum: Spectrum, n: Number, T: int, draws: Number, seed: Number) -> Rule:
    """Gauss rules that give each sketch's loss at horizon T exactly, whatever η is."""
    n, draws, seed = checked_sampling(n, draws, seed)
    if not (spectrum.eigenvalues.all() and spectrum.weights.any()):
        raise ValueError("spectrum: every eigenvalue, and at least one weight, must be positive")
    steps = min(n, len(spectrum.eigenvalues), T)
    return Ensemble(spectrum.eigenvalues, np.sqrt(spectrum.weights), n, steps, draws, seed).rules()
