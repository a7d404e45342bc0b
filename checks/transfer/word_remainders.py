"""Lemmas 23 and 27 and Theorems 25 and 28: what the long words add up to, in mean and in spread.

Exact moments reach only short horizons. So each O(·) is checked there with the constant that its proof gives, and the
proof's geometric sum, which carries the bound to long horizons, is proved for every T.
"""

import sympy as sp

from bigtheta.checks import Claim, Identity, Inequality, Rate, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.bias import PRINTED_Q, TWO_CASES
from bigtheta.checks.transfer.cases import EVERY_REGIME, SOURCE_CAPACITY
from bigtheta.checks.transfer.quantities import Q, eta_opt, model, power_law
from bigtheta.checks.transfer.word_bounds import C_MEAN, C_SPREAD
from bigtheta.checks.transfer.word_expansion import random_gap, random_word
from bigtheta.checks.transfer.word_quantities import (
    EIGENVALUES,
    WHOLE_SPECTRA,
    for_any_spectrum,
    on_power_law,
    q,
    two_modes,
    when_whole,
)
from bigtheta.symbolic.algebra.ratio import Expr, Polynomial
from bigtheta.symbolic.transfer import words
from bigtheta.symbolic.transfer.isserlis import Samples
from bigtheta.symbolic.transfer.symbols import T, eta, n

_x, _delta = sp.symbols("x delta", positive=True)
_SMALL: Where = {_delta: sp.Interval.Lopen(0, sp.S.Half)}
_WIDE: Where = {**WHOLE_SPECTRA, n: [10**9, 10**60]}
"""Wide enough for the δ ≤ ½ of both proofs."""

BIAS = eta_opt**2 / (2 * n) * Q
_MEAN_BOUND = 4 * (2 * sp.E * C_MEAN * T) ** 4 / n**2


def _long_words(steps: int) -> Polynomial:
    return sum(words.expected_word(order, steps) for order in range(3, 2 * steps + 1))


lem23 = Claim(
    "transfer/lem23",
    "Words of length 3 and more have mean O(T⁴/n²)",
    [
        Inequality(
            abs(on_power_law("sum_of_W_q", _long_words, T, at_optimum=True)),
            "<=",
            _MEAN_BOUND,
            where={**_WIDE, T: Widening([2, 3, 4], [5])},
            label="Eq. 39",
        ),
        Inequality(
            sp.Sum((1 / _x + 1) * _delta**q, (q, 2, T)),
            "<=",
            4 * _delta**2,
            where={**_SMALL, _x: sp.Interval(1, sp.oo)},
            label="Lemma 22 summed for every T, with x = 2eCT and δ = x²/n",
        ),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; T²/n → 0; the constant is the proof's, 4 (2eC)⁴ with the C of Lemma 22",
    rests_on=["transfer/lem22"],
)


def _first_order(steps: int) -> Polynomial:
    terms = words.expected_gap(steps).terms()
    return words.RING.from_dict({powers: coefficient for powers, coefficient in terms if powers[0] < 2})


_tuned_gap = on_power_law("twice_mean_gap", words.expected_gap, T, at_optimum=True) / 2
_SHORT: Where = {**WHOLE_SPECTRA, model: power_law, T: [1, 2, 3]}

thm25 = Claim(
    "transfer/thm25",
    "The mean loss is off by η² Q_T/2n",
    [
        Identity(
            for_any_spectrum("twice_mean_gap_to_first_order", _first_order, T) / 2,
            eta**2 / (2 * n) * PRINTED_Q,
            where={T: [1, 2, 3]},
            label="Eq. 47 up to terms in 1/n², for every spectrum",
        ),
        Inequality(abs(_tuned_gap - BIAS), "<=", _MEAN_BOUND / 2, where={**_SHORT, n: [10**9, 10**24]}, label="Eq. 47"),
        Rate(n * BIAS, "Theta", TWO_CASES, T, where=EVERY_REGIME, report={}, label="the size of the leading term"),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; Eq. 39, with Lemma 23's constant; for the size, Eq. 46, so that the 1/n term leads",
    rests_on=["transfer/lem11", "transfer/lem17", "transfer/lem19", "transfer/prop24"],
)


def _nonlinear_variance(steps: int) -> Polynomial:
    orders = range(2, 2 * steps + 1)
    return sum(words.covariance(first, second, steps) for first in orders for second in orders)


SPREAD_BOUND = Inequality(
    sp.sqrt(on_power_law("Var_sum_of_V_q", _nonlinear_variance, T, at_optimum=True)) / 2,
    "<=",
    (2 * sp.E * C_SPREAD * T) ** 2 / n,
    where={**_WIDE, T: [1, 2, 3]},
    label="Eqs. 51 and 52",
)

lem27 = Claim(
    "transfer/lem27",
    "Words of length 2 and more spread by O(T²/n)",
    [
        SPREAD_BOUND,
        Inequality(
            sp.Sum(_delta**q, (q, 2, 2 * T)) / 2,
            "<=",
            _delta**2,
            where=_SMALL,
            label="Lemma 26 summed for every T, with δ = 2eCT/√n",
        ),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; T²/n → 0; the constant is the proof's, (2eC)² with the C of Lemma 26",
    rests_on=["transfer/lem26"],
)


def _remainder_variance(steps: int, width: int) -> Expr:
    """Of R = L_n,T − L_∞,T − V₁/2, in explicit coordinates."""
    samples = Samples(EIGENVALUES, width)
    remainder = random_gap(steps, samples.E) - random_word(1, steps, samples.E) / 2
    return samples.mean(remainder**2) - samples.mean(remainder) ** 2


thm28 = Claim(
    "transfer/thm28",
    "The nonlinear remainder has spread O(T²/n)",
    [
        Identity(
            when_whole("Var_R", _remainder_variance, [T, n], eta),
            two_modes(for_any_spectrum("Var_sum_of_V_q", _nonlinear_variance, T)) / 4,
            where={(T, n): Widening([(1, 1), (1, 2), (2, 1)], [(1, 4)])},
            label="the norm in Eq. 52 is that of Eq. 50, for any two modes",
        ),
        SPREAD_BOUND,
    ],
    hypotheses=f"{SOURCE_CAPACITY}; Eq. 51, with Lemma 27's constant",
    rests_on=["transfer/eq48"],
)
