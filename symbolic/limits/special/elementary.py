"""Elementary functions in terms of exp, log, sin, cos, |·| and the fractional part."""

from functools import reduce

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.special.site import Rule, Site, bounded, not_real
from bigtheta.symbolic.limits.terms import Remainder, UnknownSign


def _atan(site: Site, z: Expr) -> Expr | None:
    return None if bounded(site, z) else site.sign(z) * sp.pi / 2 - sp.atan(1 / z)


def _asin(site: Site, z: Expr) -> Expr | None:
    for end in (1, -1):
        if (side := site.side(1 - end * site.limit(z))) < 0:
            raise not_real(sp.asin)
        if side == 0:
            return end * (sp.pi / 2 - 2 * sp.asin(sp.sqrt((1 - end * z) / 2)))
    return None


def _asinh(site: Site, z: Expr) -> Expr:
    sign = 1 if bounded(site, z) else site.sign(z)
    return sign * sp.log(sign * z + sp.sqrt(z**2 + 1))


def _extreme(way: int) -> Rule:
    def pick(a: Expr, b: Expr) -> Expr:
        return (a + b + way * sp.Abs(a - b, evaluate=False)) / 2

    def rule(site: Site, *args: Expr) -> Expr:
        def better(a: Expr, b: Expr) -> Expr:
            if site.moves(a) or site.moves(b):
                try:
                    return a if way * site.sign(a - b) >= 0 else b
                except UnknownSign:
                    raise
                except Unsupported:
                    return pick(a, b)
            return (sp.Max if way > 0 else sp.Min)(a, b)

        return reduce(better, args)

    return rule


def _parts(site: Site, z: Expr) -> tuple[Expr, Expr]:
    """The real and imaginary parts."""
    if isinstance(z, Remainder):
        return Remainder.of(z.args[0]), Remainder.of(z.args[0])
    if not z.has(sp.I, Remainder) or isinstance(z, sp.re | sp.im | sp.Abs | sp.arg):
        return z, sp.S.Zero
    if not site.moves(z):
        return sp.re(z), sp.im(z)
    if z.is_Add:
        real, imaginary = zip(*(_parts(site, term) for term in z.args), strict=True)
        return sp.Add(*real), sp.Add(*imaginary)
    if z.is_Mul or (z.is_Pow and z.exp.is_Integer and 0 < z.exp <= 8):
        factors = [_parts(site, factor) for factor in (z.args if z.is_Mul else [z.base] * int(z.exp))]
        return reduce(lambda u, v: (u[0] * v[0] - u[1] * v[1], u[0] * v[1] + u[1] * v[0]), factors)
    if z.is_Pow and z.exp.is_Integer and -8 <= z.exp < 0:
        a, b = _parts(site, z.base**-z.exp)
        return a / (a**2 + b**2), -b / (a**2 + b**2)
    if z.is_Pow or isinstance(z, sp.exp):
        a, b = _parts(site, z.exp * sp.log(z.base))
        return sp.exp(a) * sp.cos(b), sp.exp(a) * sp.sin(b)
    if isinstance(z, sp.conjugate):
        a, b = _parts(site, z.args[0])
        return a, -b
    if isinstance(z, sp.log):
        a, b = _parts(site, z.args[0])
        return sp.log(a**2 + b**2) / 2, _angle(site, a, b)
    raise Unsupported(f"{z.func.__name__} is not expanded for a complex argument")


def _angle(site: Site, a: Expr, b: Expr) -> Expr:
    """The argument of a + ib."""
    if site.sign(a) > 0:
        return sp.atan(b / a)
    return site.sign(b) * sp.pi / 2 - sp.atan(a / b) if site.sign(b) else sp.pi


def _modulus(site: Site, z: Expr) -> Expr:
    if z.is_Mul:
        return sp.Mul(*(sp.Abs(factor, evaluate=not site.moves(factor)) for factor in z.args))
    a, b = _parts(site, z)
    return sp.Abs(a) if b == 0 else sp.sqrt(a**2 + b**2)


RULES: dict[Expr, Rule] = {
    sp.tan: lambda _, z: sp.sin(z) / sp.cos(z),
    sp.cot: lambda _, z: sp.cos(z) / sp.sin(z),
    sp.sec: lambda _, z: 1 / sp.cos(z),
    sp.csc: lambda _, z: 1 / sp.sin(z),
    sp.sinc: lambda _, z: sp.sin(z) / z,
    sp.sinh: lambda _, z: (sp.exp(z) - sp.exp(-z)) / 2,
    sp.cosh: lambda _, z: (sp.exp(z) + sp.exp(-z)) / 2,
    sp.tanh: lambda _, z: 1 - 2 / (sp.exp(2 * z) + 1),
    sp.coth: lambda _, z: 1 + 2 / (sp.exp(2 * z) - 1),
    sp.sech: lambda _, z: 1 / sp.cosh(z),
    sp.csch: lambda _, z: 1 / sp.sinh(z),
    sp.atan: _atan,
    sp.acot: lambda _, z: sp.atan(1 / z),
    sp.asin: _asin,
    sp.acos: lambda _, z: sp.pi / 2 - sp.asin(z),
    sp.asinh: _asinh,
    sp.acosh: lambda _, z: sp.log(z + sp.sqrt(z**2 - 1)),
    sp.atanh: lambda _, z: (sp.log(1 + z) - sp.log(1 - z)) / 2,
    sp.acoth: lambda _, z: sp.log((z + 1) / (z - 1)) / 2,
    sp.floor: lambda _, z: z - sp.frac(z, evaluate=False),
    sp.ceiling: lambda _, z: z + sp.frac(-z, evaluate=False),
    sp.Max: _extreme(1),
    sp.Min: _extreme(-1),
    sp.re: lambda site, z: _parts(site, z)[0],
    sp.im: lambda site, z: _parts(site, z)[1],
    sp.Abs: _modulus,
    sp.arg: lambda site, z: _angle(site, *_parts(site, z)),
    sp.atan2: lambda site, b, a: _angle(site, a, b),
    sp.fibonacci: lambda _, z: (sp.GoldenRatio**z - sp.cos(sp.pi * z) * sp.GoldenRatio**-z) / sp.sqrt(5),
}
