"""The gamma function and its relatives on balls, through logarithms where the arguments are large."""

from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import arb, ctx

from bigtheta.checks.evaluation.nodes import (
    LogGamma,
    LogRising,
)
from bigtheta.numeric.summation.rays import NAN, around, exponent


def _is_large(x: arb) -> bool:
    return isinstance(x, arb) and bool(x > 1e9) and x.is_finite() and 3 * exponent(x) > ctx.prec


def _log_gamma(x: arb) -> arb:
    if not _is_large(x):
        return x.lgamma()
    return (x - 0.5) * x.log() - x + (2 * arb.pi()).log() / 2 + 1 / (12 * x) + around(x**-3)


def _log_rising(x: arb, a: arb) -> arb:
    """log Γ(x + a) − log Γ(x), from the difference of Stirling's series where they would cancel."""
    y = x + a
    if not (_is_large(x) and _is_large(y)):
        return _log_gamma(y) - _log_gamma(x)
    return (x - 0.5) * (a / x).log1p() + a * (y.log() - 1) - a / (12 * x * y) + around(x**-3 + y**-3)


def gamma(x: Any) -> Any:
    return _log_gamma(x).exp() if _is_large(x) else x.gamma()


def _rising(x: arb, n: arb) -> arb:
    if x > 0 and x + n > 0:
        return _log_rising(x, n).exp() if not (n.is_integer() and 0 <= n < 100) else x.rising(n)
    if n.is_integer() and x + n < 1 and x < 1:
        return n.cos_pi() * _log_rising(1 - x - n, n).exp()
    return gamma(x + n) * x.rgamma()


def _binomial(n: arb, k: arb) -> arb:
    if k.is_integer() and k < 0:
        return arb(0)
    if n.is_integer() and k.is_integer() and 0 <= n < 2000:
        return arb.bin_uiui(int(n.unique_fmpz()), int(k.unique_fmpz())) if k <= n else arb(0)
    return _rising(n - k + 1, k) * (k + 1).rgamma()


def _double_factorial(n: arb) -> arb:
    return 2 ** (n / 2) * gamma(n / 2 + 1) * (2 / arb.pi()) ** ((1 - n.cos_pi()) / 4)


def _bernoulli(n: arb) -> arb:
    if not (n.is_integer() and n >= 0):
        return NAN
    if n < 2:
        return 1 / (1 + n)
    return -2 * (n / 2).cos_pi() * gamma(n + 1) * n.zeta() / (2 * arb.pi()) ** n


def _fibonacci(n: arb) -> arb:
    if n.is_integer() and 0 <= n < 1000:
        return arb.fib(int(n.unique_fmpz()))
    golden = ((1 + arb(5).sqrt()) / 2) ** n
    return (golden - n.cos_pi() / golden) / arb(5).sqrt()


def _subfactorial(n: arb) -> arb:
    """n!/e is within 1/(n + 1) of it."""
    near = gamma(n + 1) / arb.const_e()
    return NAN if not n.is_integer() else arb(1) if n.is_zero() else (near + 0.5).floor()


COUNTING: dict[Any, Callable[..., Any]] = {
    LogGamma: _log_gamma,
    LogRising: _log_rising,
    sp.gamma: gamma,
    sp.loggamma: _log_gamma,
    sp.factorial: lambda n: gamma(n + 1),
    sp.factorial2: _double_factorial,
    sp.binomial: _binomial,
    sp.beta: lambda a, b: gamma(b) / _rising(a, b) if a > b else gamma(a) / _rising(b, a),
    sp.RisingFactorial: _rising,
    sp.FallingFactorial: lambda x, n: _rising(x - n + 1, n),
    sp.catalan: lambda n: _binomial(2 * n, n) / (n + 1),
    sp.fibonacci: _fibonacci,
    sp.subfactorial: _subfactorial,
    sp.bernoulli: _bernoulli,
}
