"""Γ, its logarithm and derivatives, and the quotients of Γ that count things."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.germs import germ, rising
from bigtheta.symbolic.limits.special.site import MAX_SHIFT, Rule, Site, fixed, not_real, pole, unshifted
from bigtheta.symbolic.limits.terms import Remainder

_STIRLING = "Stirling's series log Γ(z) = (z − 1/2) log z − z + log(2π)/2 + 1/(12z) − 1/(360z³) + …"
_DERANGEMENT_TERMS = 6


@germ
def _stirling(k: Expr) -> Expr:
    return sp.bernoulli(k + 1) / (k * (k + 1)) if k else sp.S.Zero


@germ
def _digamma_tail(k: Expr) -> Expr:
    return -sp.bernoulli(k) / k if k > 1 else -k / 2


def _log_stirling(site: Site, z: Expr) -> Expr:
    """log Γ(z) − log(2π)/2."""
    site.note(_STIRLING, z)
    return (z - sp.S.Half) * sp.log(z) - z + _stirling(1 / z)


def _ratio(z: Expr, k: int) -> Expr:
    """Γ(z + k)/Γ(z)."""
    return rising(z, k) if k >= 0 else 1 / rising(z + k, -k)


def _gamma(site: Site, z: Expr) -> Expr | None:
    if (limit := site.limit(z)) == sp.oo:
        base, k = unshifted(z)
        if k:
            return sp.gamma(base) * _ratio(base, k)
        return sp.sqrt(2 * sp.pi) * sp.exp(_log_stirling(site, z), evaluate=False)
    if limit == -sp.oo:
        site.note("the reflection Γ(z) Γ(1 − z) = π/sin(πz)", z)
        return sp.pi / (sp.sin(sp.expand_mul(sp.pi * z)) * sp.gamma(1 - z))
    if (n := pole(site, limit)) is None:
        return None
    site.note("Γ(z) = Γ(z + 1)/z near the pole", z)
    return sp.gamma(z + n + 1) / rising(z, n + 1)


def _loggamma(site: Site, z: Expr) -> Expr | None:
    if (limit := site.limit(z)) == sp.oo:
        base, k = unshifted(z)
        return _log_stirling(site, base) + sp.log(2 * sp.pi) / 2 + sp.log(_ratio(base, k))
    if (side := site.side(limit)) < 0:
        raise not_real(sp.loggamma)
    return None if side else sp.loggamma(z + 1) - sp.log(z)


def _polygamma(site: Site, order: Expr, z: Expr) -> Expr | None:
    fixed(site, "polygamma", order)
    if not (order.is_Integer and 0 <= order <= MAX_SHIFT):
        raise Unsupported(f"polygamma is not expanded at order {order}")
    factor = (-1) ** (order + 1) * sp.factorial(order)
    if (limit := site.limit(z)) == sp.oo and order:
        return factor * sp.zeta(order + 1, z)
    if limit == sp.oo:
        base, k = unshifted(z)
        site.note("ψ(z) = log z − 1/(2z) − 1/(12z²) + 1/(120z⁴) − …, where H(z) = ψ(z) + 1/z + γ", base)
        steps = sum(1 / (base + j) for j in range(k)) - sum(1 / (base + j) for j in range(k, 0))
        return sp.log(base) + _digamma_tail(1 / base) + steps
    if limit == -sp.oo:
        t = sp.Dummy()
        return (-1) ** order * sp.polygamma(order, 1 - z) - (sp.pi * sp.cot(sp.pi * t)).diff(t, order).subs(t, z)
    if (n := pole(site, limit)) is None:
        return None
    site.note("ψ(z) = ψ(z + 1) − 1/z near the pole", z)
    return sp.polygamma(order, z + n + 1) + factor * sum((z + j) ** (-order - 1) for j in range(n + 1))


def _binomial(site: Site, n: Expr, k: Expr) -> Expr:
    for low in (k, n - k):
        if low.is_Integer and 0 <= low <= MAX_SHIFT:
            return rising(n - low + 1, low) / sp.factorial(low)
    if k.is_integer and site.sign(k) > 0 and site.sign(n - k + 1) <= 0:
        if n.is_integer and site.sign(n) >= 0:
            return sp.S.Zero
        return (-1) ** k * sp.gamma(k - n) / (sp.gamma(-n) * sp.gamma(k + 1))
    return sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1))


def _double_factorial(site: Site, n: Expr) -> Expr:
    if not n.is_integer:
        raise Unsupported("factorial2 is expanded only along the integers")
    odd = sp.sqrt(2 / sp.pi)
    return 2 ** (n / 2) * sp.gamma(n / 2 + 1) * ((1 + odd) / 2 + (1 - odd) / 2 * (-1) ** n)


def _subfactorial(site: Site, n: Expr) -> Expr:
    if not n.is_integer or site.limit(n) != sp.oo:
        raise Unsupported("subfactorial is expanded only along the integers")
    site.note("!z = z!/e + (−1)^z (1/(z + 1) − 1/((z + 1)(z + 2)) + …)", n)
    tail = sum((-1) ** j / rising(n + 1, j + 1) for j in range(_DERANGEMENT_TERMS))
    return sp.gamma(n + 1) / sp.E + (-1) ** n * tail + Remainder.of(n ** -(_DERANGEMENT_TERMS + 1))


RULES: dict[Expr, Rule] = {
    sp.gamma: _gamma,
    sp.loggamma: _loggamma,
    sp.polygamma: _polygamma,
    sp.digamma: lambda _, z: sp.polygamma(0, z),
    sp.trigamma: lambda _, z: sp.polygamma(1, z),
    sp.factorial: lambda _, z: sp.gamma(z + 1),
    sp.factorial2: _double_factorial,
    sp.subfactorial: _subfactorial,
    sp.binomial: _binomial,
    sp.beta: lambda _, a, b: sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b),
    sp.RisingFactorial: lambda _, a, k: sp.gamma(a + k) / sp.gamma(a),
    sp.FallingFactorial: lambda site, a, k: _binomial(site, a, k) * sp.gamma(k + 1),
    sp.catalan: lambda _, n: sp.gamma(2 * n + 1) / (sp.gamma(n + 1) * sp.gamma(n + 2)),
}
