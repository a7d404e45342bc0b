"""Lemmas D.18 to D.21: expansions at large l = λ/v_x."""

from bigtheta.checks import Claim, Inequality, Series
from bigtheta.checks.continual.cases import HIGH_DIMENSIONAL
from bigtheta.checks.continual.quantities import D, a, b, f
from bigtheta.symbolic.continual.expansions import laurent_expansions
from bigtheta.symbolic.continual.symbols import ASPECT, T, alpha, ell

lemD_18 = Claim(
    "continual/lemD.18",
    "a, b and their powers at large λ",
    [
        Series(a, 1 - 2 * alpha / ell, ell**-2, ell, where=ASPECT),
        Series(b, 1 - alpha / ell, ell**-2, ell, where=ASPECT),
        Series(a**T, 1 - 2 * alpha * T / ell, T**2 / ell**2, ell, where=ASPECT),
        Series(b**T, 1 - alpha * T / ell, T**2 / ell**2, ell, where=ASPECT),
        # For 0 < x < 1, x^T lies within T²(1 − x)²/2 of 1 − T(1 − x), so these make the remainders uniform in T.
        Inequality(1 - a, "<", 2 * alpha / ell, where=ASPECT, label="uniform in T"),
        Inequality(1 - b, "<", alpha / ell, where=ASPECT, label="uniform in T"),
    ],
    hypotheses=HIGH_DIMENSIONAL,
    derivations=[laurent_expansions],
)

lemD_19 = Claim(
    "continual/lemD.19",
    "(1 − b)/(1 − a) tends to ½",
    [Series((1 - b) / (1 - a), "1/2", 1 / ell, ell, where=ASPECT)],
    hypotheses=HIGH_DIMENSIONAL,
    rests_on=["continual/lemD.18"],
    derivations=[laurent_expansions],
)

lemD_20 = Claim(
    "continual/lemD.20",
    "The noise term v_z c is of order λ^−2",
    [Series(f, 0, ell**-2, ell, where=ASPECT)],
    hypotheses=HIGH_DIMENSIONAL,
    derivations=[laurent_expansions],
)

lemD_21 = Claim(
    "continual/lemD.21",
    "The discriminant D at large λ",
    [Series(D, ell + alpha + 1 - 2 * alpha / (ell + alpha + 1), ell**-3, ell, where=ASPECT)],
    hypotheses=HIGH_DIMENSIONAL,
    derivations=[laurent_expansions],
)
