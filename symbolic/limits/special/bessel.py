"""Bessel functions of a fixed order, and Airy functions."""

from functools import partial

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.germs import germ, rising
from bigtheta.symbolic.limits.special.site import MAX_SHIFT, Rule, Site, bounded, not_real, pole
from bigtheta.symbolic.limits.special.uniform import large_order
from bigtheta.symbolic.limits.terms import Remainder

_THIRD = sp.Rational(1, 3)


def _hankel(k: Expr, order: Expr) -> Expr:
    return sp.expand(sp.Mul(*(4 * order**2 - (2 * j + 1) ** 2 for j in range(k))) / (sp.factorial(k) * 8**k))


# These two have the same series but for signs, and differ by more than that: I has a part of size e^−z.
_decaying = germ(_hankel)


@germ
def _growing(k: Expr, order: Expr) -> Expr:
    return (-1) ** k * _hankel(k, order)


@germ
def _waving(k: Expr, order: Expr, odd: Expr) -> Expr:
    return (-1) ** k * _hankel(2 * k + odd, order)


@germ
def _ascending(k: Expr, order: Expr) -> Expr:
    return 1 / (sp.factorial(k) * rising(order + 1, k))


@germ
def _logarithmic(k: Expr, n: Expr) -> Expr:
    return (sp.harmonic(k) + sp.harmonic(n + k) - 2 * sp.EulerGamma) / (sp.factorial(k) * sp.factorial(n + k))


def _waves(site: Site, order: Expr, z: Expr, phase: Expr) -> tuple[Expr, Expr]:
    """P cos(phase) − Q sin(phase) and P sin(phase) + Q cos(phase), with Hankel's P and Q."""
    site.note("Hankel's expansion J(z) + iY(z) = √(2/(πz)) e^(i(z − νπ/2 − π/4)) (1 + i(4ν² − 1)/(8z) − …)", z)
    p, q = _waving(z**-2, order, 0), _waving(z**-2, order, 1) / z
    return p * sp.cos(phase) - q * sp.sin(phase), p * sp.sin(phase) + q * sp.cos(phase)


def _bessel(kind: Expr, site: Site, order: Expr, z: Expr) -> Expr | None:
    if site.moves(order):
        return large_order(kind, site, order, z)
    half_odd = order.is_Rational and order.q == 2 and abs(order) < 8
    if half_odd and site.limit(z) == sp.oo and not (elementary := sp.expand_func(kind(order, z))).has(kind):
        return elementary
    if (limit := site.limit(z)) == 0 and kind in (sp.besselj, sp.besseli) and order.is_Integer:
        return _near_zero(kind, site, order, z)
    if site.sign(z) <= 0:
        if kind in (sp.besselj, sp.besseli) and order.is_Integer and site.sign(z):
            return (-1) ** order * _bessel(kind, site, order, -z) if not bounded(site, z) else None
        raise not_real(kind)
    if limit != sp.oo:
        return None if site.side(limit) else _near_zero(kind, site, order, z)
    if kind == sp.besseli:
        site.note("I(z) = e^z/√(2πz) · (1 − (4ν² − 1)/(8z) + …)", z)
        return sp.exp(z) * _growing(1 / z, order) / sp.sqrt(2 * sp.pi * z)
    if kind == sp.besselk:
        site.note("K(z) = √(π/(2z)) e^−z (1 + (4ν² − 1)/(8z) + …)", z)
        return sp.sqrt(sp.pi / 2) * sp.exp(-z) * _decaying(1 / z, order) / sp.sqrt(z)
    waves = _waves(site, order, z, z - order * sp.pi / 2 - sp.pi / 4)
    return sp.sqrt(2 / sp.pi) * waves[kind == sp.bessely] / sp.sqrt(z)


def _near_zero(kind: Expr, site: Site, order: Expr, z: Expr) -> Expr:
    site.note("the ascending series of a Bessel function", z)
    modified = kind in (sp.besseli, sp.besselk)
    square, first_kind = (z**2 if modified else -(z**2)) / 4, sp.besseli if modified else sp.besselj
    if kind == first_kind:
        if (n := pole(site, order + 1)) is not None:
            return (1 if modified else (-1) ** (n + 1)) * kind(n + 1, z)
        return (z / 2) ** order * _ascending(square, order) / sp.gamma(order + 1)
    if site.side(order) < 0 and (modified or order.is_Integer):
        return (1 if modified else (-1) ** order) * _near_zero(kind, site, -order, z)
    factor = sp.S.Half if modified else -1 / sp.pi
    if order.free_symbols and site.side(order) > 0 and site.facts.signs(order - 1) != {-1}:
        error = Remainder.of((z**2 + z ** (2 * order)) * sp.log(z))
        return factor * sp.gamma(order) * (z / 2) ** -order * (1 + error)
    if not order.is_Integer:
        weight = 1 if modified else sp.cos(sp.pi * order)
        opposite = _near_zero(first_kind, site, -order, z) - weight * _near_zero(first_kind, site, order, z)
        return factor * sp.pi * opposite / sp.sin(sp.pi * order)
    if order > MAX_SHIFT:
        raise Unsupported(f"{kind.__name__} is not expanded at order {order}")
    head = sum(sp.factorial(order - k - 1) / sp.factorial(k) * (-square) ** k for k in range(order))
    tail = (z / 2) ** order * _logarithmic(square, order) - 2 * sp.log(z / 2) * first_kind(order, z)
    return factor * ((z / 2) ** -order * head + ((-1) ** order if modified else 1) * tail)


def _airy(second: bool, prime: bool, site: Site, z: Expr) -> Expr | None:
    if bounded(site, z):
        return None
    size, order = site.sign(z) * z, (1 + prime) * _THIRD
    zeta, factor = 2 * size ** sp.Rational(3, 2) / 3, size ** sp.Rational(1 if prime else -1, 4) / sp.sqrt(sp.pi)
    if site.sign(z) < 0:
        cosine, sine = _waves(site, order, zeta, zeta - sp.pi / 4)
        return factor * ((cosine if second else sine) if prime else (-sine if second else cosine))
    site.note("the expansion of an Airy function in powers of 1/ζ, ζ = 2z^(3/2)/3", z)
    if second:
        return factor * sp.exp(zeta) * (_growing(1 / zeta, order) + _growing(1 / zeta, -order)) / 2
    return (-1) ** prime * factor * sp.exp(-zeta) * _decaying(1 / zeta, order) / 2


RULES: dict[Expr, Rule] = {
    **{kind: partial(_bessel, kind) for kind in (sp.besselj, sp.bessely, sp.besseli, sp.besselk)},
    sp.airyai: partial(_airy, False, False),
    sp.airybi: partial(_airy, True, False),
    sp.airyaiprime: partial(_airy, False, True),
    sp.airybiprime: partial(_airy, True, True),
}
