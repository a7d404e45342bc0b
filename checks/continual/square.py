"""Lemmas D.10, D.11 and D.13 to D.15: square data, α = 1, where the coefficients go like √l as l → 0."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality, Series
from bigtheta.checks.continual.cases import ABOVE_ZERO
from bigtheta.checks.continual.coefficients import a_slope, b_slope
from bigtheta.checks.continual.quantities import a, b, f
from bigtheta.symbolic.continual.symbols import alpha, ell, vx, vz

_SQUARE, _NOISY = {alpha: 1}, {alpha: 1, vz: ABOVE_ZERO}
_HYPOTHESES = "n, d → ∞ with n/d → α = 1; l = λ/v_x"
_BOUNDED = f"{_HYPOTHESES}. The paper names no bound, so we supply one; m ≥ 0 is the excess over the least power"
m = sp.Symbol("m", nonnegative=True)

lemD_10 = Claim(
    "continual/lemD.10",
    "For α = 1, a and b vanish as λ → 0",
    [
        *(Series(x, 0, sp.sqrt(ell), ell, to=0, where=_SQUARE) for x in (a, b)),
        Identity(a, 1 / sp.sqrt(1 + 4 / ell), where=_SQUARE, label="Eq. 18"),
        Identity(b, (-ell + sp.sqrt(ell**2 + 4 * ell)) / 2, where=_SQUARE, label="Eq. 19"),
    ],
    hypotheses=_HYPOTHESES,
)

lemD_11 = Claim(
    "continual/lemD.11",
    "For α = 1, powers of a and b tame their slopes",
    [
        Inequality(abs(a ** (2 + m) * a_slope), "<=", 1, where=_SQUARE),
        Inequality(abs(b ** (3 + m) * b_slope), "<=", 1, where=_SQUARE),
    ],
    hypotheses=_BOUNDED,
    rests_on=["continual/eq16", *(f"continual/lemD.{k}" for k in (2, 3, 4, 8, 9, 10))],
)

_f_slope = sp.Derivative(f, ell)

lemD_13 = Claim(
    "continual/lemD.13",
    "For α = 1, powers of a tame the noise term",
    [
        Inequality(abs(a ** (4 + m) * _f_slope), "<=", vz / vx, where=_SQUARE),
        Inequality(abs(a ** (2 + m) * f), "<=", vz / vx, where=_SQUARE),
        Identity(a**4 * _f_slope, -2 * vz / vx * sp.sqrt(ell / (ell + 4) ** 7), where=_SQUARE, label="Eq. 20"),
    ],
    hypotheses=_BOUNDED,
    rests_on=["continual/eq21", *(f"continual/lemD.{k}" for k in (2, 8, 10))],
)

_SHAPE = ((ell + 2) / (ell * sp.sqrt(1 + 4 / ell)) - 1) * ell / (ell + 4)

eq21 = Claim(
    "continual/eq21",
    "The product a²f for α = 1",
    [Identity(a**2 * f, vx / (2 * vz) * _SHAPE, where=_NOISY)],
    hypotheses=f"{_HYPOTHESES}; v_z > 0",
    rests_on=["continual/lemD.10"],
    correction=Correction(
        "v_x and v_z have changed places: the factor is v_z/(2v_x). At l = ½, v_x = 1 and v_z = 2, a² = 1/9 and "
        "f = 2/3, so a²f = 2/27, where Eq. 21 gives 1/54. Lemma D.13 uses only the limits, and stands.",
        [Identity(a**2 * f, vz / (2 * vx) * _SHAPE, where=_SQUARE)],
        consequence="slip",
    ),
)

_ratio = (1 - b) / (1 - a)
_ratio_slope = sp.Derivative(_ratio, ell)

lemD_14 = Claim(
    "continual/lemD.14",
    "For α = 1, (1 − b)/(1 − a) = 1/(1 + a)",
    [Identity(_ratio, 1 / (1 + a), where=_SQUARE)],
    hypotheses=_HYPOTHESES,
)

lemD_15 = Claim(
    "continual/lemD.15",
    "For α = 1, (1 − b)/(1 − a) and its slope are bounded",
    [
        Inequality(abs(_ratio), "<=", 1, where=_SQUARE),
        Series(_ratio_slope, 0, 1, ell, where=_SQUARE, label="the slope, at large l"),
        Series(_ratio_slope, 0, 1, ell, to=0, where=_SQUARE, label="the slope, at small l"),
    ],
    hypotheses=_HYPOTHESES,
    rests_on=[f"continual/lemD.{k}" for k in (2, 8, 10, 14, 19)],
    correction=Correction(
        "The slope is not bounded, and the proof treats only the ratio. The ratio is 1/(1 + a) with a ~ √l/2, so its "
        "slope goes like −1/(4√l): it is −249.75 at l = 1e-6. But a times the slope is bounded, and Eq. 41, where the "
        "lemma is used, multiplies the slope by a^T. So Lemma E.4 and Theorem 6 lose nothing.",
        [
            Series(_ratio_slope, -1 / (4 * sp.sqrt(ell)), 1, ell, to=0, where=_SQUARE),
            Inequality(abs(a * _ratio_slope), "<=", "1/8", where=_SQUARE),
        ],
        consequence="slip",
    ),
)
