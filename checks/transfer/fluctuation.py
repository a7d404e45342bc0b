"""Proposition 31 and Theorem 3: the size and the law of the finite-width loss."""

import sympy as sp

from bigtheta.checks import LOG_POWER, POWER, Claim, Law, RandomRate, Rate
from bigtheta.checks.transfer.bias import BIAS_RATES
from bigtheta.checks.transfer.cases import (
    RHO_ABOVE_ONE,
    RHO_BELOW_ONE,
    RHO_ONE,
    SIMULATED_REGIMES,
    SOURCE_CAPACITY,
    WIDE_AND_LONG,
)
from bigtheta.checks.transfer.quantities import V1, H, Q, eta_opt, gap, rho
from bigtheta.symbolic.transfer.derivatives import derivatives
from bigtheta.symbolic.transfer.symbols import T, n

NORM_RATES = [
    Rate(H, "Theta", T**-rho, T, where=RHO_BELOW_ONE, report={"rho": -POWER}, label="ρ < 1"),
    Rate(H, "Omega", 1 / T, T, where=RHO_ONE, report={"rho": -POWER}, label="ρ = 1, from below"),
    Rate(H, "O", sp.log(T) / T, T, where=RHO_ONE, report={"log_power (bound)": LOG_POWER}, label="ρ = 1, from above"),
    Rate(H, "Theta", T ** (-(rho + 1) / 2), T, where=RHO_ABOVE_ONE, report={"rho": -2 * POWER - 1}, label="ρ > 1"),
]

prop31 = Claim(
    "transfer/prop31",
    "H_T has three regimes, with the border at ρ = 1",
    NORM_RATES,
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem8", "transfer/lem11"],
    derivations=[derivatives],
)

BIAS = eta_opt**2 / (2 * n) * Q
GROWING = {**SIMULATED_REGIMES, T: sp.floor(n ** sp.Rational(1, 8) / 2) + 1}
"""T = 2, 6 and 16 at the three widths of a `RandomRate`."""

thm3 = Claim(
    "transfer/thm3",
    "The finite-width loss is a 1/n bias plus a normal fluctuation",
    [
        Law(gap - V1 / 2, BIAS, where={**SIMULATED_REGIMES, (n, T): [(10**5, 3), (10**7, 8)]}, label="the bias"),
        RandomRate(gap - BIAS - V1 / 2, "O", T**4 / n**2 + T**2 / n, n, sense="L2", where=GROWING, label="the rest"),
        Law(V1 / 2 / (H / sp.sqrt(2 * n)), 0, 1, normal=True, where=WIDE_AND_LONG, label="the fluctuation"),
        *BIAS_RATES,
        *NORM_RATES,
    ],
    hypotheses=f"{SOURCE_CAPACITY}; T → ∞ with T²/n → 0",
    rests_on=["transfer/lem19", "transfer/prop24", "transfer/prop31"],
)
