"""Lemma 5 and Eqs. 32 to 36: whether one more task helps."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality, Series
from bigtheta.checks.continual.cases import ABOVE_ZERO, IID_TEACHERS
from bigtheta.checks.continual.notation import formula, quantity
from bigtheta.checks.continual.quantities import WITH_COEFFICIENTS, G, a, b, balance, d_lambda, in_lambda
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.series import expand
from bigtheta.symbolic.continual.optimum import risk_slope
from bigtheta.symbolic.continual.risk import iid_risk
from bigtheta.symbolic.continual.symbols import ASPECT, OVERPARAMETERISED, S, T, W, alpha, ell, lam, vx, vz

_SINGLE = {**ASPECT, S: 0, vz: ABOVE_ZERO}
_STATIONARY = {**_SINGLE, W: balance}
_ONE_TEACHER = f"{IID_TEACHERS}; S = 0 and v_z > 0"
_NEXT = G.xreplace({T: T + 1})

lem5 = Claim(
    "continual/lem5",
    "More tasks help one teacher, and in the end harm many",
    [
        Inequality(_NEXT, "<", G, where=_STATIONARY, label="one teacher: at λ*(T), one more task lowers the risk"),
        Series(G, 0, 1 / ell, ell, where={**_SINGLE, W: 0}, label="one teacher, at zero: the least risk stays 0"),
        Inequality(
            _NEXT - G,
            ">",
            2 * S / (T * (T + 1)) - W * a**T - 2 * S * b**T,
            where={**ASPECT, S: ABOVE_ZERO, vz: ABOVE_ZERO},
            label="many teachers, and footnote 6: the bound is positive for large T, as a, b < 1",
        ),
    ],
    hypotheses=f"{IID_TEACHERS}; v_z > 0. For one teacher with W > 0, λ* is a stationary point, and W is written as "
    "the signal that makes λ one. With W = 0, λ* = ∞, and 'decreasing' is read weakly, as in Theorem 7",
    rests_on=[f"continual/{name}" for name in ("cor4", "eq32", "eq34", "eq35", "eq36", "lemD.1", "lemD.2", "lemD.10")],
    derivations=[iid_risk, risk_slope],
)

_s, _z = ell + sp.sqrt(ell**2 + 2 * ell * (1 + alpha) + (1 - alpha) ** 2), vz / vx
_NOISE_FALL = in_lambda(_z * (1 - a**T) / _s**2) * d_lambda(_s)

eq32 = Claim(
    "continual/eq32",
    "The risk for one teacher, and its slope",
    [
        Identity(G, a**T * W + _z * (1 - a**T) / _s, where=_SINGLE),
        Identity(
            d_lambda(G),
            in_lambda((W - _z / _s) * T * a ** (T - 1)) * d_lambda(a) - _NOISE_FALL,
            where=_SINGLE,
            label="Eq. 33",
        ),
    ],
    hypotheses=f"{_ONE_TEACHER}. Another w₀ only turns W into ‖w₀ − w*‖²",
    rests_on=["continual/thm3"],
)

_UNREGULARIZED = {**_SINGLE, **OVERPARAMETERISED, lam: 0}

eq34 = Claim(
    "continual/eq34",
    "A little regularization helps one noisy teacher",
    [
        Identity(d_lambda(G), -_z * (1 - (1 - alpha) ** T) / (1 - alpha) ** 2 * d_lambda(_s), where=_UNREGULARIZED),
        Inequality(d_lambda(G), "<", 0, where=_UNREGULARIZED),
    ],
    hypotheses=f"{_ONE_TEACHER}; α < 1",
    rests_on=["continual/eq32", "continual/lemD.3"],
)


def _first_coefficient(expr: Expr) -> Expr:
    return expand(expr, ell, at=sp.oo, order=3, ranges=ASPECT).terms[0][1]


_FINAL_SLOPE = quantity("leading_coefficient", sp.Derivative(G, ell), exact=_first_coefficient)
"""The first term of the slope's Laurent series, whose sign is that of the slope for all large λ."""

eq35 = Claim(
    "continual/eq35",
    "Too much regularization harms one teacher",
    [Inequality(_FINAL_SLOPE, ">", 0, where={**_SINGLE, W: signal}) for signal in (ABOVE_ZERO, 0)],
    hypotheses=f"{_ONE_TEACHER}. The slope tends to 0, so 'its limit is positive' is read as 'it is positive for all "
    "large λ'",
    rests_on=["continual/eq32", "continual/lemD.16", "continual/lemD.18"],
    correction=Correction(
        "It needs w* ≠ w₀, which Lemma 5 does not assume. With W = 0, Eq. 32 is (v_z/v_x)(1 − a^T)/(l + D), which "
        "falls for every λ, as a and D rise: there is no stationary point. The least risk is then 0 for every T, so "
        "Lemma 5 stands, though not strictly.",
        [
            Inequality(_FINAL_SLOPE, ">", 0, where={**_SINGLE, W: ABOVE_ZERO}),
            Inequality(sp.Derivative(G, ell), "<", 0, where={**_SINGLE, W: 0}),
        ],
        consequence="missing hypothesis",
    ),
)

_DRIFT = in_lambda(formula("dG_dT", lambda: iid_risk()["risk"].diff(T).xreplace(WITH_COEFFICIENTS), *G.args))
_AT_OPTIMUM = {**_SINGLE, W: in_lambda(balance)}
_a = in_lambda(a)

eq36 = Claim(
    "continual/eq36",
    "How the least risk for one teacher moves with T",
    [Identity(_DRIFT, T * d_lambda(a) * sp.log(_a) * _NOISE_FALL, where=_AT_OPTIMUM)],
    hypotheses=f"{_ONE_TEACHER}; W is written as the signal that makes λ a stationary point",
    rests_on=["continual/eq32", "continual/lemD.2", "continual/lemD.3"],
    derivations=[risk_slope],
    correction=Correction(
        "The factor t da/dλ must be a/(t da/dλ): the condition for a stationary point has to be divided by it. At "
        "α = v_x = t = 1 and λ = ½, a = 1/3 and da/dλ = 8/27, so the factor is 9/8, not 8/27. Both are positive, and "
        "Lemma 5 uses only the sign.",
        [
            Identity(_DRIFT, _a / (T * d_lambda(a)) * sp.log(_a) * _NOISE_FALL, where=_AT_OPTIMUM),
            Inequality(_DRIFT, "<", 0, where=_AT_OPTIMUM),
        ],
        consequence="slip",
    ),
)
