"""Expansions of the coefficients for strong and for weak regularization (Lemmas D.18 to D.21, to any order)."""

from collections.abc import Callable
from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.series import Expansion, expand
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.symbols import ASPECT, OVERPARAMETERISED, T, alpha, ell, vx
from bigtheta.symbolic.derivation import Derivation, Named, Step, unnamed

QUANTITIES: dict[str, Callable[[Derivation], Expr]] = {
    "a": lambda known: known["a"],
    "b": lambda known: known["b"],
    "c": lambda known: known["c"],
    "D": lambda known: known["D"],
    "ratio": lambda known: (1 - known["b"]) / (1 - known["a"]),
    "a^T": lambda known: known["a"] ** T,
    "b^T": lambda known: known["b"] ** T,
}


def expansion(name: str, order: int, *, at: Expr = sp.oo, aspect: Expr | None = None) -> Expansion:
    """One of `QUANTITIES` in l = λ/v_x, through l^−order at infinity or l^order at zero.

    α stays symbolic unless `aspect` gives it. At zero a symbolic α is below 1: at α = 1 the series is in √l.
    """
    expr = QUANTITIES[name](coefficients())
    if aspect is not None:
        expr = expr.subs(alpha, aspect)
    if aspect == 1 and at == 0 and expr.has(T):  # a and b vanish like √l: take l^(T/2) out, and count orders from there
        rest = expand(sp.Pow(expr.base / sp.sqrt(ell), T, evaluate=False), ell, at=at, order=order)
        return Expansion(ell, tuple((T / 2 + power, c) for power, c in rest.terms), T / 2 + rest.remainder)
    return expand(expr, ell, at=at, order=order, ranges=ASPECT if at == sp.oo else OVERPARAMETERISED)


@cache
def laurent_expansions() -> Derivation:
    """Each of `QUANTITIES` through l^−3, confirmed by the fixed-point equation for 1 − b."""
    known = coefficients()
    a, b, c, D = (Named(name, known[name]) for name in "abcD")
    s, u = Named("s", ell + 1 + alpha), Named("u", 1 - known["b"])
    t = sp.Symbol("t", positive=True)
    v = Named("v", 1 - expansion("b", 3).as_expr())

    def passed(guess: Expr) -> Expr:
        return (alpha - (1 + alpha) * guess + guess**2) / ell

    def expanded(why: str, lhs: Expr, order: int, *via: Expr, x: Expr = ell) -> Step:
        found = expand(unnamed(lhs), x, at=sp.oo if x == ell else 0, order=order, ranges=ASPECT)
        terms = sp.Add(*(sp.factor(coefficient) * x**power for power, coefficient in found.terms))
        return Step(why, lhs, terms, ASPECT, via=via, remainder=x**found.remainder)

    steps = (
        expanded("Everything comes from the binomial series of one square root.", sp.sqrt(1 - t), 2, x=t),
        Step(
            "With s = l + 1 + α, D² is s² − 4α. Take t = 4α/s². This is Lemma D.21.",
            D,
            s - 2 * alpha / s,
            ASPECT,
            via=(s * sp.sqrt(1 - 4 * alpha / s**2),),
            remainder=ell**-3,
        ),
        expanded("To turn powers of s into powers of l, use the geometric series.", 1 / s, 3),
        expanded("Put that in, and keep the next term of the root too, which is −2α²/s³.", D, 3),
        expanded("In b the terms that grow cancel.", b, 3, (D + 1 - alpha - ell) / 2),
        expanded(
            "The series converges for large l, so it may be differentiated term by term. In a, the coefficient of "
            "l^−k is k + 1 times that in b.",
            a,
            3,
            b - ell * sp.Derivative(b, ell),
        ),
        expanded("The same derivative gives c, which starts at l^−2.", c, 4, sp.Derivative(b, ell) / vx),
        expanded("Divide the series of 1 − b by that of 1 − a. The factors α/l cancel.", (1 - b) / (1 - a), 2),
        expanded("For a fixed T, raise the series of a by the binomial theorem.", a**T, 2),
        expanded("Likewise for b.", b**T, 2),
        Step(
            "For a second route, write the quadratic in u = 1 − b. From u = 0, each pass through its right side fixes "
            "one more power of 1/l.",
            u,
            passed(u),
            ASPECT,
        ),
        Step("The terms v of 1 − b that we found do come back.", passed(v), v, ASPECT, remainder=ell**-4),
    )
    results = {name: expansion(name, 3).as_expr() for name in QUANTITIES}
    setting = "Strong regularization means l = λ/v_x → ∞, with α fixed. We expand D, and read b, a and c from it."
    return Derivation("Laurent expansions at large λ", steps, results, setting, (coefficients,))
