"""Lemma 19 and Proposition 24: the coefficient Q_T of the 1/n bias."""

import sympy as sp

from bigtheta.checks import POWER, Claim, Identity, Rate, Widening, quantity
from bigtheta.checks.transfer.cases import (
    BETA_ABOVE_TWO_ALPHA,
    BETA_BELOW_TWO_ALPHA,
    BETA_TWO_ALPHA,
    SOURCE_CAPACITY,
)
from bigtheta.checks.transfer.quantities import Q, derived, rho, s
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer import bias, kernels, mellin
from bigtheta.symbolic.transfer.bias import chain, loop
from bigtheta.symbolic.transfer.symbols import T, eta, n, x, y

_i, _M = sp.Symbol("i", nonnegative=True, integer=True), 2 * T - 2


def _second_word(T: Expr, rate: Expr, width: Expr) -> Expr | None:
    return bias.expected_word(2, int(T)).xreplace({eta: rate, n: width}) if T.is_Integer else None


W_2 = quantity("W_2", T, eta, n, exact=_second_word)
_single, _double = (
    quantity(
        name,
        T,
        x,
        y,
        exact=lambda *at, name=name: bias.bias_coefficient()[name].xreplace(dict(zip((T, x, y), at, strict=True))),
    )
    for name in ("single", "double")
)

lem19 = Claim(
    "transfer/lem19",
    "The words with two fluctuations have mean η² Q_T/n",
    [
        Identity(_single, sp.binomial(2 * T, 2) * y**_M, label="Eq. 31, mode by mode, for every T"),
        Identity(_double, sp.Sum((_i + 1) * x ** (_M - _i) * y**_i, (_i, 0, _M)), label="Eq. 32, for every T"),
        Identity(
            W_2,
            eta**2
            / n
            * (sp.binomial(2 * T, 2) * chain(2, _M) + sp.Sum((_i + 1) * loop(1, _M - _i) * chain(1, _i), (_i, 0, _M))),
            where={T: Widening([1, 2, 3, 4], [5, 8])},
            label="by Wick pairing, for every spectrum",
        ),
    ],
    hypotheses="any Σ and b; chain(k, j) = ⟨b, Σ^k D^j b⟩, loop(k, j) = tr Σ^k D^j, and x, y are eigenvalues of D",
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
