"""Eqs. 70 and 71: what a grid search and a change of horizon cost. Here T is the proxy's horizon T_n."""

from functools import lru_cache

import sympy as sp

from bigtheta.checks import Claim, Correction, Law, RandomRate, Rate, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.cases import EACH_REGIME, SOURCE_CAPACITY, cut
from bigtheta.checks.transfer.notation import quantity
from bigtheta.checks.transfer.quantities import H, L, L_opt, Q, edge_gap, eta_opt, kappa, model, rho, sigma_eta
from bigtheta.numeric.transfer import handover
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, n

M, T_M = sp.symbols("M T_M", positive=True, integer=True)
delta = sp.Symbol("delta", real=True)
"""By how much the grid misses the proxy's best rate."""

price_of_missing = quantity("price_of_missing", model, n, T, delta, random=lru_cache(8)(handover.price_of_missing))
"""L_n,T(η_n,T + δ) − L_n,T(η_n,T)."""
transferred = quantity("transferred_gap", model, n, T, M, T_M, delta, random=lru_cache(16)(handover.transferred_gap))
"""L_M,T_M(η_n,T + δ) − L_∞,T_M(η_∞,T_M)."""
drift = edge_gap - edge_gap(model, T_M)
"""η_∞,T_M − η_∞,T."""
price_of_drift = quantity("price_of_drift", model, T, T_M, numeric=handover.price_of_drift, max_digits=100)
"""L_∞,T_M(η_∞,T) − L_∞,T_M(η_∞,T_M)."""


_FINE: Where = {**EACH_REGIME, delta: [sign * T ** sp.Rational(-3, 2) for sign in (1, -1)]}
_MODELS: Where = {model: Widening([cut(2, "1.25"), cut("1.5", 4)], [cut(2, 3)])}

eq70 = Claim(
    "transfer/eq70",
    "A grid of step δ costs T^(1−ρ) δ²",
    [
        Law(
            price_of_missing,
            kappa * delta**2 / 2,
            where={**_MODELS, n: [10**9], T: [4, 12], delta: ["1e-4", "-1e-4"]},
            label="at width n",
        ),
        Rate(L(model, 2 - edge_gap + delta, T) - L_opt, "Theta", T ** (1 - rho) * delta**2, T, where=_FINE, report={}),
    ],
    hypotheses=f"{SOURCE_CAPACITY}. The ∼ is read as the size of each term, for a grid that misses by δ = o(1/T); the "
    "second term is a by definition",
    rests_on=["transfer/lem14", "transfer/prop15"],
)

_DOUBLING: Where = {
    (alpha, beta): [(2, "1.25")],
    model: cut(2, "1.25"),
    T: sp.floor(n ** sp.Rational(1, 8)),
    M: 2**8 * n,
    T_M: 2 * T,
    delta: T**-5,
}
"""T_n = ⌊n^(1/8)⌋, which meets Eq. 4 since χ = 13/4."""
_WIDTHS = (5**8, 9**8, 15**8)
_printed = T_M ** (1 - rho) * (delta**2 + sigma_eta**2 / n) + H(model, T_M) / sp.sqrt(M)
_FAR_APART: Where = {**_MODELS, (n, T, M, T_M): [(10**9, 5, 10**12, 10)], delta: ["1e-4"]}

eq71 = Claim(
    "transfer/eq71",
    "A transferred rate costs T_M^(1−ρ) (δ² + b²) + a_M",
    [RandomRate(transferred, "O", _printed, n, where=_DOUBLING, sizes=_WIDTHS)],
    hypotheses=f"{SOURCE_CAPACITY}; Eq. 4 holds. The ∼ is read only as an upper bound, with b and a_M at their sizes "
    "σ_η/√n and H/√M",
    rests_on=["transfer/lem14", "transfer/thm4"],
    correction=Correction(
        "A term is missing. The proxy's rate is within b of η_∞ at horizon T_n, not at T_M, and by Eq. 3 the two "
        "differ by about (ρ + 1) log T_n/(4T_n) when T_M = 2T_n. That costs T^−(ρ+1) log T however wide both models "
        "are. At α = 2 and β = 1.25, from (n, T) = (1e12, 10) to (1e16, 20), it costs 5.1e-3, while b² and a_M are "
        "below 1e-8. Proposition 34 rests on this equation.",
        [
            RandomRate(transferred, "Theta", price_of_drift + _printed, n, where=_DOUBLING, sizes=_WIDTHS),
            Law(transferred, price_of_drift, where=_FAR_APART, label="the drift is nearly all of the gap"),
            Rate(price_of_drift, "Theta", sp.log(T) / T ** (rho + 1), T, where={**EACH_REGIME, T_M: 2 * T}, upto=1e99),
        ],
        consequence="changes a result",
    ),
)

_proxy_noise = kappa(model, T_M) * sigma_eta**2 / (2 * n)
_bias = eta_opt(model, T_M) ** 2 * Q(model, T_M) / (2 * M)
DRIFT_ADDED = Law(
    transferred(model, n, T, M, T_M, drift + delta),
    kappa(model, T_M) * delta**2 / 2 + _proxy_noise + _bias,
    H(model, T_M) ** 2 / (2 * M) + 2 * _proxy_noise**2 + 2 * _proxy_noise * kappa(model, T_M) * delta**2,
    where={**_MODELS, (n, T, M, T_M): [(10**7, 5, 10**11, 10)], delta: ["1e-3"]},
    label="with the drift added to the rate, the gap has the terms of Eq. 71",
)
