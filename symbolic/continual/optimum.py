"""The slope of the risk under i.i.d. teachers, and the strength at which it vanishes."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, lowest_terms
from bigtheta.symbolic.algebra.series import expand
from bigtheta.symbolic.continual import risk as iid
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.expansions import laurent_expansions
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, ell, vx, vz
from bigtheta.symbolic.derivation import Derivation, Named, Step

_A, _B = sp.symbols("A B", positive=True)
"""a^T and b^T."""
_PARTS = ("lasting", "with_a", "with_b")


@cache
def risk_slope() -> Derivation:
    """The derivative of the risk in l = λ/v_x, as `lasting` + `with_a` a^T + `with_b` b^T.

    The slope is linear in W. It vanishes where W is `balance`: the signal for which l is a stationary point.
    """
    # The steps use only the values and slopes of a, b and c at one point. So they are proved for general lines in l.
    lines = {x: x + sp.Dummy(positive=True) * ell for x in (iid.a, iid.b)} | {iid.c: iid.c + sp.Dummy(real=True) * ell}
    general = _slope(lines)
    a, b = Named("a", lines[iid.a]), Named("b", lines[iid.b])
    r = Named(r"r_{\infty}", iid.iid_risk()["distance"].xreplace(lines))
    slope = sp.Derivative(Named(r"\mathbb{E}[G_{T}]", iid.iid_risk()["risk"].xreplace(lines)), ell)
    g_0, g_a, g_b = (Named(f"g_{{{k}}}", general[name]) for k, name in zip("0ab", _PARTS, strict=True))
    steps = (
        Step(
            "The risk is linear in a^T and b^T. So is its slope, with coefficients g that hold no power T.",
            slope,
            g_0 + g_a * a**T + g_b * b**T,
        ),
        Step("The part that lasts is the slope of the limit.", g_0, sp.Derivative(r, ell)),
        Step("The product rule gives that of a^T.", g_a, T * (W - r) * sp.Derivative(sp.log(a), ell) - g_0),
        Step("In that of b^T, the factor T cancels.", g_b, 2 * S * sp.Derivative(sp.log(b), ell)),
        Step(
            "The signal enters only through W a^T. So the slope is linear in W, and vanishes at one value of it.",
            slope,
            sp.Derivative(a**T, ell) * (W - Named(r"W_{\mathrm{stationary}}", general["balance"])),
        ),
    )
    results = _slope({x: coefficients()[x.name] for x in lines})
    return Derivation("The slope of the risk", steps, results, needs=(iid.iid_risk,))


def _slope(values: dict[Expr, Expr]) -> dict[str, Expr]:
    """The results of `risk_slope`, with these functions of l for a, b and c."""
    a, b = values[iid.a], values[iid.b]
    risk = iid.iid_risk()["risk"].xreplace({iid.a**T: _A, iid.b**T: _B})
    rest, of_a, of_b = (x.xreplace(values) for x in (risk.subs({_A: 0, _B: 0}), risk.diff(_A), risk.diff(_B)))
    lasting = rest.diff(ell)
    with_a, with_b = (x.diff(ell) + T * x * base.diff(ell) / base for x, base in ((of_a, a), (of_b, b)))
    slope = lasting + with_a * a**T + with_b * b**T
    pull = T * a**T * a.diff(ell) / a
    return {"lasting": lasting, "with_a": with_a, "with_b": with_b, "balance": -slope.xreplace({W: 0}) / pull}


@cache
def optimal_strength() -> Derivation:
    """λ* as T → ∞, for W > 0 and some noise. Terms are dropped without a bound, so the results are formal.

    `leading` is Theorem 6's formula. The relative error of that is `error` if S > 0, and `single_error` if S = 0.
    `excess` is the risk above S(1 − 1/T) at λ*, and `floor` what remains of it at a strength l of order T.
    """
    slope, known = risk_slope(), coefficients()
    K, t, y0 = sp.symbols("K t y_0", positive=True)
    y1 = sp.Symbol("y_1", real=True)
    decay = _coefficient(known["a"].diff(ell) / known["a"], 2)
    bend = -_coefficient(known["a"].diff(ell) / known["a"], 3) / 2
    lasting, with_a, with_b = (_coefficient(slope[name], 2) for name in _PARTS)
    noise = sp.collect(sp.expand(-2 * lasting), S, sp.factor)

    y = y0 / t + y1 / t**2
    equation = sp.expand(with_a.diff(T) * t**2 * y**2 + with_b * y - K / 2)
    (square,) = sp.solve(equation.coeff(t, 0), y0**2)
    (second,) = sp.solve(equation.coeff(t, -1), y1)
    q = sp.log(T / square)
    shift = -2 * second / sp.sqrt(square * T)
    strength = decay * T / q
    signal = {**ASPECT, W: sp.Interval.open(0, sp.oo)}
    log_a, log_b = (sp.log(Named(name, known[name])) for name in "ab")
    root = sp.Symbol("y", positive=True)
    noises, first = vz / vx + S * (1 + alpha), Named("y_{0}", sp.sqrt(square))
    named_K = Named("K", noises)
    distance = iid.iid_risk()["distance"].xreplace({iid.a: known["a"], iid.b: known["b"], iid.c: known["c"]})
    steps = (
        Step("Take the logarithm of the series of a.", log_a, -decay / ell + bend / ell**2, ASPECT, remainder=ell**-3),
        Step(
            "That of b starts with half as much. So with y = exp(−αT/l), a^T ≈ y² and b^T ≈ y.",
            log_b,
            -decay / (2 * ell),
            ASPECT,
            formal=True,
            remainder=ell**-2,
        ),
        Step(
            "Put the series of a, b and c into r_∞. The two noises enter in one combination: call it K, so that this "
            "is K/(2l).",
            Named(r"r_{\infty}", distance),
            noises / ell / 2,
            ASPECT,
            remainder=ell**-2,
        ),
        Step(
            "Differentiate these three. Then each coefficient g of the slope starts at l^−2: keep that term of each.",
            Named(r"l^{2} \frac{\partial \mathbb{E}[G_{T}]}{\partial l}", with_a * root**2 + with_b * root + lasting),
            (2 * alpha * T * W + named_K / 2) * root**2 + 2 * alpha * S * root - named_K / 2,
            relation="≈",
        ),
        Step(
            "Set it to 0, drop K/2 beside 2αTW, and put y = y₀/√T + y₁/T. The first order fixes y₀.",
            2 * alpha * W * first**2,
            K / 2,
            signal,
            formal=True,
        ),
        Step("The second order fixes y₁.", Named("y_{1}", second), -S / (2 * W), signal, formal=True),
        Step(
            "Solve y = y₀/√T for l, and multiply by v_x. The term y₁/T moves this by a relative 1/(√T log T). If S = 0 "
            "it is absent, and the second term of log a gives the error.",
            Named(r"\lambda^{*}", vx * strength),
            2 * alpha * vx * T / sp.log(4 * alpha * T * W / K),
            signal,
            "~",
        ),
    )
    results = {
        "leading": vx * strength,
        "error": -shift / q,
        "single_error": -bend * T / strength**2 / q,
        "excess": _coefficient(distance, 1) / strength,
        "floor": W * sp.exp(-decay * T / ell),
    }
    results = {name: x.xreplace({K: noise}) for name, x in results.items()}
    setting = "We look for the zero of the slope where T and l are both large, and T/l² is small."
    return Derivation("The optimal strength", steps, results, setting, (laurent_expansions, risk_slope))


def _coefficient(expr: Expr, order: int) -> Expr:
    """The coefficient of l^−order as l → ∞."""
    return lowest_terms(dict(expand(expr, ell, at=sp.oo, order=order, ranges=ASPECT).terms)[sp.Integer(-order)])
