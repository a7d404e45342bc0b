"""The incomplete gamma function and its kin: error functions, and exponential, sine and Fresnel integrals."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.germs import germ, rising
from bigtheta.symbolic.limits.special.site import Rule, Site, bounded, fixed, not_real, pole
from bigtheta.symbolic.limits.special.uniform import large_shape
from bigtheta.symbolic.limits.terms import Remainder

_INVERSIONS = 4


@germ
def _by_parts(k: Expr, a: Expr) -> Expr:
    """Γ(a, z) e^z z^(1−a) in 1/z. For z < 0 it is the principal value that defines Ei and erfi."""
    return sp.expand(rising(a - k, k))


@germ
def _termwise(k: Expr, a: Expr) -> Expr:
    """γ(a, z) z^−a, without the term that has a pole in a."""
    return sp.S.Zero if a + k == 0 else (-1) ** k / (sp.factorial(k) * (a + k))


@germ
def _auxiliary(k: Expr, a: Expr, odd: Expr) -> Expr:
    return (-1) ** k * rising(a, 2 * k + odd)


@germ
def _sine_integral(k: Expr) -> Expr:
    return (-1) ** (k // 2) / (k * sp.factorial(k)) if k % 2 else sp.S.Zero


@germ
def _cosine_integral(k: Expr) -> Expr:
    return (-1) ** (k // 2) / (k * sp.factorial(k)) if k and k % 2 == 0 else sp.S.Zero


def _uppergamma(site: Site, a: Expr, z: Expr) -> Expr | None:
    if site.moves(a):
        return large_shape(site, a, z, upper=True)
    if (limit := site.limit(z)) == sp.oo:
        site.note("Γ(a, z) = z^(a−1) e^−z (1 + (a − 1)/z + (a − 1)(a − 2)/z² + …)", z)
        return z ** (a - 1) * sp.exp(-z) * _by_parts(1 / z, a)
    if site.sign(z) <= 0:
        raise not_real(sp.uppergamma)
    if site.side(limit):
        return None
    site.note("the power series of the incomplete gamma function", z)
    if (n := pole(site, a)) is None:
        return sp.gamma(a) - z**a * _termwise(z, a)
    return (-1) ** n * (sp.polygamma(0, n + 1) - sp.log(z)) / sp.factorial(n) - z**-n * _termwise(z, -n)


def _lowergamma(site: Site, a: Expr, z: Expr) -> Expr:
    return large_shape(site, a, z, upper=False) if site.moves(a) else sp.gamma(a) - sp.uppergamma(a, z)


def _expint(site: Site, order: Expr, z: Expr) -> Expr | None:
    fixed(site, "expint", order)
    return None if (gamma := _uppergamma(site, 1 - order, z)) is None else z ** (order - 1) * gamma


def _ei(site: Site, z: Expr) -> Expr | None:
    if not bounded(site, z):
        site.note("Ei(z) = e^z (1/z + 1/z² + 2!/z³ + …), where li(x) = Ei(log x)", z)
        return sp.exp(z) * _by_parts(-1 / z, 0) / z
    if site.side(site.limit(z)):
        return None
    site.note("Ei(z) = γ + log|z| + z + z²/4 + …", z)
    return sp.EulerGamma + sp.log(site.sign(z) * z) + _termwise(-z, 0)


def _erf(site: Site, z: Expr) -> Expr | None:
    if bounded(site, z):
        return None
    site.note("erfc(z) = 1 − erf(z) = exp(−z²)/(z√π) · (1 − 1/(2z²) + 3/(4z⁴) − …)", site.sign(z) * z)
    return site.sign(z) - sp.exp(-(z**2)) * _by_parts(z**-2, sp.S.Half) / (sp.sqrt(sp.pi) * z)


def _erfi(site: Site, z: Expr) -> Expr | None:
    if bounded(site, z):
        return None
    site.note("erfi(z) = exp(z²)/(z√π) · (1 + 1/(2z²) + 3/(4z⁴) + …)", z)
    return sp.exp(z**2) * _by_parts(-(z**-2), sp.S.Half) / (sp.sqrt(sp.pi) * z)


def _erfinv(site: Site, z: Expr) -> Expr | None:
    for end in (1, -1):
        if (side := site.side(1 - end * site.limit(z))) < 0:
            raise not_real(sp.erfinv)
        if side == 0:
            site.note("u = erfcinv(z)² = −log(z√π) − log(u)/2 + log(1 − 1/(2u) + …), iterated", 1 - end * z)
            square = start = -sp.log(1 - end * z) - sp.log(sp.pi) / 2
            # The first guess is off by O(log u), and each step divides the error by about u.
            for _ in range(_INVERSIONS):
                square = start - sp.log(square) / 2 + sp.log(_by_parts(1 / square, sp.S.Half))
            return end * sp.sqrt(square + Remainder.of(sp.log(start) / start**_INVERSIONS))
    return None


def _tails(site: Site, a: Expr, phase: Expr) -> tuple[Expr, Expr]:
    """phase^a times the integrals of t^−a sin t and t^−a cos t from the phase to ∞."""
    site.note("integration by parts in the tail of an integral of sin z or cos z", phase)
    f, g = _auxiliary(phase**-2, a, 0), _auxiliary(phase**-2, a, 1) / phase
    return f * sp.cos(phase) + g * sp.sin(phase), g * sp.cos(phase) - f * sp.sin(phase)


def _si(site: Site, z: Expr) -> Expr | None:
    if bounded(site, z):
        return None if site.side(site.limit(z)) else _sine_integral(z)
    return site.sign(z) * sp.pi / 2 - _tails(site, sp.S.One, site.sign(z) * z)[0] / z


def _ci(site: Site, z: Expr) -> Expr | None:
    if site.sign(z) <= 0:
        raise not_real(sp.Ci)
    if bounded(site, z):
        return None if site.side(site.limit(z)) else sp.EulerGamma + sp.log(z) + _cosine_integral(z)
    return -_tails(site, sp.S.One, z)[1] / z


def _fresnel(index: int) -> Rule:
    def rule(site: Site, z: Expr) -> Expr | None:
        if bounded(site, z):
            return None
        return sp.S(site.sign(z)) / 2 - _tails(site, sp.S.Half, sp.pi * z**2 / 2)[index] / (sp.pi * z)

    return rule


def _chi(site: Site, z: Expr) -> Expr:
    if site.sign(z) <= 0:
        raise not_real(sp.Chi)
    return (sp.Ei(z) + sp.Ei(-z)) / 2


RULES: dict[Expr, Rule] = {
    sp.uppergamma: _uppergamma,
    sp.lowergamma: _lowergamma,
    sp.expint: _expint,
    sp.Ei: _ei,
    sp.li: lambda _, z: sp.Ei(sp.log(z)),
    sp.Li: lambda _, z: sp.li(z) - sp.li(2),
    sp.Shi: lambda _, z: (sp.Ei(z) - sp.Ei(-z)) / 2,
    sp.Chi: _chi,
    sp.Si: _si,
    sp.Ci: _ci,
    sp.fresnels: _fresnel(0),
    sp.fresnelc: _fresnel(1),
    sp.erf: _erf,
    sp.erfc: lambda _, z: 1 - sp.erf(z),
    sp.erfi: _erfi,
    sp.erfinv: _erfinv,
    sp.erfcinv: lambda _, z: sp.erfinv(1 - z),
}
