"""Each function that an expression may hold, on balls, with its cost."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from operator import methodcaller
from typing import Any

import sympy as sp
from flint import acb, arb

from bigtheta.checks.evaluation.counting import COUNTING
from bigtheta.checks.evaluation.nodes import Agm, Either, Exp, Expm1, Log1p, LogGamma, LogRising, PowerProduct, PowerSum
from bigtheta.checks.evaluation.runs import expm1
from bigtheta.checks.evaluation.special import SPECIAL
from bigtheta.numeric.summation.rays import NAN, TINY, around
from bigtheta.numeric.summation.work import spend
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

CONSTANTS: dict[Any, Callable[[], Any]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
    sp.I: lambda: acb(0, 1),
}


def power(base: Any, by: Any) -> Any:
    value = base**by
    if value.is_finite() or isinstance(value, acb) or not (base.contains(0) and by > 0):
        return value
    # FLINT gives nan for a power of a ball around zero.
    return around(base.abs_upper() ** by)


def either(first: Any, second: Any) -> Any:
    return first if first.is_finite() and not second.rad() < first.rad() else second


def _hyperbolic(name: str, order: int) -> Callable[[Any], Any]:
    """One that is x^order near 0, where FLINT's shares the weakness of its expm1."""
    return lambda x: x**order * (1 + around(x)) if abs(x) < TINY else getattr(x, name)()


_METHODS = "exp log sin cos tan cot sec csc sinc asin acos atan cosh sech asinh acosh atanh"
ELEMENTARY: dict[Any, Callable[..., Any]] = {
    **{getattr(sp, name): methodcaller(name) for name in (*_METHODS.split(), "floor")},
    Exp: methodcaller("exp"),
    Expm1: expm1,
    sp.sinh: _hyperbolic("sinh", 1),
    sp.tanh: _hyperbolic("tanh", 1),
    sp.csch: _hyperbolic("csch", -1),
    sp.coth: _hyperbolic("coth", -1),
    Log1p: methodcaller("log1p"),
    Either: either,
    sp.acot: lambda x: (1 / x).atan() if x != 0 else arb.pi() / 2 - x.atan(),
    sp.acoth: lambda x: (1 / x).atanh(),
    sp.Abs: abs,
    sp.sign: methodcaller("sgn"),
    sp.ceiling: methodcaller("ceil"),
    sp.frac: lambda x: x - x.floor(),
    sp.Min: lambda *values: reduce(arb.min, values),
    sp.Max: lambda *values: reduce(arb.max, values),
    sp.re: lambda z: z.real,
    sp.im: lambda z: z.imag,
}
FUNCTIONS = ELEMENTARY | COUNTING | SPECIAL
COSTS = dict.fromkeys(ELEMENTARY, 1) | dict.fromkeys(COUNTING, 6) | dict.fromkeys(SPECIAL, 25)
COSTS |= dict.fromkeys((sp.erf, sp.erfc, sp.LambertW, Agm, PowerSum, PowerProduct), 8)
"""In units of the budget."""

EXACT: dict[Any, Callable[..., Any]] = {
    sp.floor: lambda x: x // 1,
    sp.ceiling: lambda x: -(-x // 1),
    sp.frac: lambda x: x % 1,
    sp.sign: lambda x: (x > 0) - (x < 0),
    sp.Abs: abs,
    sp.Min: min,
    sp.Max: max,
    Either: lambda first, _: first,
}
"""Those that take fractions to fractions."""


_COMPLEX = {sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh, sp.atan, sp.Abs, sp.re, sp.im}
_COMPLEX |= {
    Exp,
    Expm1,
    Log1p,
    Either,
    LogGamma,
    LogRising,
    sp.gamma,
    sp.loggamma,
    sp.factorial,
    sp.erf,
    sp.erfc,
    sp.zeta,
}


@lru_cache(maxsize=4096)
def is_complex(expr: Expr) -> bool:
    return expr.func not in (sp.re, sp.im, sp.Abs) and (expr is sp.I or any(map(is_complex, expr.args)))


def on_balls(expr: Expr) -> Callable[..., Any]:
    """The function at the head of expr."""
    if expr.func not in FUNCTIONS or (expr.func not in _COMPLEX and is_complex(expr)):
        raise Unsupported(f"cannot evaluate {expr.func} here")
    return FUNCTIONS[expr.func]


def applied(expr: Expr, *arguments: Any) -> Any:
    """One call outside a summand."""
    spend(10 * COSTS[expr.func])
    if not all(argument.is_finite() for argument in arguments) and expr.func is not Either:
        return NAN
    return on_balls(expr)(*arguments)


def exactly(function: Any, *arguments: Fraction) -> Fraction:
    return Fraction(EXACT[function](*arguments))
