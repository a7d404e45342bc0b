"""Proposition 34 and Remark 5: whether transfer beats direct tuning on a budget.

The horizon is T_n = n^(1/g), so a run with horizon T costs T^(gr+1), and a grid of step δ takes 1/δ runs. Budgets are
indexed by the horizon T that is best for direct tuning. Each gap is given at its typical size, from the infinite sums.
"""

from collections.abc import Callable
from typing import Literal

import sympy as sp

from bigtheta.checks import Claim, Correction, Inequality, Rate, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.forms import Part
from bigtheta.checks.transfer.cases import SOURCE_CAPACITY
from bigtheta.checks.transfer.drift import DRIFT_ADDED, price_of_drift
from bigtheta.checks.transfer.growing_horizon import chi
from bigtheta.checks.transfer.notation import formula
from bigtheta.checks.transfer.quantities import H, kappa, model, power_law, sigma_eta
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, rho

g, r = sp.symbols("g r", positive=True)
_run = g * r + 1
_spent = (3 - rho + sp.Piecewise((rho, rho < 1), ((rho + 1) / 2, True)) + g * (2 * r + sp.S.Half)) / 2
"""The budget is T to this power."""
_PROXY, _TARGET = sp.Rational(19, 20), sp.Rational(21, 20)
"""The repaired transfer goes between these powers of T."""


def _grid(proxy: Expr, target: Expr) -> Expr:
    """The price of the finest grid that the budget buys at the proxy's horizon."""
    return kappa(model, target) * (proxy**_run / T**_spent) ** 2 / 2


def _width(horizon: Expr) -> Expr:
    """a, at the width that goes with this horizon."""
    return H(model, horizon) / sp.sqrt(2 * horizon**g)


def _near() -> Expr:
    """The least gap if T_M ≤ 2T_n, up to a constant: the first term rises with T_n, and the second falls."""
    return _grid(T, 2 * T) + _width(2 * T)


def _far() -> Expr:
    """A floor under the gap if T_M ≥ 2T_n: the drift costs least at the longest horizon that the budget pays for."""
    longest = sp.floor(T ** (_spent / _run))
    return price_of_drift(model, longest, 2 * longest)


def _drift_added() -> Expr:
    proxy, target = sp.floor(T**_PROXY), sp.floor(T**_TARGET)
    noise = kappa(model, target) * sigma_eta(model, proxy) ** 2 / (2 * proxy**g)
    return _grid(proxy, target) + noise + _width(target)


def _gap(name: str, size: Callable[[], Expr]) -> Expr:
    return formula(name, size, model, alpha, beta, g, r, T)


grid, width = _gap("grid_price", lambda: _grid(T, T)), _gap("a_n", lambda: _width(T))
near, far, repaired = _gap("near_transfer", _near), _gap("far_transfer", _far), _gap("drift_added", _drift_added)
best = _gap("best_transfer", lambda: 1 / (1 / near + 1 / far))
"""The smaller of the two, within a factor of 2. No choice of n and M beats it by more than a constant."""

_EXAMPLE: Where = {(alpha, beta, g, r): [(2, "1.25", 8, 1)], model: power_law}
_FAMILIES: Where = {
    (alpha, beta, g, r): Widening([(2, "1.25", 8, 1), ("1.5", 4, 14, 2)], [(2, "1.25", 7, 2), ("1.5", 2, 10, 1)]),
    model: power_law,
}


def _against_direct(gap: Expr, relation: Literal["o", "Theta", "Omega"], where: Where, label: str) -> Rate:
    return Rate(gap / (grid + width), relation, 1, T, where=where, upto=1e70, report={}, label=label)


_USEFUL: list[Part] = [
    Inequality(g, ">", 2 * chi, where=_FAMILIES, label="the horizons meet Eq. 4"),
    Rate(grid, "Theta", width, T, where=_FAMILIES, report={}, label="T is best for direct tuning: its terms balance"),
    _against_direct(best, "o", _EXAMPLE, "the best transfer, known up to a constant, beats it"),
]
_REPAIRED: list[Part] = [
    Inequality(_TARGET * _run, "<", _spent, where=_FAMILIES, label="the budget pays for a run at T_M = T^1.05"),
    _against_direct(repaired, "o", _FAMILIES, "with the drift added, T_n = T^0.95 and that T_M beat direct tuning"),
]
_SETTING = (
    f"{SOURCE_CAPACITY}; T_n = n^(1/g) meets Eq. 4, and a run costs n^r T_n. As in Appendix L, a gap means its size, "
    "a grid misses by about its step, and each strategy chooses its widths to suit the budget"
)

prop34 = Claim(
    "transfer/prop34",
    "On a budget, transfer beats direct tuning in rate",
    _USEFUL,
    hypotheses=_SETTING,
    rests_on=["transfer/thm4", "transfer/eq70", "transfer/eq71"],
    correction=Correction(
        "The rate must be moved by the drift η_∞,T_M − η_∞,T_n before it is used. Take α = 2, β = 1.25, T_n = "
        "⌊n^(1/8)⌋ and r = 1, with budget B. Direct tuning reaches a gap of B^(−33/92). If T_M ≤ 2T_n, the two widths "
        "are within a constant factor, and transfer gains at most a constant. If T_M ≥ 2T_n, the drift that Eq. 71 "
        "omits costs at least T_M^(−9/8), which is at least B^(−1/8) because one run costs T_M^9. So no choice of n "
        "and M has a faster rate. With the drift added, transfer does win for these horizons; but the drift must be "
        "known, and here it comes from the spectrum. Theorems 1, 3 and 4, which compare models at one horizon, are "
        "not affected, and a proxy that is trained for the target's horizon has no drift.",
        [
            _against_direct(near, "Theta", _FAMILIES, "a near proxy gains only a constant"),
            _against_direct(far, "Omega", _FAMILIES, "a far proxy loses"),
            DRIFT_ADDED,
            *_REPAIRED,
        ],
        consequence="changes a result",
    ),
)

rem5 = Claim(
    "transfer/rem5",
    "Fast transfer is useful transfer while T grows",
    _USEFUL,
    hypotheses=_SETTING,
    rests_on=["transfer/prop34"],
    correction=Correction(
        "The remark restates Proposition 34 and inherits its error, with the same counterexample. Fast transfer "
        "compares two widths at one horizon, and says nothing of how the best rate moves from one horizon to another. "
        "Along T_n = n^(1/g), transfer is useful once that drift is added to the rate.",
        _REPAIRED,
        consequence="changes a result",
    ),
)
