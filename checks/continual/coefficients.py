"""Table 2 and Lemmas D.1 to D.7, D.9 and D.12: the signs, slopes and sizes of the coefficients, for every α."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality
from bigtheta.checks.continual.cases import ABOVE_ZERO, HIGH_DIMENSIONAL
from bigtheta.checks.continual.quantities import D, a, b, c, d_lambda, f, in_lambda
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.symbols import ASPECT, OVERPARAMETERISED, alpha, ell, vx, vz

a_slope, b_slope = sp.Derivative(a, ell), sp.Derivative(b, ell)
_N = (1 + alpha) * ell + (1 - alpha) ** 2

table2 = Claim(
    "continual/table2",
    "The coefficients in the table of notation",
    [
        Identity(D, sp.sqrt(ell**2 + 2 * ell * (1 + alpha) + (1 - alpha) ** 2), where=ASPECT),
        Identity(a, (1 - alpha + (ell * (1 + alpha) + (1 - alpha)) / D) / 2, where=ASPECT),
        Identity(b, (1 - alpha - ell + D) / 2, where=ASPECT),
        Identity(c, (1 + alpha + ell - D) / 2, where=ASPECT),
    ],
    hypotheses=HIGH_DIMENSIONAL,
    rests_on=["continual/eq4"],
    derivations=[coefficients],
    correction=Correction(
        "The table's a lacks the square on 1 − α, and its c the divisor v_x D. At α = ½ and λ = v_x = 1, where "
        "D = √17/2, it gives 0.735 and 0.219 for Theorem 3's 0.674 and 0.106. The proofs use the theorem's values.",
        [
            Identity(a, (1 - alpha + _N / D) / 2, where=ASPECT),
            Identity(c, (1 + alpha + ell - D) / (2 * vx * D), where=ASPECT),
        ],
        consequence="slip",
    ),
)

lemD_1 = Claim("continual/lemD.1", "b exceeds a", [Inequality(b, ">", a, where=ASPECT)], hypotheses=HIGH_DIMENSIONAL)

lemD_2 = Claim(
    "continual/lemD.2",
    "a and b lie between 0 and 1",
    [
        Inequality(a, ">", 0, where=ASPECT, label="Eq. 13"),
        Inequality(a, "<", 1, where=ASPECT),
        Inequality(b, ">", 0, where=ASPECT),
        Inequality(b, "<", 1, where=ASPECT),
    ],
    hypotheses=HIGH_DIMENSIONAL,
    rests_on=["continual/lemD.1"],
)

lemD_3 = Claim(
    "continual/lemD.3",
    "a rises with λ",
    [
        Identity(d_lambda(a), in_lambda(2 * ell * alpha / (D**3 * vx)), where=ASPECT),
        Inequality(d_lambda(a), ">", 0, where=ASPECT),
        Identity((1 + alpha) * D**2 - _N * (ell + alpha + 1), 4 * ell * alpha, where=ASPECT, label="Eq. 14"),
    ],
    hypotheses=HIGH_DIMENSIONAL,
)

lemD_4 = Claim(
    "continual/lemD.4",
    "b rises with λ",
    [
        Identity(d_lambda(b), in_lambda((-D + ell + alpha + 1) / (2 * vx * D)), where=ASPECT),
        Inequality(d_lambda(b), ">", 0, where=ASPECT),
        Inequality((ell + alpha + 1) ** 2, ">", D**2, where=ASPECT, label="Eq. 15"),
    ],
    hypotheses=HIGH_DIMENSIONAL,
)

lemD_5 = Claim(
    "continual/lemD.5",
    "A lower bound on D",
    [Inequality(ell + alpha + 1 + D, ">", 2, where=ASPECT)],
    hypotheses=HIGH_DIMENSIONAL,
)

lemD_6 = Claim(
    "continual/lemD.6",
    "How far b stays from 1",
    [Inequality(1 - b, ">=", alpha / (1 + alpha + ell), where=ASPECT)],
    hypotheses=HIGH_DIMENSIONAL,
)

lemD_7 = Claim(
    "continual/lemD.7",
    "One upper bound for a and b",
    [Inequality(x, "<=", 1 - alpha / (1 + alpha + ell), where=ASPECT) for x in (a, b)],
    hypotheses=HIGH_DIMENSIONAL,
    rests_on=["continual/lemD.1", "continual/lemD.6"],
)

_FROM_ZERO = {**OVERPARAMETERISED, ell: sp.Interval(0, sp.oo)}

lemD_9 = Claim(
    "continual/lemD.9",
    "For α < 1 the slopes of a and b are bounded",
    [
        Inequality(abs(a_slope), "<=", 2 * alpha / (1 - alpha) ** 2, where=_FROM_ZERO),
        Inequality(abs(b_slope), "<=", alpha / (1 - alpha), where=_FROM_ZERO),
        Identity(2 * b_slope, 4 * alpha / (D * (ell + alpha + 1 + D)), where=_FROM_ZERO, label="Eq. 17"),
    ],
    hypotheses=f"{HIGH_DIMENSIONAL}; α < 1 and l ≥ 0. The bounds are those of the proof",
    rests_on=["continual/lemD.5", "continual/eq16"],
)

eq16 = Claim(
    "continual/eq16",
    "The slope of a, in the proof of Lemma D.9",
    [
        Identity(2 * a_slope, (1 + alpha) * D - (ell + 1 + alpha) * _N / D**3, where=ASPECT, label="first line"),
        Identity(2 * a_slope, 4 * alpha * ell / D**3, where=ASPECT, label="last line"),
    ],
    hypotheses=HIGH_DIMENSIONAL,
    correction=Correction(
        "In the first line (1 + α)D must be (1 + α)/D, as in the proof of Lemma D.3. At α = 1 and l = ½, where "
        "D = 3/2, it gives 61/27 for 16/27. The later lines are right, and the slip may belong to our copy.",
        [Identity(2 * a_slope, (1 + alpha) / D - (ell + 1 + alpha) * _N / D**3, where=ASPECT)],
        consequence="slip",
    ),
)

lemD_12 = Claim(
    "continual/lemD.12",
    "The noise term v_z c is positive",
    [Inequality(f, ">", 0, where=ASPECT)],
    hypotheses=f"{HIGH_DIMENSIONAL}; v_z ≥ 0, as in Section 2.1",
    correction=Correction(
        "It needs v_z > 0: the model allows v_z = 0, and then f = 0. What the proof shows is that c > 0.",
        [Inequality(f, ">", 0, where={**ASPECT, vz: ABOVE_ZERO})],
        consequence="missing hypothesis",
    ),
)
