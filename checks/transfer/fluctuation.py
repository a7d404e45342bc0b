"""Lemmas 29 and 30, Proposition 31, and Theorems 32 and 3: the size and the law of the finite-width loss."""

import sympy as sp

from bigtheta.checks import LOG_POWER, POWER, Claim, Identity, Law, RandomRate, Rate, Widening
from bigtheta.checks.transfer.bias import BIAS_RATES
from bigtheta.checks.transfer.cases import (
    RHO_ABOVE_ONE,
    RHO_BELOW_ONE,
    RHO_ONE,
    SIMULATED_REGIMES,
    SOURCE_CAPACITY,
    WIDE_AND_LONG,
)
from bigtheta.checks.transfer.quantities import V1, H, c_tilde, gap, kappa, model, power_law, rho, sigma_eta, truncated
from bigtheta.checks.transfer.word_quantities import MOMENTS, WHOLE_SPECTRA, chain, for_any_spectrum, on_power_law
from bigtheta.checks.transfer.word_remainders import BIAS, SPREAD_BOUND
from bigtheta.symbolic.algebra.ratio import Polynomial
from bigtheta.symbolic.transfer import words
from bigtheta.symbolic.transfer.derivatives import derivatives
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta, n

_r, _t = sp.symbols("r t", nonnegative=True, integer=True)
_M1 = 2 * T - 1
# N = −η Σ_r u_r ⊗ u_{2T−1−r} with u_r = Σ^½ D^r b, and ⟨u_r, u_t⟩ = chain(1, r + t).
_squared_norm = eta**2 * sp.Sum(chain(1, _r + _t, eta) * chain(1, 2 * _M1 - _r - _t, eta), (_r, 0, _M1), (_t, 0, _M1))


def _linear_variance(steps: int) -> Polynomial:
    return words.covariance(1, 1, steps)


lem29 = Claim(
    "transfer/lem29",
    "The linear term has variance 2‖N‖²/n",
    [
        Identity(
            for_any_spectrum("Var_V_1", _linear_variance, T),
            2 / n * _squared_norm,
            where={T: Widening([1, 2, 3], [4])},
            label="Eq. 53",
        )
    ],
    hypotheses=f"any Σ, b, η and n; {MOMENTS}",
)

GROWING = {**SIMULATED_REGIMES, T: sp.floor(n ** sp.Rational(1, 8) / 2) + 1}
"""T = 2, 6 and 16 at the three widths of a `RandomRate`."""
SPREAD = H / sp.sqrt(2 * n)
_NORMAL_TERM = Law(V1 / 2 / SPREAD, 0, 1, normal=True, where=WIDE_AND_LONG, label="Eq. 54, the fluctuation")
_BORDER = {(alpha, beta): [(2, 3)]}
_NARROW = {**SIMULATED_REGIMES, **_BORDER, model: truncated(alpha, beta, 12), (n, T): [(900, 30)]}

lem30 = Claim(
    "transfer/lem30",
    "The linear term is asymptotically normal",
    [
        _NORMAL_TERM,
        Law(V1 / 2 / SPREAD, 0, 1, normal=True, where=_NARROW, label="Eq. 54 at T² = n, for the lemma lets T be long"),
        RandomRate(V1 / 2, "Theta", H / sp.sqrt(n), n, where=GROWING | _BORDER, label="its size"),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; T = T_n is arbitrary, and N_T ≠ 0",
    rests_on=["transfer/lem29"],
)

NORM_RATES = [
    Rate(H, "Theta", T**-rho, T, where=RHO_BELOW_ONE, report={"rho": -POWER}, label="Eqs. 57 to 59, ρ < 1"),
    Rate(H, "Omega", 1 / T, T, where=RHO_ONE, report={"rho": -POWER}, label="Eqs. 57 to 59, ρ = 1, from below"),
    Rate(
        H,
        "O",
        sp.log(T) / T,
        T,
        where=RHO_ONE,
        report={"log_power (bound)": LOG_POWER},
        label="Eqs. 57 to 59, ρ = 1, from above",
    ),
    Rate(
        H,
        "Theta",
        T ** (-(rho + 1) / 2),
        T,
        where=RHO_ABOVE_ONE,
        report={"rho": -2 * POWER - 1},
        label="Eqs. 57 to 59, ρ > 1",
    ),
]

prop31 = Claim(
    "transfer/prop31",
    "H_T has three regimes, with the border at ρ = 1",
    NORM_RATES,
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem8", "transfer/lem11", "transfer/eq60", "transfer/eq61", "transfer/eq62"],
    derivations=[derivatives],
)

_REST = gap - BIAS - V1 / 2

thm32 = Claim(
    "transfer/thm32",
    "Around its mean, the loss moves with the linear term",
    [
        SPREAD_BOUND,
        RandomRate(_REST, "O", T**2 / n, n, sense="L2", where=GROWING, label="Eq. 64 as T grows"),
        Identity(
            on_power_law("Var_V_1", _linear_variance, T, at_optimum=True) / 4,
            H**2 / (2 * n),
            where={**WHOLE_SPECTRA, model: power_law, n: [1, 1000], T: [1, 2, 4]},
            label="Eq. 65",
        ),
        *NORM_RATES,
        Law(gap - BIAS, 0, SPREAD**2, normal=True, where=WIDE_AND_LONG, label="under Eq. 63 the linear term leads"),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; Eq. 51; simulations take the mean loss from Theorem 25, whose error is o(T²/n)",
    rests_on=["transfer/thm28", "transfer/lem29", "transfer/prop31"],
)

# Most of the noise in gap − V₁/2 is the price c̃ of not tuning again, whose mean Theorem 1 gives to first order.
_CONTROL = c_tilde - kappa * sigma_eta**2 / (2 * n)

thm3 = Claim(
    "transfer/thm3",
    "The finite-width loss is a 1/n bias plus a normal fluctuation",
    [
        Law(
            gap - V1 / 2 - _CONTROL,
            BIAS,
            where={**SIMULATED_REGIMES, (n, T): [(10**5, 3), (10**7, 8)]},
            label="the bias",
        ),
        RandomRate(_REST, "O", T**4 / n**2 + T**2 / n, n, sense="L2", where=GROWING, label="the rest"),
        _NORMAL_TERM,
        *BIAS_RATES,
        *NORM_RATES,
    ],
    hypotheses=f"{SOURCE_CAPACITY}; T → ∞ with T²/n → 0",
    rests_on=[f"transfer/{name}" for name in ("lem23", "prop24", "thm25", "lem27", "lem30", "prop31", "thm32")],
)
