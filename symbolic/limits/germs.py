"""Smooth functions that are known only near 0, through a Taylor series that need not converge."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.series import Exhausted

_MAX_DERIVATIVE = 7


class Germ(sp.Function):  # type: ignore[misc]
    """Germ(z, k, *parameters) is the k-th derivative at z → 0. Each subclass stands for one definite function."""

    coefficient: ClassVar[Callable[..., Expr]]

    @classmethod
    def eval(cls, z: Expr, k: Expr, *parameters: Expr) -> Expr | None:
        return sp.factorial(k) * cls.coefficient(k, *parameters) if z == 0 else None


def germ(coefficient: Callable[..., Expr]) -> Callable[..., Expr]:
    """Turn (k, *parameters) ↦ the k-th Taylor coefficient into (z, *parameters) ↦ the function."""
    cached: Any = staticmethod(lru_cache(maxsize=256)(coefficient))
    function = type(coefficient.__name__, (Germ,), {"coefficient": cached})
    return lambda z, *parameters: function(z, 0, *parameters)


def rising(a: Expr, k: Expr) -> Expr:
    return sp.Mul(*(a + j for j in range(k)))


class LambertTail(sp.Function):  # type: ignore[misc]
    """The root v(σ, τ) of v + log(1 − τ + σv) = 0, which is analytic at σ = τ = 0."""

    @classmethod
    def eval(cls, sigma: Expr, tau: Expr) -> Expr | None:
        return -sp.log(1 - tau) if sigma == 0 else None


_RING, _SIGMA, _TAU, _V = sp.ring("sigma tau v", sp.ZZ)
_D = 1 - _TAU + _SIGMA * _V + _SIGMA


@lru_cache(maxsize=64)
def _tail_numerator(index: int, order: int) -> Any:
    """A derivative of v in σ or in τ, times D^(2·order − 1). The first ones are −v/D and 1/D."""
    slope = (-_V, _RING.one)[index]
    if order == 1:
        return slope
    last = _tail_numerator(index, order - 1)
    d_last, d_d = (p.diff(_RING.gens[index]) * _D + p.diff(_V) * slope for p in (last, _D))
    return d_last * _D - (2 * order - 3) * last * d_d


@lru_cache(maxsize=1024)
def _derivative(template: Expr, variable: Expr, order: int) -> Expr:
    return _derivative(template, variable, order - 1).diff(variable) if order else template


_SLOT = sp.Dummy(real=True)


def taylor_coefficient(node: Expr, index: int, point: Expr, order: int) -> Expr:
    """The coefficient of δ^order when argument number `index` of `node` is point + δ."""
    if isinstance(node, Germ):
        derivative = node.func(point, node.args[1] + order, *node.args[2:])
    elif isinstance(node, sp.exp):
        derivative = sp.exp(point)
    elif isinstance(node, sp.log):
        return -((-1) ** order) / (order * point**order) if order else sp.log(point)
    elif isinstance(node, sp.sin | sp.cos):
        turns = order + isinstance(node, sp.cos)
        derivative = (-1) ** (turns // 2) * (sp.cos if turns % 2 else sp.sin)(point)
    elif order > _MAX_DERIVATIVE:
        raise Exhausted
    elif isinstance(node, LambertTail) and order:
        sigma, tau = (point, node.args[1]) if index == 0 else (node.args[0], point)
        values = (sigma, tau, LambertTail(sigma, tau))
        derivative = _tail_numerator(index, order).as_expr(*values) / _D.as_expr(*values) ** (2 * order - 1)
    else:
        template = node.func(*node.args[:index], _SLOT, *node.args[index + 1 :])
        derivative = _derivative(template, _SLOT, order).xreplace({_SLOT: point})
    return derivative / sp.factorial(order)
