"""Lemmas 13 and 14, and Propositions 15 and 16: the tuned rate stays near η_∞,T while the horizon grows.

A simulation reaches only short horizons, so the propositions are also followed to T = 1e100 through σ_η and κ_T.
"""

import numpy as np
import sympy as sp

from bigtheta.checks import Claim, Law, RandomRate, Rate, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.cases import EACH_REGIME, SIMULATED_REGIMES, SOURCE_CAPACITY, WIDE_AND_LONG, cut
from bigtheta.checks.transfer.quantities import (
    EDGE_RATES,
    L_derivative,
    c_n,
    c_tilde,
    drawn,
    edge_gap,
    eta_shift,
    kappa,
    model,
    order,
    rho,
    sigma_eta,
    tuned_over,
)
from bigtheta.numeric.transfer.draws import Draws
from bigtheta.numeric.wishart.batches import Array
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import T, n


def _largest_gap(draws: Draws, order: int) -> Array:
    rates = 2 - np.append(0, np.geomspace(1 / (4 * draws.T), 1, 12))
    return np.asarray(np.max([np.abs(draws.derivative_gap_at(rate, order)) for rate in rates], axis=0) / draws.T)


_sup = drawn("largest_score_gap", _largest_gap, order)
"""The supremum over [1, 2] of |F_n,T − F_T| (order 1) or |F′_n,T − F′_T| (order 2)."""
_LONG: Where = {
    model: Widening([cut(2, "1.25", 8), cut("1.5", 4, 8)], [cut(2, 3, 16)]),
    tuned_over: EDGE_RATES,
    T: sp.floor(n ** sp.Rational(1, 6)),
}
"""Few modes will do: the suprema are set by the top mode, at η = 2."""
_WIDTHS = (10**6, 10**9, 10**12)

lem13 = Claim(
    "transfer/lem13",
    "The score moves by T/√n, and its slope by T²/√n",
    [
        RandomRate(_sup.subs(order, k), "O", T**k / sp.sqrt(n), n, where=_LONG, sizes=_WIDTHS, label=label)
        for k, label in ((1, "F"), (2, "F′"))
    ],
    hypotheses=f"{SOURCE_CAPACITY}; T/√n → 0. The supremum is over 13 rates that crowd towards 2, ends included",
    rests_on=["transfer/lem7", "transfer/eq18"],
)

offset = sp.Symbol("offset", real=True)
"""η − η_∞,T."""


def _score(derivative: int, at: Expr) -> Expr:
    """F_T, or its derivative, at η_∞,T + `at`."""
    return -L_derivative(model, 2 - edge_gap + at, T, derivative + 1) / T


_POWER_RADIUS = T ** sp.Rational(-3, 2)
_NEAR: Where = {**EACH_REGIME, offset: [sign * r for r in (_POWER_RADIUS, 1 / (T * sp.log(T))) for sign in (1, -1)]}

lem14 = Claim(
    "transfer/lem14",
    "Within o(1/T) of the optimum, F′ stays of size −T^−ρ",
    [
        Rate(_score(1, offset) + kappa / T, "o", T**-rho, T, where=_NEAR, report={}, label="Eq. 19"),
        Rate(_score(1, offset), "Theta", -(T**-rho), T, where=_NEAR, report={}, label="Eq. 20"),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; r_T = o(1/T). F′ is minus a sum of even powers, and monotone this near the optimum "
    "once T is large, so the offsets ±r_T give the extremes",
    rests_on=["transfer/lem8", "transfer/lem11"],
)

_SLOW: Where = {**SIMULATED_REGIMES, T: sp.floor(n ** (1 / (2 * rho + 8))) + 1}
_CONDITION = f"{SOURCE_CAPACITY}; T^(ρ+2)/√n → 0 (Eq. 21), and η is tuned over [1, 2]"
_ENDS: Where = {**EACH_REGIME, offset: [-_POWER_RADIUS, _POWER_RADIUS]}
"""±T^(ρ+1)/√n at n = T^(2ρ+5)."""

prop15 = Claim(
    "transfer/prop15",
    "The tuned rate is interior, and off by O(T^(ρ+1)/√n)",
    [
        RandomRate(eta_shift, "O", T ** (rho + 1) / sp.sqrt(n), n, where=_SLOW, label="Eqs. 22 and 27"),
        RandomRate(eta_shift, "o", edge_gap, n, where=_SLOW, label="it is interior"),
        Rate(sigma_eta, "O", T ** (rho + 1), T, where=EACH_REGIME, report={}, label="Eq. 22, in T"),
        Rate(_score(0, offset), "~", -kappa / T * offset, T, where=_ENDS, report={}, label="Eqs. 23 and 24"),
    ],
    hypotheses=_CONDITION,
    rests_on=["transfer/lem11", "transfer/lem13", "transfer/lem14"],
)

prop16 = Claim(
    "transfer/prop16",
    "Both prices of transfer are O(T^(ρ+3)/n)",
    [
        RandomRate(c_n, "O", T ** (rho + 3) / n, n, where=_SLOW, label="Eq. 25"),
        RandomRate(c_tilde, "O", T ** (rho + 3) / n, n, where=_SLOW, label="Eq. 26"),
        Law(c_tilde / eta_shift**2, kappa / 2, where=WIDE_AND_LONG, label="Eq. 28"),
        Rate(kappa * sigma_eta**2, "O", T ** (rho + 3), T, where=EACH_REGIME, report={}, label="Eqs. 25 and 26, in T"),
    ],
    hypotheses=_CONDITION,
    rests_on=["transfer/lem13", "transfer/lem14", "transfer/prop15"],
)
