"""Figure 1: what its caption and Appendix A.2 assert. The paper does not state its truncation; there is none here."""

import sympy as sp

from bigtheta.checks import Claim, Inequality, Law, RandomRate, Rate
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.cases import EACH_REGIME, power_laws
from bigtheta.checks.transfer.fluctuation import SPREAD
from bigtheta.checks.transfer.growing_horizon import chi
from bigtheta.checks.transfer.quantities import (
    ALL_RATES,
    EDGE_RATES,
    L_opt,
    a_n,
    b_n,
    c_n,
    drawn,
    edge_gap,
    eta_shift,
    kappa,
    loss_shift,
    model,
    rho,
    sigma_eta,
    tuned_over,
)
from bigtheta.symbolic.transfer.symbols import T, n

tuned_loss = drawn("tuned_loss", lambda draws: draws.loss)
"""L_n,T(η_n,T)."""

_GAMMA = sp.Rational(15, 100)
_FLOOR, _CEILING = sp.floor(2 * n**_GAMMA), sp.ceiling(2 * n**_GAMMA)
_MODEL = power_laws([(2, "1.25")], [])
_FIXED: Where = {**_MODEL, T: 10, tuned_over: ALL_RATES}
_GROWING: Where = {**_MODEL, T: _FLOOR, tuned_over: EDGE_RATES}
_EITHER_ROUNDING: Where = {**_MODEL, T: [_FLOOR, _CEILING]}
_FAR = 1e99
"""At 1e100, n^0.15 is whole, and no finite precision can round it."""
_SETTING = "α = 2 and β = 1.25, with no truncation. The paper states neither its truncation nor its widths"

fig1a = Claim(
    "transfer/fig1a",
    "At T = 10, a and b fall like n^(−1/2), and c like 1/n",
    [
        RandomRate(a_n, "Theta", 1 / sp.sqrt(n), n, where=_FIXED),
        RandomRate(b_n, "Theta", 1 / sp.sqrt(n), n, where=_FIXED),
        RandomRate(c_n, "Theta", 1 / n, n, where=_FIXED),
    ],
    hypotheses=f"{_SETTING}. The rates are tested on typical draws, where the figure shows means",
    rests_on=["transfer/thm1.rates"],
)

_DRAWN: Where = {**_GROWING, n: [10**6, 10**8]}
_price = kappa * sigma_eta**2 / n

fig1b = Claim(
    "transfer/fig1b",
    "Along T = 2n^0.15 transfer stays fast, and the exponent of c changes",
    [
        Rate(
            T**chi / sp.sqrt(n),
            "o",
            1,
            n,
            where=_EITHER_ROUNDING,
            upto=_FAR,
            report={},
            label="the horizon meets Eq. 4",
        ),
        Law(loss_shift / SPREAD, 0, 1, where=_DRAWN, label="a is of size H_T/√n"),
        Law(eta_shift * sp.sqrt(n) / sigma_eta, 0, 1, where=_DRAWN, label="b is of size σ_η/√n"),
        Law(c_n / eta_shift**2, kappa / 2, where=_DRAWN, label="c is κ_T b²/2"),
        Rate(
            _price,
            "Theta",
            n ** (_GAMMA * (1 - rho) - 1),
            n,
            where=_EITHER_ROUNDING,
            upto=_FAR,
            label="c's exponent is not −1",
        ),
        Rate(_price / SPREAD, "o", 1, n, where=_EITHER_ROUNDING, upto=_FAR, report={}, label="c = o(a)"),
    ],
    hypotheses=f"{_SETTING}. The caption rounds T down and Appendix A.1 up: the rates are tested for both, and the "
    "sizes simulated for the first. Eq. 4 is met only in the limit, as T^χ/√n stays above 1 until n ≈ 1e78. The paper "
    "does not give the altered exponent, −0.86875",
    rests_on=["transfer/thm4"],
    slow=True,
)

fig1c = Claim(
    "transfer/fig1c",
    "The tuned loss levels off at fixed T, and falls like a power of n as T grows",
    [
        RandomRate(tuned_loss, "Theta", 1, n, where=_FIXED, label="fixed horizon"),
        Law(tuned_loss, L_opt, where={**_FIXED, n: [10**4, 10**8]}, label="it stays at the loss of infinite width"),
        Law(tuned_loss, L_opt, where={**_GROWING, n: [10**4, 10**6, 10**8]}, label="it follows that loss as T grows"),
        Rate(
            L_opt, "Theta", n ** (-_GAMMA * rho), n, where=_EITHER_ROUNDING, upto=_FAR, label="which falls like a power"
        ),
    ],
    hypotheses=f"{_SETTING}. The power, −0.01875, is too small for a simulated slope to tell from 0, so it is taken "
    "from the infinite sum",
    rests_on=["transfer/cor12", "transfer/thm4"],
)

_PLOTTED: Where = {**EACH_REGIME, T: [1, 10, 100, 10**4, 10**6]}

fig1d = Claim(
    "transfer/fig1d",
    "The best rate at infinite width rises to the stability edge from below",
    [
        Inequality(edge_gap, ">", 0, where=_PLOTTED, label="from below"),
        Inequality(edge_gap(model, 2 * T), "<", edge_gap, where=_PLOTTED, label="it rises"),
        Rate(edge_gap, "~", (rho + 1) * sp.log(T) / (2 * T), T, where=EACH_REGIME, report={}, label="as in Eq. 3"),
    ],
    hypotheses="The paper does not list its pairs (α, β); these have ρ below, at and above 1, with no truncation",
    rests_on=["transfer/lem11"],
)
