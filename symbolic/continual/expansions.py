"""Expansions of the coefficients for strong and for weak regularization (Lemmas D.18 to D.21, to any order)."""

from collections.abc import Callable
from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.series import Expansion, expand
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.symbols import ASPECT, OVERPARAMETERISED, T, alpha, ell
from bigtheta.symbolic.derivation import Derivation, Step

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
    u = sp.Symbol("u", positive=True)
    below = {**ASPECT, u: sp.Interval.open(0, alpha)}
    strength = (1 - u) * (alpha - u) / u
    rational = {"b": 1 - u, "D": alpha / u - u, "a": alpha * (1 - u) ** 2 / (alpha - u**2)}
    steps = [
        Step(f"With u = 1 − b, l = (1 − u)(α − u)/u and {name} is rational.", known[name].subs(ell, strength), f, below)
        for name, f in rational.items()
    ]
    results = {name: expansion(name, 3).as_expr() for name in QUANTITIES}
    first_terms = 1 - results["b"]
    iterated = (alpha - (1 + alpha) * first_terms + first_terms**2) / ell
    steps.append(
        Step(
            "u = (α − (1 + α) u + u²)/l, so each pass through this map fixes one more power of 1/l.",
            first_terms,
            expand(iterated, ell, at=sp.oo, order=3).as_expr(),
        )
    )
    slope = results["b"].diff(ell)
    steps.append(Step("a = b − l b′, term by term.", results["a"], results["b"] - ell * slope))
    return Derivation("Laurent expansions at large λ", tuple(steps), results)
