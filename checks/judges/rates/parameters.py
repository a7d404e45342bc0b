"""A rate with free parameters: judged in each regime that the assumptions allow."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from bigtheta.checks.domain import describe
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.rates.leading import Comparison, compared, for_a_while
from bigtheta.checks.judges.rates.routes import at, by_both
from bigtheta.checks.results import Finding, Verdict
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts, regimes
from bigtheta.symbolic.limits.terms import Divergent
from bigtheta.symbolic.text.statement import written


def decide(part: Rate, facts: Facts, free: set[Expr]) -> Finding:
    """One verdict if every regime that the facts allow has it; else the assumption that is missing."""
    with for_a_while():
        outcomes = regimes(lambda narrower: compared(part, narrower), facts)
    findings = [(conditions, _confirmed(outcome)) for conditions, outcome in outcomes]
    verdicts = {finding.verdict for _, finding in findings}
    if len(verdicts) == 1 and Verdict.UNDECIDED not in verdicts:
        weakest = max((finding for _, finding in findings), key=lambda f: f.evidence.weakness if f.evidence else 0)
        steps = [f"If {written(c)}: {finding.argument[-1]}" for c, finding in findings if c]
        first, shown = findings[0]
        detail = f"if {written(first)}, {shown.detail}" if first and shown.detail else shown.detail
        return replace(shown, evidence=weakest.evidence, detail=detail, argument=tuple(steps) or shown.argument)
    if verdicts != {Verdict.UNDECIDED}:
        cases = [f"if {written(c)}, it {_outcome(finding)}" for c, finding in findings]
        true = [c for c, finding in findings if finding.verdict == Verdict.HOLDS]
        widest = min(true, key=lambda c: (sum(isinstance(r, sp.Eq) for r in c), len(c)), default=())
        advice = f"an assumption is missing, such as {written(widest)}" if true else "it depends on the parameters"
        return Finding(Verdict.UNDECIDED, None, f"{advice}: {'; '.join(cases)}")
    return _at_samples(part, facts, free, findings[-1][1].detail)


def _at_samples(part: Rate, facts: Facts, free: set[Expr], obstacle: str) -> Finding:
    """Values at a few parameters can refute a claim about all of them, but not establish it."""
    points, findings = facts.samples(free, 3), []
    for point in points:
        with suppress(Unsupported, Divergent):
            findings.append((point, by_both(at(replace(part, report={}), point), Facts())))
    if findings and len(findings) == len(points) and all(finding.verdict == Verdict.FAILS for _, finding in findings):
        point, finding = findings[0]
        return replace(finding, detail=f"for {describe(point)}: {finding.detail}")
    seen = "".join(f"; for {describe(point)} it {finding.verdict}" for point, finding in findings if finding.evidence)
    names = ", ".join(sorted(map(str, free)))
    return Finding(Verdict.UNDECIDED, None, f"{obstacle}{seen}; to judge it in numbers, assume values for {names}")


def _confirmed(outcome: Comparison | Exception) -> Finding:
    try:
        if isinstance(outcome, Exception):
            raise outcome
        return outcome.confirmed()
    except (Unsupported, Divergent) as reason:
        return Finding(Verdict.UNDECIDED, None, str(reason))


def _outcome(finding: Finding) -> str:
    if finding.verdict == Verdict.HOLDS:
        return "holds"
    return f"{'fails' if finding.verdict == Verdict.FAILS else 'is undecided'} ({finding.detail})"
