"""The judge of rates: by leading terms where a formula has them, and else by following the ratio in numbers."""

from dataclasses import replace

from bigtheta.checks.domain import Domain, Point
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.cases import over_cases
from bigtheta.checks.judges.rates import parameters
from bigtheta.checks.judges.rates.routes import at, by_both, by_numbers
from bigtheta.checks.quantities import Quantity
from bigtheta.checks.results import Evidence, Finding, Settings, Verdict
from bigtheta.symbolic.algebra.ranges import completed
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.facts import Facts


def judge(part: Rate, domain: Domain, settings: Settings) -> Finding:
    def decide(point: Point) -> Finding:
        case = at(part, point)
        if case.lhs.has(Quantity) or case.rate.has(Quantity):
            return by_numbers(part, point)
        ranges = completed(_parameters(case), domain.ranges_at(point))
        bounds = [c for symbol, span in ranges.items() for c in _bounds(symbol, span)]
        facts = Facts([*(relation.xreplace(point) for relation in part.assuming), *bounds])
        case = at(case, {symbol: facts.reduced(symbol) for symbol in ranges})
        finding = parameters.decide(case, facts, free) if (free := _parameters(case)) else by_both(case, facts)
        if finding.verdict == Verdict.HOLDS and finding.evidence == Evidence.EXACT and not domain.is_whole:
            return replace(finding, evidence=Evidence.FORMAL)  # nothing is proved between the listed values
        return finding

    finding = over_cases(domain, decide)
    if not part.where and (part.assuming or not _parameters(part)):  # the statement itself names its domain
        return replace(finding, tested=finding.tested.partition("; ")[2])
    return finding


def _parameters(part: Rate) -> set[Expr]:
    return {*part.lhs.free_symbols, *part.rate.free_symbols} - {part.variable}


def _bounds(symbol: Expr, span: Expr) -> list[Expr]:
    low = symbol > span.start if span.left_open else symbol >= span.start
    return [low, symbol < span.end if span.right_open else symbol <= span.end]
