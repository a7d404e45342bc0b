"""Lemma 19 and Proposition 24: the coefficient Q_T of the 1/n bias."""

import sympy as sp

from bigtheta.checks import POWER, Claim, Identity, Rate, Widening, formula, quantity
from bigtheta.checks.transfer.cases import (
    BETA_ABOVE_TWO_ALPHA,
    BETA_BELOW_TWO_ALPHA,
    BETA_TWO_ALPHA,
    SOURCE_CAPACITY,
)
from bigtheta.checks.transfer.quantities import Q, derived, rho, s
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer import bias, kernels, mellin
from bigtheta.symbolic.transfer.symbols import T, eta, n, x, y

_i, _M = sp.Symbol("i", nonnegative=True, integer=True), 2 * T - 2


def _moments(name: str, letter: str) -> Expr:
    """Σ^k D^j in the moments of Σ, which as free symbols stand for every spectrum."""

    def expanded(k: Expr, j: Expr, rate: Expr) -> Expr | None:
        if not (k.is_Integer and j.is_Integer):
            return None
        return sum(
            sp.binomial(j, i) * (-rate) ** i * sp.Symbol(f"{letter}_{k + i}", positive=True) for i in range(j + 1)
        )

    return quantity(name, *sp.symbols("k j"), eta, exact=expanded)


chain, loop = _moments("chain", "mu"), _moments("loop", "tau")
"""chain(k, j, η) = ⟨b, Σ^k D^j b⟩ and loop(k, j, η) = tr Σ^k D^j, in μ_k = ⟨b, Σ^k b⟩ and τ_k = tr Σ^k."""


def _expected_word(q: Expr, T: Expr, rate: Expr, width: Expr) -> Expr | None:
    if not (q.is_Integer and T.is_Integer):
        return None
    word = bias.expected_word(int(q), int(T))
    word = word.replace(bias.chain, lambda k, j: chain(k, j, eta)).replace(bias.loop, lambda k, j: loop(k, j, eta))
    return word.xreplace({eta: rate, n: width})


expected_word = quantity("W_q", sp.Symbol("q"), T, eta, n, exact=_expected_word)
"""W_q of Lemma 17, by Wick pairing."""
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
        Identity(_double, sp.Sum((_i + 1) * x ** (_M - _i) * y**_i, (_i, 0, _M)), label="Eq. 32, for every T"),
        Identity(
            expected_word(2, T, eta, n),
            eta**2 / n * PRINTED_Q,
            where={T: Widening([1, 2, 3, 4], [5, 8])},
            label="by Wick pairing, for every spectrum",
        ),
    ],
    hypotheses="any Σ and b; chain(k, j, η) = ⟨b, Σ^k D^j b⟩, loop(k, j, η) = tr Σ^k D^j; x, y are eigenvalues of D",
    derivations=[bias.bias_coefficient, kernels.kernels],
)

BIAS_RATES = [
    Rate(Q, "Theta", T ** (1 - rho) + T**-s, T, where=where, derived=derived("Q"), report=report, label=label)
    for label, where, report in (
        ("β < 2α", BETA_BELOW_TWO_ALPHA, {"rho": 1 - POWER}),
        ("β = 2α", BETA_TWO_ALPHA, {"rho": 1 - POWER, "s": -POWER}),
        ("β > 2α", BETA_ABOVE_TWO_ALPHA, {"s": -POWER}),
    )
]

prop24 = Claim(
    "transfer/prop24",
    "Q_T grows like T^(1−ρ) + T^−s",
    BIAS_RATES,
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem8", "transfer/lem11", "transfer/lem19"],
    derivations=[mellin.tuned_asymptotics],
)
