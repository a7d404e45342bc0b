"""The parameters at which the transfer paper's claims are tested: every regime, and its borders."""

import sympy as sp

from bigtheta.checks import Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.quantities import exact_number
from bigtheta.checks.transfer.quantities import ALL_RATES, EDGE_RATES, model, modes, power_law, truncated, tuned_over
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, n

SOURCE_CAPACITY = "λ_k = k^−α and b_k² = k^−β with α, β > 1; ρ = (β − 1)/α and s = (α − 1)/α"

Exponents = list[tuple[int | str, int | str]]


def power_laws(default: Exponents, thorough: Exponents) -> Where:
    """Infinitely many modes, at these (α, β)."""
    return {(alpha, beta): Widening(default, thorough), model: power_law}


_ROUGH: Exponents = [(2, "1.25"), ("1.5", 2)]
_SMOOTH: Exponents = [(2, "3.5"), (2, 4), ("1.5", 4), (3, 13)]
RHO_BELOW_ONE = power_laws(_ROUGH, [("1.1", "1.05"), (5, 4)])
RHO_ONE = power_laws([(2, 3), ("1.5", "2.5")], [("1.1", "2.1"), (5, 6)])
RHO_ABOVE_ONE = power_laws(_SMOOTH, [("1.2", 5), (5, 8)])
EVERY_REGIME = power_laws([*_ROUGH, (2, 3), *_SMOOTH], [("1.1", "1.05"), ("1.2", 5), (5, 6), (5, 8)])
EACH_REGIME = power_laws([(2, "1.25"), (2, 3), ("1.5", 4)], [("1.1", "1.05"), (3, 13)])
"""One case each of ρ below, at and above 1, for statements that cost more."""

BETA_BELOW_TWO_ALPHA = power_laws([*_ROUGH, (2, 3), (2, "3.5")], [("1.1", "1.05"), (5, 8)])
BETA_TWO_ALPHA = power_laws([(2, 4), ("1.5", 3)], [(5, 10)])
BETA_ABOVE_TWO_ALPHA = power_laws([(2, "4.5"), ("1.5", 4), (3, 13)], [("1.2", 5)])


def spectrum(eigenvalues: list[int | str], weights: list[int | str]) -> Expr:
    """A model from its λ_k and b_k²."""
    return modes(*(sp.Tuple(*map(exact_number, values)) for values in (eigenvalues, weights)))


def cut(a: int | str, b: int | str, d: int = 30) -> Expr:
    """The first d modes of a power law, which is what a simulation can draw."""
    return truncated(exact_number(a), exact_number(b), d)


FIXED_HORIZON: Where = {
    (model, T): Widening(
        [(cut(2, "1.25"), 10), (cut("1.5", 4), 3), (spectrum([1, "1/2"], [1, 1]), 1)],
        [(cut(2, 3, 200), 5), (spectrum([1, 1, "1/3", "1/9"], [0, 2, 1, 5]), 2)],
    ),
    tuned_over: ALL_RATES,
}
"""Targets that meet two eigenspaces or more."""
FIXED_HORIZON_WIDE: Where = {**FIXED_HORIZON, n: [10**8]}
ONE_EIGENSPACE: Where = {(model, T): [(spectrum([1, "1/2"], [1, 0]), 2)], tuned_over: ALL_RATES}
ONE_STEP_ONE_EIGENSPACE: Where = {(model, T): [(spectrum([1, "1/2"], [1, 0]), 1)], tuned_over: ALL_RATES}

SIMULATED_REGIMES: Where = {
    (alpha, beta): Widening([(2, "1.25"), (2, 3), ("1.5", 4)], [(2, 4)]),
    model: truncated(alpha, beta, 30),
    tuned_over: EDGE_RATES,
}
"""ρ below, at and above 1. Thirty modes reach well past the last, (4T)^(1/α), that the horizons below learn."""
WIDE_AND_LONG: Where = {**SIMULATED_REGIMES, (n, T): Widening([(10**9, 4), (10**12, 12)], [(10**12, 30)])}
