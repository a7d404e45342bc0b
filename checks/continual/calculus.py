"""Lemmas D.8, D.16 and D.17: facts of calculus that Appendix E leans on."""

import sympy as sp

from bigtheta.checks import Claim, Series, Widening
from bigtheta.checks.continual.notation import quantity
from bigtheta.symbolic.algebra.ratio import Expr

x = sp.Symbol("x", positive=True)
k = sp.Symbol("k", nonnegative=True, integer=True)
_u, _free = sp.Symbol("u"), sp.symbols("g_:7", real=True)


def _g(k: Expr, *free: Expr) -> Expr:
    """A function analytic at 0, with an endless series whose first k + 3 coefficients are arbitrary."""
    return sum(free[j] * _u**j for j in range(k + 3)) / (1 + _u)


def _taylor_slope(k: Expr, x: Expr, *free: Expr) -> Expr:
    """P_k′ at 1/x."""
    return sum((_g(k, *free).diff(_u, j + 1).subs(_u, 0) / (x**j * sp.factorial(j)) for j in range(k)), sp.S.Zero)


h = quantity("h", k, x, *_free, exact=lambda k, x, *free: _g(k, *free).subs(_u, 1 / x))
P_slope = quantity("P_slope", k, x, *_free, exact=_taylor_slope)

lemD_8 = Claim(
    "continual/lemD.8",
    "A continuous function with two finite limits is bounded",
    unchecked="It is about arbitrary continuous functions. Lemmas D.11, D.13 and D.15 are checked without it.",
)

lemD_16 = Claim(
    "continual/lemD.16",
    "An expansion at infinity may be differentiated",
    [Series(sp.Derivative(h, x), -P_slope / x**2, x ** -(k + 2), x, where={k: Widening([2, 1, 0], [3, 4])})],
    hypotheses="h(x) = g(1/x), tested on rational g with k + 3 free Taylor coefficients. P_k is read as in the proof, "
    "as the Taylor polynomial through x^k, so that R = O(x^(k+1)). The printed R = O(x^k) alone would be one order "
    "short: take g = x^k and P_k = 0",
)

lemD_17 = Claim(
    "continual/lemD.17",
    "A continuous function with a limit at ∞ is bounded",
    unchecked="It is about arbitrary continuous functions on [δ, ∞).",
)
