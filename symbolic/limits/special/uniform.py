"""Bessel and incomplete gamma functions whose parameter tends to ∞ too. These expansions stop after a few terms."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.germs import rising
from bigtheta.symbolic.limits.special.site import Site, bounded
from bigtheta.symbolic.limits.terms import Remainder

_TERMS, _MAX_STEPS = 5, 8


def large_order(kind: Expr, site: Site, order: Expr, z: Expr) -> Expr:
    if site.limit(order) != sp.oo or site.sign(z) <= 0:
        raise Unsupported(f"{kind.__name__} is not expanded for this order and argument")
    modified, first_kind = kind in (sp.besseli, sp.besselk), kind in (sp.besseli, sp.besselj)
    square = z**2 if modified else -(z**2)
    if first_kind and site.limit(square / order) == 0:
        site.note("the ascending series of a Bessel function", z)
        series = sum((square / 4) ** k / (sp.factorial(k) * rising(order + 1, k)) for k in range(_TERMS))
        return (z / 2) ** order * (series + Remainder.of((square / order) ** _TERMS)) / sp.gamma(order + 1)
    side = 1 if modified else site.side(1 - site.limit(z / order))
    if side == 0:
        return _turning_point(first_kind, site, order, z)
    site.note("Debye's expansion of a Bessel function of large order", z)
    r = sp.sqrt(side * (order**2 + square))
    correction, error = (3 - 5 * side * order**2 / r**2) / (24 * r), Remainder.of(r**-2)
    if side < 0:
        phase = r - order * sp.atan(r / order) - sp.pi / 4 - (0 if first_kind else sp.pi / 2)
        return sp.sqrt(2 / sp.pi) * (sp.cos(phase) + correction * sp.sin(phase) + error) / sp.sqrt(r)
    way, factor = (1, 1) if first_kind else (-1, sp.pi if modified else -2)
    size = sp.exp(way * (r + order * sp.log(z / (order + r))), evaluate=False)
    return factor * size * (1 + way * correction + error) / sp.sqrt(2 * sp.pi * r)


def _turning_point(first_kind: bool, site: Site, order: Expr, z: Expr) -> Expr:
    width = (order / 2) ** sp.Rational(1, 3)
    if not bounded(site, (order - z) / width):
        raise Unsupported("a Bessel function is not expanded this near its turning point, yet outside the Airy zone")
    site.note("J(z) = Ai((ν − z)/w)/w + O(1/ν), and Y alike with −Bi, where w³ = ν/2", z)
    airy = sp.airyai((order - z) / width) if first_kind else -sp.airybi((order - z) / width)
    return airy / width + Remainder.of(1 / order)


def large_shape(site: Site, a: Expr, z: Expr, upper: bool) -> Expr:
    """Γ(a, z) or γ(a, z) for a → ∞."""
    if site.limit(a) != sp.oo or site.sign(z) <= 0:
        raise Unsupported("the incomplete gamma function is not expanded for these arguments")
    weight, gap = z**a * sp.exp(-z), sp.expand(z - a)
    if gap.is_Integer and abs(gap) <= _MAX_STEPS:
        part, is_upper = _on_diagonal(site, z, -int(gap)), True
    elif bounded(site, gap / sp.sqrt(a)):
        site.note("the normal limit Γ(a, z)/Γ(a) = erfc((z − a)/√(2a))/2 + O(1/√a)", z)
        part, is_upper = sp.gamma(a) * (sp.erfc(gap / sp.sqrt(2 * a)) / 2 + Remainder.of(1 / sp.sqrt(a))), True
    else:
        site.note("integration by parts: the smaller of γ(a, z) and Γ(a, z) is about z^a e^−z/|z − a|", z)
        series = 1 - z / gap**2 + z * (2 * z + a) / gap**4 + Remainder.of(z * (z + a) ** 2 / gap**6)
        part, is_upper = site.sign(gap) * weight * series / gap, site.sign(gap) > 0
    return part if upper == is_upper else sp.gamma(a) - part


def _on_diagonal(site: Site, z: Expr, k: int) -> Expr:
    """Γ(z + k, z), by the recurrence in k."""
    if k > 0:
        return (z + k - 1) * _on_diagonal(site, z, k - 1) + z ** (z + k - 1) * sp.exp(-z)
    if k < 0:
        return (_on_diagonal(site, z, k + 1) - z ** (z + k) * sp.exp(-z)) / (z + k)
    site.note("Ramanujan's expansion Γ(z, z) = Γ(z)/2 − z^(z−1) e^−z (1/3 + 4/(135z) − 8/(2835z²) + …)", z)
    theta = sp.Rational(1, 3) + 4 / (135 * z) - 8 / (2835 * z**2) + Remainder.of(z**-3)
    return sp.gamma(z) / 2 - z ** (z - 1) * sp.exp(-z) * theta
