"""Eqs. 38 to 48: how far the risk after T tasks is from its limit."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality, Series
from bigtheta.checks.continual.cases import IID_TEACHERS, SEVERAL_TASKS
from bigtheta.checks.continual.quantities import G, G_limit, a, b, f
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, ell, vx, vz


def _d(expr: Expr) -> Expr:
    return sp.Derivative(expr, ell)


_RATIO, _GAP = (1 - b) / (1 - a), G - G_limit
_FADING = a**T * (W + S - 2 * S * _RATIO - f / (1 - a))

eq39 = Claim(
    "continual/eq39",
    "The risk less its limit",
    [Identity(_GAP, _FADING + 2 * S / T * (2 * b**T - 1), where=SEVERAL_TASKS, label="Eqs. 38 and 39")],
    hypotheses=f"{IID_TEACHERS}; T > 1",
    rests_on=["continual/cor4", "continual/corE.1"],
    correction=Correction(
        "2b^T must be b^T. The error is inherited from Eq. 25, and the algebra here is right. As λ → ∞ the risk tends "
        "to W + S and its limit in T to S, so their difference tends to W, not W + 2S/T. Lemma E.4 and Theorem 6 "
        "neglect this term, and stand.",
        [Identity(_GAP, _FADING + 2 * S / T * (b**T - 1), where=SEVERAL_TASKS)],
        consequence="slip",
    ),
)

_SIGNAL = T * a ** (T - 1) * _d(a)
_NOISE = f * (T * a ** (T - 1) - T * a**T + a**T) / (1 - a) ** 2 * _d(a)
_REST = -_d(f) * a**T / (1 - a) - 2 * S * (_SIGNAL * _RATIO + a**T * _d(_RATIO))
_SEEN = S * b ** (T - 1) * _d(b)

eq41 = Claim(
    "continual/eq41",
    "The slope of the risk less its limit",
    [
        Identity(
            sp.Abs(_d(_GAP), evaluate=False),
            sp.Abs(_SIGNAL + _NOISE + _REST + 4 * _SEEN, evaluate=False),
            where={**SEVERAL_TASKS, **held},
            label=label,
        )
        for label, held in (
            ("Eqs. 40 and 41", {}),
            ("without noise: the first term alone", {S: 0, vz: 0}),
            ("with W + S = 1 and S = 0: the sign of the second term", {S: 0, W: 1}),
        )
    ],
    hypotheses=f"{IID_TEACHERS}; T > 1",
    rests_on=["continual/eq39"],
    correction=Correction(
        "The first term lacks its factor W + S: without noise the difference is W a^T, with slope W T a^(T−1) a′. "
        "The second term needs a minus sign. The 4 of the last term, inherited from Eq. 25, must be 2. Only the sizes "
        "of the terms are used, so Eq. 42 stands.",
        [Identity(_d(_GAP), (W + S) * _SIGNAL - _NOISE + _REST + 2 * _SEEN, where=SEVERAL_TASKS)],
        consequence="slip",
    ),
)

_BOUND = (W + S + vz / vx) * T * a ** (T - 5) / (1 - a) ** 2 + S * T * b ** (T - 5)
_ZETA = 1 - alpha / (1 + alpha + ell)

eq42 = Claim(
    "continual/eq42",
    "That slope is exponentially small in T/λ",
    [
        Inequality(_d(_GAP), "<=", _BOUND, where=SEVERAL_TASKS),
        Inequality(_d(_GAP), ">=", -_BOUND, where=SEVERAL_TASKS),
        Inequality(sp.Max(a, b, evaluate=False), "<=", _ZETA, where=ASPECT, label="so 1/(1 − a)² = O(Λ²) too"),
        Inequality(_d(_ZETA), ">", 0, where=ASPECT, label="the bound at l = Λ serves for every smaller l"),
    ],
    hypotheses=f"{IID_TEACHERS}; T ≥ 5, and Λ bounds l, as in the proof's outline. The constants are made explicit: "
    "C₁ = W + S + v_z/v_x and C₂ = S",
    rests_on=[
        "continual/eq41",
        *(f"continual/lemD.{k}" for k in (2, 7, 9, 11, 13, 15, 16, 17, 19, 20)),
    ],
)

_EXPONENTIAL = (
    f"{IID_TEACHERS}; l = ψT/v_x with ψ = O(1) and T/l² → 0. For x → 1, 'x^T = exp(−kT/l)(1 + O(T/l²)), and so may be "
    "differentiated' is read as x′/x = k/l² + O(l⁻³), which gives both"
)
_A_POWER = Series(_d(a) / a, 2 * alpha / ell**2, ell**-3, ell, where=ASPECT, label="a^T ≈ exp(−2αv_x/ψ)")
_LAURENT = ["continual/lemD.16", "continual/lemD.18"]

eq43 = Claim(
    "continual/eq43",
    "b^T for λ near T",
    [Series(_d(b) / b, alpha / ell**2, ell**-3, ell, where=ASPECT, label="Eqs. 43 and 46: b^T ≈ exp(−αv_x/ψ)")],
    hypotheses=f"{_EXPONENTIAL}. Both sides carry the 2b^T of Eq. 39, so the equations are true as they stand",
    rests_on=_LAURENT,
)

eq44 = Claim(
    "continual/eq44",
    "The teachers' share of a^T for λ near T",
    [
        _A_POWER,
        Series(1 - 2 * _RATIO, 0, 1 / ell, ell, where=ASPECT, label="Eq. 44"),
        Series(_d(1 - 2 * _RATIO), 0, ell**-2, ell, where=ASPECT, label="Eq. 47"),
    ],
    hypotheses=_EXPONENTIAL,
    rests_on=[*_LAURENT, "continual/lemD.19"],
)

eq45 = Claim(
    "continual/eq45",
    "The label noise's share of a^T for λ near T",
    [
        _A_POWER,
        Series(f / (1 - a), vz / (2 * vx * ell), ell**-2, ell, where=ASPECT, label="Eq. 45"),
        Series(_d(f / (1 - a)), -vz / (2 * vx * ell**2), ell**-3, ell, where=ASPECT, label="Eq. 48"),
    ],
    hypotheses=_EXPONENTIAL,
    rests_on=[*_LAURENT, "continual/lemD.20"],
)
