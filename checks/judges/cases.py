"""From the findings on each tested case to one finding on the part."""

from collections.abc import Callable
from dataclasses import replace

from bigtheta.checks.domain import Domain, Point, describe, shown
from bigtheta.checks.results import Finding, Judgement, Verdict
from bigtheta.symbolic.algebra.ratio import Unsupported


def over_cases(domain: Domain, decide: Callable[[Point], Finding], scope: str = "") -> Finding:
    """Decide each case, stopping at the first that fails. `scope` adds to the statement of what was tested."""
    findings = []
    for case in domain.cases:
        try:
            finding = decide(domain.point(case))
        except Unsupported as reason:
            finding = Finding(Verdict.UNDECIDED, None, str(reason))
        finding = replace(finding, fits=tuple(replace(fit, params=as_text(case)) for fit in finding.fits))
        held = {symbol: value for symbol, value in domain.hypotheses.items() if value.is_Number} | case
        if finding.detail and held:
            finding = replace(finding, detail=f"for {describe(held)}: {finding.detail}")
        if finding.argument and held:
            finding = replace(finding, argument=(f"Take {describe(held)}.", *finding.argument))
        if finding.verdict == Verdict.FAILS:
            finding = replace(
                finding, counterexample=as_text(domain.hypotheses | case) | (finding.counterexample or {})
            )
        findings.append(finding)
        if finding.verdict == Verdict.FAILS:
            break
    whole = Judgement.of(tuple(findings))
    scopes = dict.fromkeys(finding.tested for finding in findings)
    return Finding(
        whole.verdict,
        whole.evidence,
        whole.detail or "; ".join(finding.detail for finding in findings if finding.detail),
        tested="; ".join(filter(None, (domain.describe(), scope, *scopes))),
        counterexample=findings[-1].counterexample,
        fits=tuple(fit for finding in findings for fit in finding.fits),
        slack=findings[0].slack,
        argument=findings[-1 if whole.verdict == Verdict.FAILS else 0].argument,
    )


def as_text(point: Point) -> dict[str, str]:
    return {str(symbol): shown(value) for symbol, value in point.items()}
