"""Special functions on balls, kept away from the arguments at which FLINT stalls or loses all its bits."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any

import sympy as sp
from flint import acb, arb, ctx

from bigtheta.checks.evaluation.counting import gamma
from bigtheta.checks.evaluation.nodes import (
    Agm,
    InPhase,
    PowerProduct,
    PowerSum,
    Quadrature,
    ZetaPastOne,
)
from bigtheta.checks.evaluation.runs import power_product, power_sum
from bigtheta.numeric.summation.rays import NAN, around, exponent
from bigtheta.numeric.summation.work import spend
from bigtheta.symbolic.algebra.ratio import Unsupported

_LARGEST_ORDER = 300


class LargeOrder(Unsupported):
    """FLINT's series would take too long: the function is better taken from an integral."""


def _real(value: acb) -> arb:
    return value.real if value.imag.contains(0) else NAN


def _zeta(s: Any, a: Any = None) -> Any:
    if isinstance(s, acb) or isinstance(a, acb):
        _moderate(s, limit=1e4)
        return s.zeta() if a is None else acb(s).zeta(a) if a.real > -100 else NAN
    first = arb(1) if a is None else a
    if first > 0 and s > ctx.prec * (first + 1):
        return first**-s * (1 + around(arb((1, -ctx.prec))))
    if a is None:
        return s.zeta() if s > -(2**ctx.prec) else NAN
    _moderate(s, limit=1e5)
    if s > 0 and a > s * arb((1, ctx.prec // 2)):  # Euler–Maclaurin
        return a**-s * (a / (s - 1) + 0.5 + around(s / a))
    spend(max(ctx.prec - 300, 0) ** 2 // 200)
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
        return x**a * (-x).exp() * x.hypgeom_1f1(1, a + 1) / a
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
    return -order.cos_pi() * gamma(order + 1) * _zeta(order + 1, x) if order.is_integer() and order > 0 else NAN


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


def _ei(x: arb) -> arb:
    return x.ei() if not abs(x) > 1000 else -x.exp() * acb(-x).hypgeom_u(1, 1).real


SPECIAL: dict[Any, Callable[..., Any]] = {
    **{getattr(sp, name): methodcaller(name.lower()) for name in ["erf", "erfinv", "erfcinv", "Ei"]},
    **{getattr(sp, name): methodcaller(name.lower()) for name in ["Si", "Ci", "Shi", "Chi"]},
    **{getattr(sp, f"bessel{kind}"): _with_order(f"bessel_{kind}") for kind in "jyik"},
    sp.LambertW: _lambert,
    Agm: methodcaller("agm"),
    sp.Ei: _ei,
    sp.erfc: _erfc,
    sp.erfi: _erfi,
    sp.li: lambda x: _ei(x.log()),
    sp.Li: lambda x: _ei(x.log()) - arb(2).li(),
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
