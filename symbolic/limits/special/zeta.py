"""The zeta functions of Riemann and Hurwitz, harmonic and Bernoulli numbers, and the polylogarithm."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import ZetaDerivative
from bigtheta.symbolic.limits.germs import germ, rising
from bigtheta.symbolic.limits.special.site import Rule, Site, fixed, not_real, pole, unshifted
from bigtheta.symbolic.limits.terms import Remainder

_DIRICHLET_TERMS = 10


@germ
def _laurent(k: Expr, a: Expr) -> Expr:
    return (
        (-1) ** k * (sp.stieltjes(k) if a == 1 else sp.stieltjes(k, a)) / sp.factorial(k) if k else -sp.polygamma(0, a)
    )


@germ
def _taylor(k: Expr, s: Expr, a: Expr) -> Expr:
    return ZetaDerivative(s, a, k) / sp.factorial(k)


@germ
def _euler_maclaurin(k: Expr, s: Expr) -> Expr:
    return sp.bernoulli(k) * rising(s, k - 1) / sp.factorial(k) if k > 1 else k / 2


@germ
def _polylog_at_zero(k: Expr, s: Expr) -> Expr:
    return k**-s if k else sp.S.Zero


@germ
def _polylog_at_one(k: Expr, s: Expr) -> Expr:
    return sp.harmonic(k) / sp.factorial(k) if s - k == 1 else sp.zeta(s - k) / sp.factorial(k)


def _sommerfeld_term(k: Expr, s: Expr) -> Expr:
    return 2 * (1 - 2 ** (1 - 2 * k)) * sp.zeta(2 * k) * rising(s - 2 * k + 1, 2 * k)


_sommerfeld = germ(_sommerfeld_term)


def _zeta(site: Site, s: Expr, a: Expr = sp.S.One) -> Expr | None:
    if site.moves(a) and not site.moves(s):
        return _hurwitz(site, s, a)
    fixed(site, "zeta", a)
    if site.side(a) <= 0:
        raise not_real(sp.zeta)
    if (limit := site.limit(s)) == sp.oo:
        site.note("the series ζ(z) = 1 + 2^−z + 3^−z + …" if a == 1 else "the series ζ(z, a) = Σ (a + k)^−z", s)
        return sum((a + k) ** -s for k in range(_DIRICHLET_TERMS)) + Remainder.of((a + _DIRICHLET_TERMS) ** -s)
    if limit == -sp.oo and a == 1:
        site.note("the functional equation of ζ", s)
        return 2 * (2 * sp.pi) ** (s - 1) * sp.sin(sp.expand_mul(sp.pi * s / 2)) * sp.gamma(1 - s) * sp.zeta(1 - s)
    if limit == -sp.oo or not site.is_constant(limit):
        raise Unsupported(f"zeta is not expanded at {s}")
    if site.facts.vanishes(limit - 1):
        site.note("the Laurent series ζ(z) = 1/(z − 1) + γ − γ₁(z − 1) + …", s)
        return 1 / (s - 1) + _laurent(s - 1, a)
    return _taylor(s - limit, limit, a)


def _hurwitz(site: Site, s: Expr, a: Expr) -> Expr | None:
    if site.facts.vanishes(s - 1) or (side := site.side(limit := site.limit(a))) < 0:
        raise not_real(sp.zeta)
    if limit != sp.oo:
        return None if side else a**-s + sp.zeta(s, a + 1)
    base, k = unshifted(a)
    site.note("Euler–Maclaurin, ζ(s, z) = z^(1−s)/(s − 1) + z^−s/2 + s z^(−s−1)/12 − …", base)
    steps = sum((base + j) ** -s for j in range(k, 0)) - sum((base + j) ** -s for j in range(k))
    return base ** (1 - s) * (1 / (s - 1) + _euler_maclaurin(1 / base, s)) + steps


def _harmonic(site: Site, n: Expr, s: Expr = sp.S.One) -> Expr:
    if not site.moves(s) and site.facts.vanishes(s - 1):
        return sp.polygamma(0, n + 1) + sp.EulerGamma
    return sp.zeta(s) - sp.zeta(s, n + 1)


def _bernoulli(site: Site, n: Expr, *point: Expr) -> Expr:
    if point or site.limit(n) != sp.oo:
        raise Unsupported("bernoulli is expanded only for a large index")
    site.note("Euler's formula B(z) = −2 cos(πz/2) z! ζ(z)/(2π)^z", n)
    return -2 * sp.cos(sp.expand_mul(sp.pi * n / 2)) * sp.gamma(n + 1) * sp.zeta(n) * (2 * sp.pi) ** -n


def _polylog(site: Site, s: Expr, z: Expr) -> Expr | None:
    if site.limit(s) == sp.oo and not site.moves(z) and site.side(1 - z**2) >= 0:
        return sum(z**k * sp.S(k) ** -s for k in range(1, _DIRICHLET_TERMS)) + Remainder.of(_DIRICHLET_TERMS**-s)
    fixed(site, "polylog", s)
    if (limit := site.limit(z)) == -sp.oo:
        return _polylog_far(site, s, z)
    if limit == 0 or (site.is_constant(limit) and site.facts.vanishes(limit)):
        return _polylog_at_zero(z, s)
    if (side := site.side(1 - limit)) > 0:
        site.side(limit)  # The formula for the derivative divides by z.
        return None
    if side < 0 or site.sign(1 - z) < 0:
        raise not_real(sp.polylog)
    site.note("Li_s(z) = Γ(1 − s)(−log z)^(s−1) + Σ ζ(s − k) log^k z/k!, or its limit at an integer s", z)
    mu = sp.log(z)
    if s.free_symbols and site.facts.signs(s - 2) == {1}:
        return sp.zeta(s) + sp.zeta(s - 1) * mu + Remainder.of((mu**2 + (-mu) ** (s - 1)) * sp.log(-mu))
    if (n := pole(site, 1 - s)) is None:
        return sp.gamma(1 - s) * (-mu) ** (s - 1) + _polylog_at_one(mu, s)
    return _polylog_at_one(mu, sp.S(n + 1)) - mu**n * sp.log(-mu) / sp.factorial(n)


def _polylog_far(site: Site, s: Expr, z: Expr) -> Expr:
    if s.is_Integer:
        inside = (_sommerfeld_term(sp.S(k), s) * sp.log(-z) ** (s - 2 * k) for k in range(s // 2 + 1))
        return -sum(inside) / sp.factorial(max(s, 0)) - (-1) ** s * sp.polylog(s, 1 / z)
    if site.side(s + 1) <= 0:
        raise Unsupported(f"polylog of order {s} is not expanded at −∞")
    site.note("Sommerfeld's expansion Li_s(z) = −log^s(−z)/Γ(s + 1) − …", z)
    return -(sp.log(-z) ** s) * _sommerfeld(sp.log(-z) ** -2, s) / sp.gamma(s + 1)


RULES: dict[Expr, Rule] = {sp.zeta: _zeta, sp.harmonic: _harmonic, sp.bernoulli: _bernoulli, sp.polylog: _polylog}
