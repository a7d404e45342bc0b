"""The gaps a, b and c at one width and horizon, simulated and predicted: the points of Figure 1 of "Fast Learning Rate
Transfer for Gradient Descent in Sketched Linear Regression"."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import gmpy2
import numpy as np
import scipy

from bigtheta.numeric.transfer.draws import Draws
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.wishart.batches import Array

Sketchable: TypeAlias = PowerLaw | Spectrum


class Limit(NamedTuple):
    """What infinite width says of one horizon: η_∞,T, L_∞,T, κ_T, σ_η, σ_L, and η² Q_T/2, the bias times n."""

    eta: float
    loss: float
    kappa: float
    sigma_eta: float
    sigma_loss: float
    bias: float

    def gaps(self, n: int) -> dict[str, float]:
        """The means of a, b and c to leading order in 1/n, from Theorem 1."""
        half_normal = math.sqrt(2 / (math.pi * n))
        c = self.kappa * self.sigma_eta**2 / (2 * n)
        return {"a": self.sigma_loss * half_normal, "b": self.sigma_eta * half_normal, "c": c}


@lru_cache(maxsize=1024)
def limit(model: Sketchable, T: int) -> Limit:
    eta = float(model.eta_opt(T))
    sums = (model.loss_opt(T), model.curvature(T), model.sigma_eta(T, digits=6), model.sigma_loss(T, digits=6))
    loss, kappa, sigma_eta, sigma_loss = map(float, sums)
    return Limit(eta, loss, kappa, sigma_eta, sigma_loss, eta**2 * float(model.bias_coefficient(T, digits=6)) / 2)


def growing_horizon(n: int, C: Fraction, gamma: Fraction, rounding: Literal["floor", "ceiling"] = "floor") -> int:
    """C n^γ rounded, and at least 1. A whole value is recognised as such: in floats, 1000^(1/3) is below 10."""
    root, exact = gmpy2.iroot(n, min(gamma.denominator, n.bit_length()))
    value = C * int(root) ** gamma.numerator if exact else float(C) * n ** float(gamma)
    return max(1, math.floor(value) if rounding == "floor" else math.ceil(value))


def chi(rho: Fraction) -> Fraction:
    """χ(ρ) of Eq. 4."""
    return 2 * rho + 3 if rho <= 1 else (3 * rho + 7) / 2


def sketches(model: Sketchable, n: int, T: int, *, draws: int, seed: int, bounds: Sequence[int] | None = None) -> Draws:
    """`model.simulate`, with draws that are independent from one (n, T) to another under one seed."""
    own = int(np.random.SeedSequence(seed, spawn_key=(T, n)).generate_state(1, np.uint64)[0])
    return model.simulate(n, T, draws, own, bounds)


def mean_and_error(values: Array) -> tuple[float, float]:
    """The mean and its standard error."""
    scale = float(np.abs(values).max()) or 1.0
    if not math.isfinite(scale):
        raise ValueError("a draw's loss is past 1e308, so there is no mean: take wider models or shorter horizons")
    scaled = values / scale
    return scale * float(scaled.mean()), scale * float(scaled.std(ddof=1)) / math.sqrt(len(values))


def median_and_interval(values: Array) -> tuple[float, float, float]:
    """The median, and two order statistics that enclose the true one with probability 95% or more, from 6 draws on."""
    ordered, size = np.sort(values), len(values)
    k = max(0, int(np.count_nonzero(scipy.special.bdtr(np.arange(size // 2), size, 0.5) <= 0.025)) - 1)
    return float(np.median(ordered)), float(ordered[k]), float(ordered[-1 - k])


def slope(x: Sequence[float], y: Sequence[float], errors: Sequence[float]) -> tuple[float, float]:
    """The least-squares slope of log y against log x, and its standard error from those of independent y.

    All points count alike, so the slope can be set beside that of a predicted curve at the same x.
    """
    centred = np.log(np.array(x, dtype=float))
    centred -= centred.mean()
    weights = centred / (centred @ centred)
    return float(weights @ np.log(y)), float(np.linalg.norm(weights * np.divide(errors, y)))
