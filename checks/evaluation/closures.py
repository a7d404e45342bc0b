"""An expression in one index as nested closures on balls, with all that is free of the index worked out once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol, TypeAlias

import sympy as sp
from flint import arb, ctx

from bigtheta.checks.evaluation.functions import COSTS, either, on_balls, power
from bigtheta.checks.evaluation.nodes import Either
from bigtheta.checks.evaluation.stable import ACCUMULATIONS, ROUNDINGS
from bigtheta.numeric.summation.rays import NAN, Function, around
from bigtheta.symbolic.algebra.ratio import Expr

FAST = 100
"""From this argument on, an envelope does not follow single oscillations."""


class Scope(Protocol):
    def constant(self, expr: Expr, bits: int) -> Any: ...

    def inner(self, expr: Expr, index: Expr) -> Function: ...

    def scale(self, expr: Expr, index: Expr) -> int: ...


Plan: TypeAlias = Callable[[Scope, int], Any]
"""Given the constants and their precision, a closure."""


def compiled(expr: Expr, index: Expr, scope: Scope, *, blurred: bool = False) -> Function:
    """expr as a function of the index. If `blurred`, fast oscillations become balls around their whole range."""
    plan, tiers = _plan(expr, index, blurred), {}

    def function(x: arb) -> Any:
        tier = (ctx.prec >> 9).bit_length()
        if tier not in tiers:
            tiers[tier] = plan(scope, 640 << tier)
        return tiers[tier](x)

    return function


@lru_cache(maxsize=4096)
def cost(expr: Expr, index: Expr) -> float:
    """Of one value, in units of the budget."""
    if expr == index or not expr.has(index) or isinstance(expr, ACCUMULATIONS):
        return 0
    if expr.func is Either:
        return 0.4 + cost(expr.args[0], index)
    own = COSTS.get(expr.func, 1 if expr.is_Pow else 0.3 * len(expr.args))
    return own + sum(cost(argument, index) for argument in expr.args)


@lru_cache(maxsize=4096)
def _plan(expr: Expr, index: Expr, blurred: bool) -> Plan:
    if expr == index:
        return lambda scope, bits: _identity
    if index not in expr.free_symbols:
        return lambda scope, bits: _constant(scope.constant(expr, bits))
    if isinstance(expr, ACCUMULATIONS):
        return lambda scope, bits: scope.inner(expr, index)
    if expr.is_Add or expr.is_Mul:
        fixed = expr.func(*(argument for argument in expr.args if index not in argument.free_symbols))
        parts = [_plan(argument, index, blurred) for argument in expr.args if index in argument.free_symbols]
        join = _added if expr.is_Add else _multiplied
        return lambda scope, bits: join(
            None if fixed == expr.identity else scope.constant(fixed, bits), [part(scope, bits) for part in parts]
        )
    parts = [_plan(argument, index, blurred) for argument in expr.args]
    if expr.func is Either:
        return lambda scope, bits: _either(parts[0](scope, bits), lambda: parts[1](scope, bits))
    if expr.func in ROUNDINGS:
        return lambda scope, bits: _rounded(on_balls(expr), parts[0](scope, bits), scope.inner(expr, index))
    if expr.is_Pow and expr.exp.is_Rational:
        return lambda scope, bits: _raised(parts[0](scope, bits), expr.exp, scope.constant(expr.exp, bits))
    function = power if expr.is_Pow else on_balls(expr)
    if blurred and expr.func in _WAVY:
        function = _blurred(function, _WAVY[expr.func])
    return lambda scope, bits: _called(function, [part(scope, bits) for part in parts])


def _bessel_envelope(order: arb, x: arb) -> arb | None:
    return x.rsqrt() if x > 2 * abs(order) else None


_WAVY: dict[Any, Callable[..., arb | None]] = {
    sp.sin: lambda x: arb(1),
    sp.cos: lambda x: arb(1),
    sp.sinc: lambda x: 1 / x,
    sp.besselj: _bessel_envelope,
    sp.bessely: _bessel_envelope,
}
"""A bound on each function that oscillates, for large arguments."""


def _blurred(function: Callable[..., Any], envelope: Callable[..., arb | None]) -> Callable[..., Any]:
    def value(*arguments: Any) -> Any:
        fast = isinstance(arguments[-1], arb) and abs(arguments[-1]) > FAST
        return around(bound) if fast and (bound := envelope(*arguments)) is not None else function(*arguments)

    return value


def _identity(x: arb) -> arb:
    return x


def _constant(value: Any) -> Function:
    return lambda _: value


def _added(fixed: Any, parts: list[Function]) -> Function:
    f = parts[0]
    if fixed is None:
        g = parts[1] if len(parts) == 2 else _added(None, parts[1:])
        return lambda x: f(x) + g(x)
    if len(parts) > 1:
        f = _added(None, parts)
    return (lambda x: fixed + x) if f is _identity else lambda x: fixed + f(x)


def _multiplied(fixed: Any, parts: list[Function]) -> Function:
    f = parts[0]
    if fixed is None:
        g = parts[1] if len(parts) == 2 else _multiplied(None, parts[1:])
        return lambda x: f(x) * g(x)
    if len(parts) > 1:
        f = _multiplied(None, parts)
    return (lambda x: fixed * x) if f is _identity else lambda x: fixed * f(x)


def _raised(f: Function, by: Expr, ball: arb) -> Function:
    if by == -1:
        return lambda x: 1 / f(x)
    if by == 2:
        return lambda x: (value := f(x)) * value
    return (lambda x: power(f(x), ball)) if by > 0 else lambda x: f(x) ** ball


def _either(first: Function, plan: Callable[[], Function]) -> Function:
    second: list[Function] = []

    def value(x: arb) -> Any:
        found = first(x)
        if found.rel_accuracy_bits() > 30:
            return found
        if not second:
            second.append(plan())
        return either(found, second[0](x))

    return value


def _rounded(rounding: Function, f: Function, exact: Function) -> Function:
    """A ball around a whole number, such as n·(1/k), has no floor; the fraction has one."""

    def value(x: arb) -> arb:
        argument = f(x)
        return exact(x) if 0 < argument.rad() < 1e-9 and argument.contains_integer() else rounding(argument)

    return value


def _called(function: Callable[..., Any], parts: list[Function]) -> Function:
    f = parts[0]
    if len(parts) == 1:
        return lambda x: function(f(x))

    def value(x: arb) -> Any:
        arguments = [part(x) for part in parts]
        return function(*arguments) if all(argument.is_finite() for argument in arguments) else NAN

    return value
