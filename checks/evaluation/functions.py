"""Functions of balls, kept away from the arguments at which FLINT stalls or gives nan for nothing."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from operator import methodcaller
from typing import Any

import sympy as sp
from flint import acb, arb, ctx

from bigtheta.checks.evaluation.runs import power_product, power_sum
from bigtheta.numeric.summation.rays import around, exponent
from bigtheta.numeric.summation.work import spend
from bigtheta.symbolic.algebra.ratio import Unsupported

Exp, Expm1, Log1p, LogGamma, LogRising, Agm, ZetaPastOne = sp.symbols(
    "Exp Expm1 Log1p LogGamma LogRising Agm ZetaPastOne", cls=sp.Function
)
"""Nodes of the stable forms, which sympy leaves alone."""
Either = sp.Function("Either")
"""Two forms of one number."""
InPhase, Quadrature = sp.symbols("InPhase Quadrature", cls=sp.Function)
"""The real and imaginary parts of (J + iY)·exp(−ix)."""
PowerSum, PowerProduct = sp.symbols("PowerSum PowerProduct", cls=sp.Function)

CONSTANTS: dict[Any, Callable[[], Any]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
    sp.I: lambda: acb(0, 1),
}
NAN = arb.nan()
_LARGEST_ORDER = 300


class LargeOrder(Unsupported):
    """FLINT's series would take too long: the function is better taken from an integral."""


def power(base: Any, by: Any) -> Any:
    value = base**by
    if value.is_finite() or isinstance(value, acb) or not (base.contains(0) and by > 0):
        return value
    # FLINT gives nan for a power of a ball around zero.
    return around(base.abs_upper() ** by)


def either(first: Any, second: Any) -> Any:
    return first if first.is_finite() and not second.rad() < first.rad() else second


def _is_large(x: arb) -> bool:
    return bool(x > 1e9) and x.is_finite() and 3 * exponent(x) > ctx.prec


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


def _gamma(x: Any) -> Any:
    return _log_gamma(x).exp() if isinstance(x, arb) and _is_large(x) else x.gamma()


def _rising(x: arb, n: arb) -> arb:
    if x > 0 and x + n > 0:
        return _log_rising(x, n).exp() if not (n.is_integer() and 0 <= n < 100) else x.rising(n)
    if n.is_integer() and x + n < 1 and x < 1:
        return n.cos_pi() * _log_rising(1 - x - n, n).exp()
    return _gamma(x + n) * x.rgamma()


def _binomial(n: arb, k: arb) -> arb:
    if k.is_integer() and k < 0:
        return arb(0)
    if n.is_integer() and k.is_integer() and 0 <= n < 2000:
        return arb.bin_uiui(int(n.unique_fmpz()), int(k.unique_fmpz())) if k <= n else arb(0)
    return _rising(n - k + 1, k) * (k + 1).rgamma()


def _double_factorial(n: arb) -> arb:
    return 2 ** (n / 2) * _gamma(n / 2 + 1) * (2 / arb.pi()) ** ((1 - n.cos_pi()) / 4)


def _real(value: acb) -> arb:
    return value.real if value.imag.contains(0) else NAN


def _zeta(s: Any, a: Any = None) -> Any:
    if isinstance(s, acb):
        _moderate(s, limit=1e4)
        return s.zeta() if a is None else s.zeta(a)
    first = arb(1) if a is None else a
    if first > 0 and s > ctx.prec * (first + 1):
        return first**-s * (1 + around(arb((1, -ctx.prec))))
    if a is None:
        return s.zeta() if s > -(2**ctx.prec) else NAN
    _moderate(s, limit=1e5)
    return _real(acb(s).zeta(a)) if a > -100 else NAN


def _zeta_past_one(x: arb) -> arb:
    return 1 / x + arb.const_euler() + around(x) if abs(x) < arb((1, -ctx.prec // 2)) else _zeta(1 + x)


def _erfc(x: Any) -> Any:
    """FLINT's bound on the effect of a radius is too crude far out."""
    if not (isinstance(x, arb) and x > 1000):
        return x.erfc()
    square, half = x * x, arb(0.5)
    return (-square).exp() * square.hypgeom_u(half, half) / arb.const_sqrt_pi()


def _erfi(x: arb) -> arb:
    return x.erfi() if not abs(x) > 1000 else 2 * x * (x * x).hypgeom_1f1(0.5, 1.5) / arb.const_sqrt_pi()


def _lower_gamma(a: arb, x: arb) -> arb:
    if a > 0 and (x < 1 or 2 * x < a):
        return power(x, a) * (-x).exp() * x.hypgeom_1f1(1, a + 1) / a
    return _with_order("gamma_lower")(a, x)


def _hankel(order: arb, x: arb) -> acb:
    """(J + iY)·exp(−ix), which does not oscillate."""
    _moderate(order)
    turn = acb(-order).exp_pi_i() * acb(0, -2) / arb.const_sqrt_pi()
    return turn * (2 * x) ** order * acb(0, -2 * x).hypgeom_u(order + 0.5, 2 * order + 1)


def _harmonic(n: arb, s: arb | None = None) -> arb:
    if s is None or s == 1:
        return (n + 1).digamma() + arb.const_euler()
    return s.zeta() - _zeta(s, n + 1)


def _polygamma(order: arb, x: Any) -> Any:
    if order.is_zero():
        return x.digamma()
    return -order.cos_pi() * _gamma(order + 1) * _zeta(order + 1, x) if order.is_integer() and order > 0 else NAN


def _bernoulli(n: arb) -> arb:
    if not (n.is_integer() and n >= 0):
        return NAN
    if n < 2:
        return 1 / (1 + n)
    return -2 * (n / 2).cos_pi() * _gamma(n + 1) * n.zeta() / (2 * arb.pi()) ** n


def _fibonacci(n: arb) -> arb:
    if n.is_integer() and 0 <= n < 1000:
        return arb.fib(int(n.unique_fmpz()))
    golden = CONSTANTS[sp.GoldenRatio]() ** n
    return (golden - n.cos_pi() / golden) / arb(5).sqrt()


def _subfactorial(n: arb) -> arb:
    """n!/e is within 1/(n + 1) of it."""
    near = _gamma(n + 1) / arb.const_e()
    return NAN if not n.is_integer() else arb(1) if n.is_zero() else (near + 0.5).floor()


def _polylog(s: arb, z: arb) -> arb:
    if z > 1 and not (s.is_integer() and s <= 0):
        return NAN
    _moderate(s)
    if abs(z) < arb((1, -ctx.prec - 2 * _LARGEST_ORDER)):
        return z * (1 + around(arb((1, -ctx.prec))))
    if not z.is_finite() or exponent(z) > 100_000:
        raise Unsupported("the argument of polylog is too large")
    return _real(acb(z).polylog(s))


def _moderate(order: Any, limit: float = _LARGEST_ORDER) -> None:
    if not abs(order) <= limit:
        raise LargeOrder("a special function has too large an order")


def _with_order(name: str) -> Callable[[arb, arb], arb]:
    """A function of an order and an argument. Its series are short if the argument is far from the order."""

    def function(order: arb, x: arb) -> arb:
        size = abs(order)
        if not (x > 100 * size * size or x * x < size):
            _moderate(order)
        return getattr(x, name)(order)

    return function


def _elliptic(name: str) -> Callable[[arb], arb]:
    return lambda m: _real(getattr(acb(m), name)())


def _lambert(x: arb, branch: arb | None = None) -> arb:
    return x.lambertw() if branch is None or branch.is_zero() else x.lambertw(-1) if branch == -1 else NAN


_METHODS = "exp log sin cos tan cot sec csc sinc asin acos atan sinh cosh tanh coth sech csch asinh acosh atanh"
ELEMENTARY: dict[Any, Callable[..., Any]] = {
    **{getattr(sp, name): methodcaller(name) for name in (*_METHODS.split(), "floor")},
    Exp: methodcaller("exp"),
    Expm1: methodcaller("expm1"),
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
_COUNTING: dict[Any, Callable[..., Any]] = {
    LogGamma: _log_gamma,
    LogRising: _log_rising,
    Agm: methodcaller("agm"),
    sp.gamma: _gamma,
    sp.loggamma: lambda x: _log_gamma(x) if isinstance(x, arb) else x.lgamma(),
    sp.factorial: lambda n: _gamma(n + 1),
    sp.factorial2: _double_factorial,
    sp.binomial: _binomial,
    sp.beta: lambda a, b: _gamma(b) / _rising(a, b) if a > b else _gamma(a) / _rising(b, a),
    sp.RisingFactorial: _rising,
    sp.FallingFactorial: lambda x, n: _rising(x - n + 1, n),
    sp.catalan: lambda n: _binomial(2 * n, n) / (n + 1),
    sp.fibonacci: _fibonacci,
    sp.subfactorial: _subfactorial,
    sp.bernoulli: _bernoulli,
    sp.LambertW: _lambert,
}
_SPECIAL: dict[Any, Callable[..., Any]] = {
    **{getattr(sp, name): methodcaller(name.lower()) for name in ["erf", "erfinv", "erfcinv", "Ei"]},
    **{getattr(sp, name): methodcaller(name.lower()) for name in ["Si", "Ci", "Shi", "Chi"]},
    **{getattr(sp, f"bessel{kind}"): _with_order(f"bessel_{kind}") for kind in "jyik"},
    sp.erfc: _erfc,
    sp.erfi: _erfi,
    sp.li: lambda x: x.log().ei(),
    sp.Li: lambda x: x.log().ei() - arb(2).li(),
    InPhase: lambda order, x: _hankel(order, x).real,
    Quadrature: lambda order, x: _hankel(order, x).imag,
    ZetaPastOne: _zeta_past_one,
    PowerSum: power_sum,
    PowerProduct: power_product,
    sp.fresnels: methodcaller("fresnel_s"),
    sp.fresnelc: methodcaller("fresnel_c"),
    sp.airyai: methodcaller("airy_ai"),
    sp.airybi: methodcaller("airy_bi"),
    sp.airyaiprime: methodcaller("airy_ai", derivative=1),
    sp.airybiprime: methodcaller("airy_bi", derivative=1),
    sp.lowergamma: _lower_gamma,
    sp.uppergamma: _with_order("gamma_upper"),
    sp.expint: _with_order("expint"),
    sp.elliptic_k: _elliptic("elliptic_k"),
    sp.elliptic_e: _elliptic("elliptic_e"),
    sp.polygamma: _polygamma,
    sp.harmonic: _harmonic,
    sp.zeta: _zeta,
    sp.polylog: _polylog,
}
FUNCTIONS = ELEMENTARY | _COUNTING | _SPECIAL
COSTS = dict.fromkeys(ELEMENTARY, 1) | dict.fromkeys(_COUNTING, 6) | dict.fromkeys(_SPECIAL, 25)
COSTS |= dict.fromkeys((sp.erf, sp.erfc, PowerSum, PowerProduct), 8)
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


def applied(function: Any, *arguments: Any) -> Any:
    """One call outside a summand."""
    spend(10 * COSTS[function])
    if not all(argument.is_finite() for argument in arguments) and function is not Either:
        return NAN
    return FUNCTIONS[function](*arguments)


def exactly(function: Any, *arguments: Fraction) -> Fraction:
    return Fraction(EXACT[function](*arguments))
