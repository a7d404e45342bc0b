"""The complete elliptic integrals K(m) and E(m)."""

from functools import partial

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.germs import germ, rising
from bigtheta.symbolic.limits.special.site import Rule, Site, not_real


def _gauss_term(k: Expr, a: Expr, c: Expr) -> Expr:
    return rising(sp.S.Half, k) * rising(a, k) / (rising(c, k) * sp.factorial(k))


_gauss = germ(_gauss_term)
"""₂F₁(1/2, a; c; z)."""


@germ
def _companion(k: Expr, second: Expr) -> Expr:
    weight = 2 * (sp.harmonic(k) - sp.harmonic(2 * k)) - second / ((2 * k + 1) * (2 * k + 2))
    return _gauss_term(k, second + sp.S.Half, second + 1) * weight


def _elliptic(second: bool, site: Site, m: Expr, *incomplete: Expr) -> Expr | None:
    kind = sp.elliptic_e if second else sp.elliptic_k
    if incomplete:
        raise Unsupported("incomplete elliptic integrals are not expanded")
    if (limit := site.limit(m)) == -sp.oo:
        return kind(1 - 1 / (1 - m)) * sp.sqrt(1 - m) ** (1 if second else -1)
    if (side := site.side(1 - limit)) > 0:
        return None if site.side(limit) else sp.pi / 2 * _gauss(m, sp.S.Half - int(second), 1)
    if side < 0 or site.sign(1 - m) <= 0:
        raise not_real(kind)
    site.note("K(z) = log(4/√(1 − z)) + … and E(z) = 1 + (1 − z)(K(z) − 1/2)/2 + …", m)
    log = sp.log(4) - sp.log(1 - m) / 2
    series = log * _gauss(1 - m, sp.S.Half + int(second), 1 + int(second)) + _companion(1 - m, int(second))
    return 1 + (1 - m) * series / 2 if second else series


RULES: dict[Expr, Rule] = {sp.elliptic_k: partial(_elliptic, False), sp.elliptic_e: partial(_elliptic, True)}
