"""Theorems 4 and 33: fast transfer while the horizon grows.

With n ≤ 1e12, condition (4) allows only short horizons, so no simulation can fit the exponents in T. The theorem is
split instead: simulation tests that a, b and c have the sizes H_T/√n, σ_η/√n and κ_T σ_η²/n, and the infinite sums
give the exponents of those.
"""

import sympy as sp

from bigtheta.checks import Claim, Identity, Law, RandomRate, Rate
from bigtheta.checks.forms import Part
from bigtheta.checks.transfer.cases import EVERY_REGIME, SIMULATED_REGIMES, SOURCE_CAPACITY, WIDE_AND_LONG
from bigtheta.checks.transfer.fluctuation import SPREAD
from bigtheta.checks.transfer.quantities import H, a_n, c_n, eta_shift, gap, kappa, loss_shift, rho, s, sigma_eta
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, n

chi = sp.Piecewise((2 * rho + 3, rho < 1), (5, sp.Eq(rho, 1)), ((3 * rho + 7) / 2, True))

# H_T ≳ T^−p (Proposition 31). A term T^i/n^j is o(H_T/√n) once T^((i + p)/(2j − 1)) ≪ √n.
_p = sp.Min(rho, (rho + 1) / 2)
_TERMS = [(2, 1), (4, 2), (1 - rho, 1), (-s, 1), (rho + 3, 1)]
_needed = sp.Max(rho + 2, *((i + _p) / (2 * j - 1) for i, j in _TERMS), evaluate=False)
_STEEP = sp.Interval.open(1, sp.oo)

EXPONENT = [
    Identity(_needed, chi, where={alpha: _STEEP, beta: source}, label=f"χ of Eq. 68 from Eqs. 66 and 67, {label}")
    for label, source in (
        ("ρ < 1", sp.Interval.open(1, 1 + alpha)),
        ("ρ = 1", 1 + alpha),
        ("ρ > 1", sp.Interval.open(1 + alpha, sp.oo)),
    )
]
_SLOW = {**SIMULATED_REGIMES, T: sp.floor(n ** sp.Rational(1, 15)) + 1}
"""T = 2, 4 and 7 at the three widths of a `RandomRate`. It meets condition (4) for χ < 7.5, so for these ρ ≤ 2."""
FAST_TRANSFER: list[Part] = [
    Law(loss_shift / SPREAD, 0, 1, normal=True, where=WIDE_AND_LONG, label="a is of size H_T/√n"),
    Law(eta_shift / (sigma_eta / sp.sqrt(n)), 0, 1, normal=True, where=WIDE_AND_LONG, label="b is of size σ_η/√n"),
    Law(c_n / eta_shift**2, kappa / 2, where=WIDE_AND_LONG, label="c is κ_T b²/2"),
    RandomRate(c_n / a_n, "o", 1, n, where=_SLOW, label="c = o_p(a) along one growing horizon"),
    Rate(sigma_eta, "O", T ** (rho + 1), T, where=EVERY_REGIME, report={}, label="b = O_p(T^(ρ+1)/√n)"),
    Rate(kappa * sigma_eta**2, "O", T ** (rho + 3), T, where=EVERY_REGIME, report={}, label="c = O_p(T^(ρ+3)/n)"),
    Rate(T ** (rho + 3) / H, "O", T**chi, T, where=EVERY_REGIME, report={}, label="that is o(a) once T^χ ≪ √n"),
]

_TUNED = "η is tuned over [1, 2]"

eq69 = Claim(
    "transfer/eq69",
    "The loss gap at η_∞,T is normal, of size H_T/√n",
    [Law(gap / SPREAD, 0, 1, normal=True, where=WIDE_AND_LONG)],
    hypotheses=f"{SOURCE_CAPACITY}; T → ∞ under Eqs. 66 and 67",
    rests_on=[f"transfer/{name}" for name in ("lem23", "prop24", "thm25", "lem27", "lem30", "thm32")],
)

thm33 = Claim(
    "transfer/thm33",
    "Five conditions give fast transfer, and χ(ρ) meets them",
    [*FAST_TRANSFER, *EXPONENT],
    hypotheses=f"{SOURCE_CAPACITY}; T → ∞ under Eqs. 66 and 67, and {_TUNED}",
    rests_on=["transfer/prop15", "transfer/prop16", "transfer/prop31", "transfer/eq69"],
)

thm4 = Claim(
    "transfer/thm4",
    "Transfer stays fast while T^χ(ρ) ≪ √n",
    [*FAST_TRANSFER, *EXPONENT],
    hypotheses=f"{SOURCE_CAPACITY}; T → ∞ with T^χ(ρ)/√n → 0, and {_TUNED}",
    rests_on=["transfer/thm33"],
)
