"""Special functions of large order, as integrals and sums whose cost does not grow with it."""

from functools import lru_cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr

_t, _k = sp.Dummy("t", positive=True), sp.Dummy("k", integer=True, positive=True)

REPRESENTED = {
    sp.uppergamma: lambda v, x: sp.Integral(_t ** (v - 1) * sp.exp(-_t), (_t, x, sp.oo)),
    sp.lowergamma: lambda v, x: sp.Integral(_t ** (v - 1) * sp.exp(-_t), (_t, 0, x)),
    sp.expint: lambda v, x: sp.Integral(_t**-v * sp.exp(-x * _t), (_t, 1, sp.oo)),
    sp.zeta: lambda v, x: sp.Sum((_k - 1 + x) ** -v, (_k, 1, sp.oo)),
    sp.polylog: lambda v, x: sp.Sum(x**_k * _k**-v, (_k, 1, sp.oo)),
    sp.besselk: lambda v, x: sp.Integral(_t ** (v - 1) * sp.exp(-x * (_t + 1 / _t) / 2), (_t, 0, sp.oo)) / 2,
    sp.besseli: lambda v, x: _poisson(v, x),
    sp.besselj: lambda v, x: _schlaefli(sp.cos, v, x, -sp.sin(sp.pi * v)),
    sp.bessely: lambda v, x: _schlaefli(sp.sin, v, x, -sp.cos(sp.pi * v)) - _decay(-v, x),
}


@lru_cache(maxsize=256)
def represented(expr: Expr, *, beyond: bool) -> Expr:
    """For a positive order and argument. `beyond` is whether the argument exceeds the order."""
    return (_watson if expr.func is sp.besselj and not beyond else REPRESENTED[expr.func])(*expr.args)


def _poisson(v: Expr, x: Expr) -> Expr:
    integral = sp.Integral((1 - _t**2) ** (v - sp.S.Half) * (sp.exp(x * _t) + sp.exp(-x * _t)), (_t, 0, 1))
    return (x / 2) ** v * integral / (sp.sqrt(sp.pi) * sp.gamma(v + sp.S.Half, evaluate=False))


def _watson(v: Expr, x: Expr) -> Expr:
    """J along its path of steepest descent."""
    height = x * sp.sin(_t) / v
    exponent = sp.acosh(_t / height) - sp.cos(_t) * sp.sqrt(_t**2 - height**2) / sp.sin(_t)
    return sp.Integral(sp.exp(-v * exponent), (_t, 0, sp.pi)) / sp.pi


def _schlaefli(wave: type[Expr], v: Expr, x: Expr, weight: Expr) -> Expr:
    return sp.Integral(wave(x * sp.sin(_t) - v * _t), (_t, 0, sp.pi)) / sp.pi + weight * _decay(v, x)


def _decay(v: Expr, x: Expr) -> Expr:
    return sp.Integral(_t ** (-v - 1) * sp.exp(-x * (_t - 1 / _t) / 2), (_t, 1, sp.oo)) / sp.pi
