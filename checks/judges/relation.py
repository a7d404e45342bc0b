"""The judge of identities and inequalities: a proof, a counterexample, or values at the points that are listed."""

import sympy as sp

from bigtheta.checks.domain import Domain, Point, describe, samples
from bigtheta.checks.evaluation import accurate, refinements, refutation_strength, strength
from bigtheta.checks.forms import Identity, Inequality
from bigtheta.checks.judges.cases import as_text, over_cases
from bigtheta.checks.quantities import Quantity, unfolded
from bigtheta.checks.results import Evidence, Finding, Judgement, Settings, Verdict
from bigtheta.symbolic.algebra.prover import ANY, NEGATIVE, POSITIVE, ZERO, Signs, is_zero, signs
from bigtheta.symbolic.algebra.ranges import Ranges
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_ALLOWED = {"=": ZERO, "<": NEGATIVE, "<=": NEGATIVE | ZERO, ">": POSITIVE, ">=": POSITIVE | ZERO}
_CROSS_CHECKS, _SEARCH = 3, 200
_AGREEMENT = 1e-10
"""Two numbers count as equal if nothing tells them apart and both are known to this relative accuracy."""


def judge(part: Identity | Inequality, domain: Domain, settings: Settings) -> Finding:
    allowed = _ALLOWED[part.relation if isinstance(part, Inequality) else "="]

    def decide(point: Point) -> Finding:
        entries = entry_pairs(unfolded(part.lhs, point), unfolded(part.rhs, point))
        findings = [Finding(Verdict.HOLDS, Evidence.EXACT if domain.is_whole else Evidence.CERTIFIED)]
        for name, lhs, rhs in entries:
            if finding := _compare(name, lhs, rhs, allowed, domain.ranges_at(point)):
                if finding.verdict == Verdict.FAILS:
                    return finding
                findings.append(finding)
        worst = Judgement.of(tuple(findings))
        return Finding(worst.verdict, worst.evidence, worst.detail)

    return over_cases(domain, decide)


def entry_pairs(lhs: Expr, rhs: Expr) -> list[tuple[str, Expr, Expr]]:
    """The scalar comparisons in a comparison of numbers or of matrices, each with a name for its place."""
    if not (lhs.is_Matrix or rhs.is_Matrix):
        return [("", lhs.doit() if lhs.has(sp.MatrixExpr) else lhs, rhs.doit() if rhs.has(sp.MatrixExpr) else rhs)]
    left, right = (sp.Matrix(side.doit()) for side in (lhs, rhs))
    if left.shape != right.shape:
        raise Unsupported(f"the sides have shapes {left.shape} and {right.shape}")
    return [
        (f" in entry ({i + 1}, {j + 1})", left[i, j], right[i, j]) for i in range(left.rows) for j in range(left.cols)
    ]


def _compare(name: str, lhs: Expr, rhs: Expr, allowed: Signs, ranges: Ranges) -> Finding | None:
    """None if the comparison is proved."""
    gap = lhs - rhs
    proved = is_zero(gap, ranges) if allowed == ZERO else signs(gap, ranges) <= allowed
    symbols = lhs.free_symbols | rhs.free_symbols
    # A proof is tried against numbers too: no verdict rests on one unchecked route.
    tried = 0
    for point in samples(symbols, ranges, _CROSS_CHECKS if proved else _SEARCH):
        try:
            found = _signs_at(lhs, rhs, point, ranges, settle=not proved)
        except Unsupported:
            if not (symbols or proved):
                raise
            continue
        tried += 1
        if not found & allowed:
            if proved:
                raise Unsupported(f"a proof and the values at {describe(point)} disagree; please report this")
            at = f"at {describe(point)}, " if point else ""
            left, right, difference = (_value(side, point) for side in (lhs, rhs, gap))
            detail = f"{at}the left side is {left} and the right side {right}{name}"
            detail += f"; they differ by {difference}" if left == right and difference != "0" else ""
            return Finding(Verdict.FAILS, refutation_strength(sp.Tuple(lhs, rhs)), detail, "", as_text(point))
    if proved:
        return None
    if symbols:
        names = ", ".join(sorted(map(str, symbols)))
        reason = f"no proof, and no counterexample at {tried} points; list values of {names} in `where` to judge those"
        return Finding(Verdict.UNDECIDED, None, reason)
    if found <= allowed:
        return Finding(Verdict.HOLDS, strength(gap))
    if allowed == ZERO and _agree(lhs, gap):
        return Finding(Verdict.HOLDS, max(strength(gap), Evidence.NUMERIC, key=lambda kind: kind.weakness))
    return Finding(Verdict.UNDECIDED, None, f"the sides{name} are too close to tell apart at the digits available")


def _signs_at(lhs: Expr, rhs: Expr, point: Point, ranges: Ranges, *, settle: bool) -> Signs:
    """The signs that lhs − rhs may have at a point where both sides are defined."""
    gap = sp.Add(lhs, -rhs, evaluate=False)
    for count, value in enumerate(refinements(gap, point)):
        if value.is_finite() and (value.is_zero() or not value.contains(0)):
            return ZERO if value.is_zero() else POSITIVE if value > 0 else NEGATIVE
        if count >= int(settle):
            break
    if not value.is_finite():
        raise Unsupported("a side is not defined")
    exact = settle and not gap.has(Quantity) and is_zero(gap.xreplace(point), ranges)
    return ZERO if exact else ANY


def _agree(lhs: Expr, gap: Expr) -> bool:
    size = abs(accurate(lhs))
    return any(value.abs_upper() <= _AGREEMENT * size for value in refinements(gap))


def _value(expr: Expr, point: Point) -> str:
    try:
        return f"{float(accurate(expr, point)):.10g}"
    except Unsupported:
        return "0"
