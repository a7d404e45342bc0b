"""The leading terms of a closed formula as x → ∞."""

from itertools import islice

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import is_estimated
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.multiseries import Cancelled, Lead, Monomial
from bigtheta.symbolic.limits.oscillation import oscillates
from bigtheta.symbolic.limits.rewriting import Rewriter
from bigtheta.symbolic.limits.series import Exhausted
from bigtheta.symbolic.limits.terms import AGGREGATES, Asymptotics, Remainder, Term, UnknownSign
from bigtheta.symbolic.limits.tower import Tower

_MAX_NOTES, _MAX_TIDIED_SIZE = 3, 150


def leading_terms(expr: Expr, x: Expr, facts: Facts, count: int = 1) -> Asymptotics:
    """The first `count` terms and a bound on the rest, which is a sum of scales if the facts do not order them.

    There are fewer terms if nothing is left, or if the next one is known only to be bounded: it holds a `Remainder`, or
    an oscillation that is not understood, or lies past more cancellation than is tried. Raises Unsupported.
    """
    rewriter = Rewriter(x, facts)
    tower, expr = rewriter.tower, facts.reduced(sp.S(expr))
    form, leads = rewriter.form(expr), list[Lead]()
    while len(leads) < count:
        try:
            lead = tower.certain_lead(form)
        except Cancelled:
            break
        if lead is None or not (tower.is_constant(lead.coefficient) or oscillates(lead.coefficient, x, facts)):
            break
        leads.append(lead)
        form = tower.without(form, lead)
    bounds = _bounds(tower, form)
    while leads and not all(tower.growth(bound, leads[-1].monomial) < 0 for bound in bounds):
        bounds = [*bounds, leads.pop().monomial]
    terms = tuple(Term(_tidy(lead.coefficient), tower.rate(lead.monomial)) for lead in leads)
    remainder = sp.Add(*{tower.rate(bound) for bound in bounds})
    first = leads[0].monomial if leads else bounds[0] if bounds else None
    compared = [f for f in expr.atoms(sp.Pow, sp.Function, sp.Min, sp.Max) if f.has(x) and not isinstance(f, Remainder)]
    formal = any(map(is_estimated, (remainder, *compared, *(term.coefficient * term.scale for term in terms))))
    return Asymptotics(terms, remainder, _steps(rewriter, expr, first), formal)


def growth(scale: Expr, x: Expr, facts: Facts) -> int:
    """−1, 0 or 1 as a positive scale, or a quotient of scales, tends to 0, to a constant or to ∞."""
    rewriter = Rewriter(x, facts)
    lead = rewriter.tower.lead(rewriter.form(facts.reduced(sp.S(scale))), large=True)
    return rewriter.tower.growth(lead.monomial) if lead else -1


def _bounds(tower: Tower, form: Expr) -> list[Monomial]:
    """Monomials whose sum bounds `form`, found without asking for a sign that the facts leave open."""
    try:
        return [lead.monomial] if (lead := tower.lead(form)) else []
    except (UnknownSign, Cancelled, Exhausted):
        if (w := tower.fastest(form)) is None:
            return [{}]
        terms, cuts = tower.deepest(form, w)
    found: dict[Expr, list[Monomial]] = {}
    left = dict(terms)
    while left := {e: c for e, c in left.items() if not any(tower.before(f, e) for f in found)}:
        e = tower.least(left)[0]
        if inner := _bounds(tower, left.pop(e)):
            found[e] = inner
    # A cut hides slower scales, which any power of w absorbs.
    loose = [{w: cut - sp.S.Half} for cut in cuts if not any(tower.before(e, cut) for e in found)]
    return [bound | {w: e} for e, inner in found.items() for bound in inner] + loose


def _tidy(coefficient: Expr) -> Expr:
    """The shortest of a few ways to write a coefficient."""
    if coefficient.is_Atom or coefficient.has(*AGGREGATES):
        return coefficient
    if sp.count_ops(coefficient) > _MAX_TIDIED_SIZE:
        return coefficient
    plain = coefficient.replace(sp.exp, lambda z: sp.exp(sp.expand(z)))
    expanded = sp.expand(plain, power_exp=False)
    ways = [plain, expanded, sp.factor_terms(expanded), sp.powsimp(expanded, combine="exp")]
    if plain.is_Add and plain.free_symbols and plain.is_rational_function():
        ways.append(sp.factor(plain))
    if plain.is_Add and plain.has(sp.GoldenRatio):
        ways.append(sp.expand(sp.radsimp(plain.rewrite(sp.sqrt))))
    return min(ways, key=sp.count_ops)


def _steps(rewriter: Rewriter, expr: Expr, first: Monomial | None) -> tuple[str, ...]:
    steps = []
    for expansion, arguments in islice(rewriter.notes.items(), _MAX_NOTES):
        shown = [str(z) for z in arguments if not z.has(Remainder)]
        steps.append(f"Use {expansion}" + (f", at z = {', '.join(shown[:4])}." if shown else "."))
    if not steps and any(rewriter.moves(f) for f in expr.atoms(sp.Function, sp.Pow) if not _is_scale(f)):
        steps.append("Take the largest term out of each power, logarithm and exponent, and expand the rest by Taylor.")
    if (largest := _largest_part(rewriter, expr)) is not None:
        steps += _cancellation(rewriter.tower, largest, first)
    return tuple(steps)


def _is_scale(node: Expr) -> bool:
    return isinstance(node, Remainder) or (node.func in (sp.Pow, sp.log) and not node.args[0].has(sp.Add))


def _largest_part(rewriter: Rewriter, expr: Expr) -> Monomial | None:
    """The size of the largest summand, if `expr` is a sum."""
    largest = None
    try:
        for part in expr.args if expr.is_Add else ():
            lead = rewriter.tower.lead(rewriter.form(part))
            if lead and (largest is None or rewriter.tower.growth(lead.monomial, largest) > 0):
                largest = lead.monomial
    except Unsupported:
        return None
    return largest


def _cancellation(tower: Tower, largest: Monomial, first: Monomial | None) -> list[str]:
    try:
        if first is None or tower.growth(largest, first) <= 0:
            return []
        return [f"The terms of order {tower.rate(largest)} cancel, as does all else above {tower.rate(first)}."]
    except Unsupported:
        return []
