"""Lemma 19, Proposition 24 and Equations 43 to 45: the coefficient Q_T of the 1/n bias."""

import sympy as sp

from bigtheta.checks import POWER, Claim, Identity, Rate, Widening
from bigtheta.checks.transfer.cases import (
    BETA_ABOVE_TWO_ALPHA,
    BETA_BELOW_TWO_ALPHA,
    BETA_TWO_ALPHA,
    EVERY_REGIME,
    SOURCE_CAPACITY,
)
from bigtheta.checks.transfer.notation import formula
from bigtheta.checks.transfer.quantities import Q, Q_at, derived, model, power_law, rho, s, top_mode
from bigtheta.checks.transfer.word_quantities import (
    EIGENVALUES,
    MOMENTS,
    TARGET,
    WHOLE_SPECTRA,
    chain,
    expected_word,
    loop,
    on_power_law,
    two_modes,
)
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer import bias, kernels, mellin, words
from bigtheta.symbolic.transfer.symbols import M, T, alpha, beta, eta, n, x, y

_i, _M = sp.Symbol("i", nonnegative=True, integer=True), 2 * T - 2


def _B(degree: Expr, first: Expr, second: Expr) -> Expr:
    """The kernel of Eq. 42."""
    return sp.Sum((_i + 1) * first ** (degree - _i) * second**_i, (_i, 0, degree))


_single = formula("single", lambda: bias.bias_coefficient()["single"], T, x, y)
_double = formula("double", lambda: bias.bias_coefficient()["double"], T, x, y)
PRINTED_Q = sp.binomial(2 * T, 2) * chain(2, _M, eta) + sp.Sum(
    (_i + 1) * loop(1, _M - _i, eta) * chain(1, _i, eta), (_i, 0, _M)
)

lem19 = Claim(
    "transfer/lem19",
    "The words with two fluctuations have mean η² Q_T/n",
    [
        Identity(_single, sp.binomial(2 * T, 2) * y**_M, label="Eq. 31, mode by mode, for every T"),
        Identity(_double, _B(_M, x, y), label="Eq. 32, for every T"),
        Identity(
            expected_word(2, T, eta, n),
            eta**2 / n * PRINTED_Q,
            where={T: Widening([1, 2, 3, 4], [5, 8])},
            label="by Wick pairing, for every spectrum",
        ),
    ],
    hypotheses=f"any Σ and b; {MOMENTS}; x and y are eigenvalues of D",
    rests_on=["transfer/lem17", "transfer/lem18"],
    derivations=[bias.bias_coefficient, kernels.kernels],
)

eq43 = Claim(
    "transfer/eq43",
    "The kernel B_M in closed form",
    [
        Identity(
            _B(M, x, y),
            (x ** (M + 2) - (M + 2) * x * y ** (M + 1) + (M + 1) * y ** (M + 2)) / (x - y) ** 2,
            label="x ≠ y",
        ),
        Identity(_B(M, x, x), sp.binomial(M + 2, 2) * x**M, label="x = y"),
    ],
    derivations=[kernels.kernels],
)

_MODES = [(value, b**2, 1 - eta * value) for value, b in zip(EIGENVALUES, TARGET, strict=True)]
_DOUBLE_SUM = sp.binomial(_M + 2, 2) * sum(b2 * lam**2 * r**_M for lam, b2, r in _MODES) + sum(
    lam_j * lam_k * b2 * _B(_M, r_j, r_k) for lam_j, _, r_j in _MODES for lam_k, b2, r_k in _MODES
)

eq44 = Claim(
    "transfer/eq44",
    "Q_T is a double sum over the kernel B_M",
    [
        Identity(
            n / eta**2 * two_modes(expected_word(2, T, eta, n)),
            _DOUBLE_SUM,
            where={T: Widening([1, 2, 3], [5])},
            label="any two modes",
        ),
        Identity(
            n / eta**2 * on_power_law("W_2", lambda steps: words.expected_word(2, steps), T),
            Q_at,
            where={**WHOLE_SPECTRA, model: power_law, n: 1, eta: [1, "1.9"], T: [1, 3, 8]},
            label="the infinite sum, as Proposition 24 is tested on it",
        ),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; the left side is Q_T from Wick pairing",
    rests_on=["transfer/lem19"],
    derivations=[bias.bias_coefficient],
)

_corner = sp.binomial(_M + 2, 2) * x**_M + _B(_M, x, x)

eq45 = Claim(
    "transfer/eq45",
    "The top mode's share of Q_T has size T^(1−ρ)",
    [
        Identity(_corner, 2 * sp.binomial(_M + 2, 2) * x**_M, label="the share, with x = r₁ = −α_T and M even"),
        Rate(
            2 * T * (2 * T - 1) * top_mode(_M),
            "Theta",
            T ** (1 - rho),
            T,
            where=EVERY_REGIME,
            report={"rho": 1 - POWER},
        ),
    ],
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem11", "transfer/eq43", "transfer/eq44"],
)

TWO_CASES = sp.Piecewise((T ** (1 - rho), beta <= 2 * alpha), (T**-s, True))
"""Eq. 41."""
BIAS_RATES = [
    Rate(
        Q,
        "Theta",
        T ** (1 - rho) + T**-s,
        T,
        where=where,
        derived=derived("Q"),
        report=report,
        label=f"Eq. 40, {label}",
    )
    for label, where, report in (
        ("β < 2α", BETA_BELOW_TWO_ALPHA, {"rho": 1 - POWER}),
        ("β = 2α", BETA_TWO_ALPHA, {"rho": 1 - POWER, "s": -POWER}),
        ("β > 2α", BETA_ABOVE_TWO_ALPHA, {"s": -POWER}),
    )
]

prop24 = Claim(
    "transfer/prop24",
    "Q_T grows like T^(1−ρ) + T^−s",
    [*BIAS_RATES, Rate(Q, "Theta", TWO_CASES, T, where=EVERY_REGIME, derived=derived("Q"), report={}, label="Eq. 41")],
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem8", "transfer/lem11", "transfer/lem19", "transfer/eq43", "transfer/eq44", "transfer/eq45"],
    derivations=[mellin.bias_asymptotics],
)
