"""The judge of expansions: exact for algebraic expressions, on each face of the domain; numeric for the rest."""

import sympy as sp

from bigtheta.checks.domain import Domain, Point, describe, samples
from bigtheta.checks.evaluation import accurate, refutation_strength
from bigtheta.checks.forms import Rate, Series
from bigtheta.checks.judges.cases import as_text, over_cases
from bigtheta.checks.judges.rates.routes import by_numbers
from bigtheta.checks.quantities import unfolded
from bigtheta.checks.results import Evidence, Finding, Settings, Verdict
from bigtheta.symbolic.algebra.prover import is_zero
from bigtheta.symbolic.algebra.ranges import Ranges, completed, faces
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.algebra.series import expand

_LOOK_AHEAD = 3
"""Orders past the remainder in which to look for the first term left out."""


def judge(part: Series, domain: Domain, settings: Settings) -> Finding:
    x = part.variable

    def decide(point: Point) -> Finding:
        ratio = unfolded((part.lhs - part.terms) / part.remainder, point)
        ranges = completed(ratio.free_symbols - {x}, domain.ranges_at(point))
        try:
            finding = _expanded(part, ratio, ranges, Evidence.EXACT if domain.is_whole else Evidence.CERTIFIED)
        except Unsupported:
            if ranges:
                raise
            return by_numbers(Rate(part.lhs - part.terms, "O", part.remainder, x, part.to, report={}), point)
        witness = next(samples(set(ranges), ranges, 20))
        bounded = Rate(ratio.xreplace(witness), "O", 1, x, part.to, report={})
        has_remainder = finding.verdict == Verdict.HOLDS and finding.slack is not None
        if has_remainder and by_numbers(bounded, {}).verdict == Verdict.FAILS:
            raise Unsupported(f"the expansion and the values at {describe(witness)} disagree; please report this")
        return finding

    return over_cases(domain, decide)


def _expanded(part: Series, ratio: Expr, ranges: Ranges, evidence: Evidence) -> Finding:
    """The statement holds if (lhs − terms)/remainder has no growing term."""
    x, growth = part.variable, 1 if part.to == sp.oo else -1
    slack, detail = None, ""
    for held, free in faces(ranges):
        terms = expand(ratio.xreplace(held), x, at=part.to, order=_LOOK_AHEAD, ranges=free).terms
        for power, coefficient in terms:
            if is_zero(coefficient, free):
                continue
            order = sp.powsimp(x**power * part.remainder)
            term = f"~ {sp.factor(coefficient) * order}" if sp.count_ops(coefficient) < 30 else f"is of order {order}"
            if power * growth > 0:
                point = _nonzero_at(coefficient, free)
                point = {symbol: end.xreplace(point) for symbol, end in held.items()} | point
                where = f"at {describe(held)}, " if held else ""
                detail = f"{where}what is left {term}"
                return Finding(Verdict.FAILS, refutation_strength(coefficient), detail, "", as_text(point))
            if not held:
                slack, detail = float(power), f"what is left {term}"
            break
    return Finding(Verdict.HOLDS, evidence, detail, slack=slack)


def _nonzero_at(coefficient: Expr, ranges: Ranges) -> Point:
    for point in samples(set(ranges), ranges, 50):
        try:
            if not accurate(coefficient, point).is_zero():
                return point
        except Unsupported:
            continue
    raise Unsupported(f"cannot tell whether the coefficient {coefficient} is zero")
