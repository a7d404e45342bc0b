"""The slope of the risk under i.i.d. teachers, and the strength at which it vanishes."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, lowest_terms
from bigtheta.symbolic.algebra.series import expand
from bigtheta.symbolic.continual import risk as iid
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, ell, vx, vz
from bigtheta.symbolic.derivation import Derivation, Step

_A, _B = sp.symbols("A B", positive=True)
"""a^T and b^T."""


@cache
def risk_slope() -> Derivation:
    """The derivative of the risk in l = λ/v_x, as `lasting` + `with_a` a^T + `with_b` b^T.

    The slope is linear in W. It vanishes where W is `balance`: the signal for which l is a stationary point.
    """
    known = coefficients()
    a, b = known["a"], known["b"]
    values = {iid.a: a, iid.b: b, iid.c: known["c"]}
    risk = iid.iid_risk()["risk"].xreplace({iid.a**T: _A, iid.b**T: _B})
    rest, of_a, of_b = (x.xreplace(values) for x in (risk.subs({_A: 0, _B: 0}), risk.diff(_A), risk.diff(_B)))
    lasting = rest.diff(ell)
    with_a, with_b = (x.diff(ell) + T * x * base.diff(ell) / base for x, base in ((of_a, a), (of_b, b)))
    slope = lasting + with_a * a**T + with_b * b**T
    pull = T * a**T * a.diff(ell) / a
    balance = -slope.xreplace({W: 0}) / pull
    steps = (
        Step("The risk is linear in a^T and b^T.", iid.iid_risk()["risk"].xreplace(values).diff(ell), slope, ASPECT),
        Step("The signal enters only through W a^T.", slope, pull * (W - balance), ASPECT),
    )
    results = {"lasting": lasting, "with_a": with_a, "with_b": with_b, "balance": balance}
    return Derivation("The slope of the risk", steps, results)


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
    lasting, with_a, with_b = (_coefficient(slope[name], 2) for name in ("lasting", "with_a", "with_b"))
    noise = sp.collect(sp.expand(-2 * lasting), S, sp.factor)

    y = y0 / t + y1 / t**2
    equation = sp.expand(with_a.diff(T) * t**2 * y**2 + with_b * y - K / 2)
    (square,) = sp.solve(equation.coeff(t, 0), y0**2)
    (second,) = sp.solve(equation.coeff(t, -1), y1)
    q = sp.log(T / square)
    shift = -2 * second / sp.sqrt(square * T)
    strength = decay * T / q
    signal = {**ASPECT, W: sp.Interval.open(0, sp.oo)}
    steps = (
        Step(
            "log a = −2α/l + O(l⁻²) and log b is half of that. So with q = 2αT/l and y = exp(−q/2), a^T ≈ y² and "
            "b^T ≈ y.",
            decay,
            2 * _coefficient(known["b"].diff(ell) / known["b"], 2),
            formal=True,
        ),
        Step(
            "With K = v_z/v_x + S(1 + α), l² times the slope tends to (2αTW + K/2) y² + 2αS y − K/2.",
            with_a * y**2 + with_b * y + lasting,
            (2 * alpha * T * W + noise / 2) * y**2 + 2 * alpha * S * y - (vz / vx + S * (1 + alpha)) / 2,
            formal=True,
        ),
        Step(
            "Drop K/2 beside 2αTW, and put y = y₀/√T + y₁/T. The first two orders fix y₀ and y₁, and so q = −2 log y.",
            (equation.coeff(t, 0) + equation.coeff(t, -1) / t).subs({y0: sp.sqrt(square), y1: second}),
            sp.S.Zero,
            signal,
            formal=True,
        ),
        Step(
            "If S = 0, then y₁ = 0, and q moves by the next term of T log a, which is α(3 + α) T/l².",
            bend,
            alpha * (3 + alpha),
            formal=True,
        ),
    )
    distance = iid.iid_risk()["distance"].xreplace({iid.a: known["a"], iid.b: known["b"], iid.c: known["c"]})
    results = {
        "leading": vx * strength,
        "error": -shift / q,
        "single_error": -bend * T / strength**2 / q,
        "excess": _coefficient(distance, 1) / strength,
        "floor": W * sp.exp(-decay * T / ell),
    }
    return Derivation("The optimal strength", steps, {name: x.xreplace({K: noise}) for name, x in results.items()})


def _coefficient(expr: Expr, order: int) -> Expr:
    """The coefficient of l^−order as l → ∞."""
    return lowest_terms(dict(expand(expr, ell, at=sp.oo, order=order, ranges=ASPECT).terms)[sp.Integer(-order)])
