"""The two real branches of Lambert's W."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.germs import LambertTail, germ
from bigtheta.symbolic.limits.special.site import Rule, Site, not_real


@germ
def _at_zero(k: Expr) -> Expr:
    return (-k) ** (k - 1) / sp.factorial(k) if k else sp.S.Zero


@cache
def _branch_terms(k: int) -> tuple[Expr, Expr]:
    """The coefficient of p^k, p² = 2(ez + 1), and the convolution that its recurrence needs."""
    if k < 2:
        return ((sp.S(-1), sp.S(2)), (sp.S(1), sp.S(-1)))[k]
    convolution = sp.Add(*(_branch_terms(j)[0] * _branch_terms(k + 1 - j)[0] for j in range(2, k)))
    (older, older_sum), (old, _) = _branch_terms(k - 2), _branch_terms(k - 1)
    return (older / 2 + older_sum / 4) * (k - 1) / (k + 1) - convolution / 2 - old / (k + 1), convolution


@germ
def _at_branch_point(k: Expr) -> Expr:
    return _branch_terms(int(k))[0]


def _lambert(site: Site, z: Expr, branch: Expr = sp.S.Zero) -> Expr | None:
    limit, way = site.limit(z), 1 if branch == 0 else -1
    if branch not in (0, -1) or (side := site.side(limit + sp.exp(-1))) < 0 or (branch == -1 and site.sign(z) >= 0):
        raise not_real(sp.LambertW)
    if side == 0:
        site.note("W(z) = −1 ± p − p²/3 ± …, with p² = 2(ez + 1)", z)
        return _at_branch_point(way * sp.sqrt(2 * (sp.E * z + 1)))
    if limit != sp.oo and site.side(limit):
        return None
    if limit != sp.oo and branch == 0:
        return _at_zero(z)
    site.note("W(z) = L − M + M/L + M(M − 2)/(2L²) + …, with L = log|z| and M = log|L|", z)
    outer = sp.log(way * z)
    inner = sp.log(way * outer)
    return outer - inner + LambertTail(1 / outer, inner / outer)


RULES: dict[Expr, Rule] = {sp.LambertW: _lambert}
