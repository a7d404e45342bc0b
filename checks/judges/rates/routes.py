"""One case of a rate: by leading terms that numbers confirm, or by the numbers alone."""

from dataclasses import replace

import sympy as sp

from bigtheta.checks.domain import Point
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.rates import figures, following
from bigtheta.checks.judges.rates.leading import compared, for_a_while
from bigtheta.checks.judges.rates.unity import TooNear
from bigtheta.checks.quantities import Quantity, unfolded
from bigtheta.checks.results import Evidence, Finding, Verdict
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts


def at(part: Rate, point: Point) -> Rate:
    """The case at a point, with formulas in place of names, and with real sides."""
    lhs, rate = _unfolded(part.lhs, point), _unfolded(part.rate, point)
    if rate == 0:
        raise Unsupported("the claimed rate is 0 here, so there is no ratio to follow")
    if (lhs / rate).replace(lambda e: isinstance(e, sp.Abs | sp.re | sp.im), lambda _: sp.S.One).has(sp.I):
        if part.relation == "~":
            return replace(part, lhs=abs(lhs / rate - 1), relation="o", rate=1, derived=None)
        lhs, rate = abs(lhs), abs(rate)
    return replace(part, lhs=lhs, rate=rate, derived=None)


def _unfolded(expr: Expr, point: Point) -> Expr:
    """A plain formula keeps its sums, or both routes would rest on one closed form, which may fail at q = 1."""
    return unfolded(expr, point) if expr.has(Quantity, sp.Derivative) else expr.xreplace(point)


def by_numbers(part: Rate, point: Point) -> Finding:
    """One case, in which every symbol but the variable has a value."""
    case = at(part, point)
    finding = following.decide(case)
    if finding.verdict == Verdict.HOLDS and finding.evidence == Evidence.NUMERIC and part.derived is not None:
        confirmation = following.decide(replace(case, relation="~", rate=unfolded(part.derived, point)))
        return replace(finding, evidence=Evidence.FORMAL) if confirmation.verdict == Verdict.HOLDS else finding
    return finding


def by_both(part: Rate, facts: Facts) -> Finding:
    """Leading terms that numbers confirm; else the numbers alone, unless the leading terms say otherwise."""
    comparison = None
    try:
        with for_a_while():
            comparison = compared(part, facts)
        return replace(comparison.confirmed(), fits=figures.fits(part))
    except Unsupported as reason:
        if isinstance(reason, TooNear):  # following the ratio would take fewer digits still
            raise
    finding = following.decide(part)
    if comparison and finding.verdict not in (comparison.finding.verdict, Verdict.UNDECIDED):
        raise Unsupported(
            f"the leading terms and the values for {finding.tested} disagree, so a crossover may lie beyond"
        )
    return finding
