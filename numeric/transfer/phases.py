"""The exponents in T of the bias coefficient Q_T and the fluctuation norm H_T, measured and as in Theorem 3."""

import math
from fractions import Fraction
from typing import Literal

from bigtheta.numeric.precision import context
from bigtheta.numeric.transfer.power_law import PowerLaw


def predicted_exponent(model: PowerLaw, of: Literal["Q", "H"]) -> Fraction:
    """Q_T changes phase at β = 2α, where 1 − ρ = −s, and H_T at β = α + 1, where ρ = 1."""
    return max(1 - model.rho, -model.s) if of == "Q" else max(-model.rho, -(model.rho + 1) / 2)


def fitted_exponent(model: PowerLaw, of: Literal["Q", "H"], T: int) -> tuple[float, float]:
    """The log-log slope between T^¾ and T, and how far it has drifted from that between T^½ and T^¾.

    The drift shows a slow approach to the limit. It understates the effect of a logarithm, which H_T has at ρ = 1.
    """
    size = model.bias_coefficient if of == "Q" else model.fluctuation_norm
    first = math.isqrt(T)
    horizons = first, math.isqrt(first * T), T
    logs = [float(context(15).log(size(t, digits=6))) for t in horizons]
    early, late = ((logs[i + 1] - logs[i]) / math.log(horizons[i + 1] / horizons[i]) for i in range(2))
    return late, abs(late - early)
