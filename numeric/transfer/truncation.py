"""What a model, truncated or not, predicts and what its draws show: the numbers that truncation changes."""

import math
from typing import NamedTuple

import numpy as np

from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.wishart.batches import checked_sampling


class Exact(NamedTuple):
    """L_∞,T, 2 − η_∞,T, Q_T and H_T, at the model's own optimal rate."""

    loss: float
    edge_gap: float
    bias: float
    fluctuation: float


class Simulated(NamedTuple):
    """Estimates of Q_T and H_T, each with its standard error."""

    bias: float
    bias_error: float
    fluctuation: float
    fluctuation_error: float


def exact(model: PowerLaw | Spectrum, T: int) -> Exact:
    quantities = model.loss_opt, model.edge_gap, model.bias_coefficient, model.fluctuation_norm
    return Exact(*(float(quantity(T, digits=8)) for quantity in quantities))


def simulated(model: PowerLaw | Spectrum, *, n: int, T: int, draws: int, seed: int) -> Simulated:
    """At η_∞,T the gap L_n − L_∞ has mean η² Q_T / 2n and variance H_T² / 2n, up to terms in 1/n².

    Its linear term V₁/2 has mean zero and nearly all of the variance, so the mean is taken without it.
    """
    n, draws, seed = checked_sampling(n, draws, seed, least_draws=2)
    found = model.simulate(n, T, draws, seed)
    gap = found.gap_at(found.eta_limit)
    bias = (gap - found.linear_term() / 2) * (2 * n / found.eta_limit**2)
    fluctuation = math.sqrt(2 * n) * float(gap.std(ddof=1))
    # The variance of a sample variance, in units of its square, is (kurtosis − (N − 3)/(N − 1)) / N.
    kurtosis = float(np.mean(((gap - gap.mean()) / gap.std()) ** 4)) if fluctuation else 1
    error = fluctuation / 2 * math.sqrt((kurtosis - (draws - 3) / (draws - 1)) / draws)
    return Simulated(float(bias.mean()), float(bias.std(ddof=1)) / math.sqrt(draws), fluctuation, error)
