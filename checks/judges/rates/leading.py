"""The symbolic route: compare the leading terms of the two sides, and let numbers confirm each."""

from contextlib import AbstractContextManager, suppress
from dataclasses import replace

import sympy as sp

from bigtheta.checks.domain import Point, describe
from bigtheta.checks.evaluation import accurate, budget
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.confirmation import Disagreement, confirm_growth, confirmed
from bigtheta.checks.judges.rates import words
from bigtheta.checks.judges.rates.behaviour import Trend, verdict_of
from bigtheta.checks.judges.rates.hazards import Hazards
from bigtheta.checks.judges.rates.ladder import Ladder
from bigtheta.checks.judges.rates.unity import is_one
from bigtheta.checks.results import Evidence, Finding, Verdict
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits import oscillation
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Asymptotics, Term
from bigtheta.symbolic.patience import patience
from bigtheta.symbolic.summation.expansion import asymptotics
from bigtheta.symbolic.summation.problem import reciprocal, restored, reworded
from bigtheta.symbolic.summation.waves import with_stand_ins
from bigtheta.symbolic.text.statement import Relation

_CONVERSE: dict[str, Relation] = {"O": "Omega", "Omega": "O", "Theta": "Theta", "~": "~"}
_SECONDS = 5
"""Of processor time for the leading terms, after which the numbers have their turn."""


def for_a_while() -> AbstractContextManager[None]:
    return patience(_SECONDS, Unsupported(f"no leading term was found within {_SECONDS} s"))


def compared(part: Rate, facts: Facts) -> "Comparison":
    """As it stands; or, where the rate oscillates so that nothing can be divided by it, with the sides exchanged."""
    try:
        return Comparison(part, facts)
    except Unsupported as reason:
        if (
            type(reason) is not Unsupported
            or part.relation == "o"
            or part.lhs == 0
            or not part.rate.has(sp.sin, sp.cos)
        ):
            raise
    converse = Comparison(replace(part, lhs=part.rate, relation=_CONVERSE[part.relation], rate=part.lhs), facts)
    found = converse.finding
    detail, argument = found.detail and f"with the sides exchanged, {found.detail}", ("Exchange the sides.",)
    converse.finding = replace(found, detail=detail, slack=None, argument=argument + found.argument)
    return converse


class Comparison:
    """The two sides' leading terms under some facts, and the finding that follows if the numbers confirm them."""

    def __init__(self, part: Rate, facts: Facts) -> None:
        self.part, self.facts, self.subject = part, facts, "the left side"
        self.x = x = part.variable if part.to == sp.oo else reciprocal(part.variable)
        turned = {} if part.to == sp.oo else {part.variable: 1 / x}
        self.sides = [facts.reduced(side).xreplace(turned) for side in (part.lhs, part.rate)]
        right = asymptotics(self.sides[1], x, facts)
        if not right.terms:
            raise Unsupported("the claimed rate is 0, or has no known leading term")
        if not self._away_from_zero(right.terms[0].coefficient):  # near its zeros, smaller terms decide the ratio
            self.sides, self.subject = [self.sides[0] / self.sides[1], sp.S.One], "the ratio"
            right = asymptotics(sp.S.One, x, facts)
        self.found = left, _ = asymptotics(self.sides[0], x, facts), right
        lead, rate = left.terms[0] if left.terms else Term(sp.S.One, left.remainder), right.terms[0]
        self.quotient = lead.coefficient * lead.scale / (rate.coefficient * rate.scale)
        ratio = leading_terms(with_stand_ins(self.quotient, x), x, facts)
        self.ratio = ratio.terms[0] if ratio.terms else None
        self.evidence = Evidence.FORMAL if left.formal or right.formal or ratio.formal else Evidence.EXACT
        if self.ratio is None and self.quotient != 0:
            raise Unsupported(f"{restored(self.quotient)} has no known leading term")
        self.finding = self._finding(self._trend())

    def confirmed(self) -> Finding:
        """Raises Unsupported unless numbers agree with both expansions, and with the course of their ratio."""
        pairs = zip(self.sides, self.found, strict=True)
        ranges = [self._range(side, found) for side, found in pairs if side != found.as_expr()]
        checked = f", cross-checked in numbers for {ranges[0]}" if ranges else ""
        if self.ratio and (pace := growth(self.ratio.scale, self.x, self.facts)):
            confirm_growth(self.ratio.scale, pace, self.x, self.facts)
            checked = checked or ", cross-checked in numbers"
        return replace(self.finding, tested=f"the limit itself{checked}")

    def _range(self, side: Expr, found: Asymptotics) -> str:
        """A second term that is still large at the farthest values, as 6 is beside log log log n, is taken out too."""
        try:
            return confirmed(side, found, self.x, self.facts)
        except Disagreement:
            with for_a_while():
                longer = asymptotics(side, self.x, self.facts, 2)
            if len(longer.terms) < 2 or longer.terms[:1] != found.terms:
                raise
        return confirmed(side, longer, self.x, self.facts)

    def _trend(self) -> Trend:
        if self.ratio is None or (pace := growth(self.ratio.scale, self.x, self.facts)) < 0:
            return Trend.VANISHES
        if not self.found[0].terms:
            return Trend.UNSETTLED if pace else Trend.BOUNDED
        if not (coefficient := self.ratio.coefficient).has(self.x):
            return Trend.GROWS if pace else Trend.CONVERGES
        if away := self._away_from_zero(coefficient):
            return Trend.GROWS if pace else Trend.SWINGS
        if away is None or with_stand_ins(self.quotient, self.x) != self.quotient:
            return Trend.SURGES if pace else Trend.OSCILLATES
        return Trend.DIPS if not pace else Trend.CROSSES if self._changes_sign(coefficient) else Trend.SURGES

    def _finding(self, trend: Trend) -> Finding:
        relation, size = self.part.relation, f"{self.subject} {self._size(self.found[0])}"
        verdict, evidence, behaviour = verdict_of(relation, trend), self.evidence, trend.value
        detail = f"{size}, so the ratio {behaviour}"
        if self.ratio and trend == Trend.CONVERGES:
            behaviour, point = f"tends to {_with_digits(self.ratio.coefficient)}", Point()
            if relation == "~":
                equal, proved, point = is_one(self.ratio.coefficient, self.facts)
                verdict, evidence = Verdict.HOLDS if equal else Verdict.FAILS, evidence if proved else Evidence.FORMAL
            unlike = f"not {int(relation == '~')}{f' for {describe(point)}' if point else ''}"
            detail = f"the ratio {behaviour}, {unlike}: {size}" if verdict == Verdict.FAILS else ""
        elif self.ratio and self.found[0].terms and trend in (Trend.GROWS, Trend.VANISHES):
            detail = words.unequal(relation, trend, size, restored(self.ratio.scale))
        if verdict == Verdict.UNDECIDED:
            raise Unsupported(f"{detail}, which does not settle it")
        steps, sizes = list(self.found[0].steps), [size]
        if self.sides[1] != self.found[1].as_expr():
            steps, sizes = [*steps, *self.found[1].steps], [size, f"the claimed rate {self._size(self.found[1])}"]
        steps = [reworded(step, self.x) for step in steps]
        conclusion = f"{' and '.join(sizes)}, and the ratio {behaviour}."
        argument = (*dict.fromkeys(steps), f"So {conclusion}" if steps else conclusion[0].upper() + conclusion[1:])
        return Finding(verdict, evidence, detail, slack=self._slack(), argument=argument)

    def _size(self, found: Asymptotics) -> str:
        if not found.terms:
            return "is 0 from some point on" if found.remainder == 0 else f"= O({restored(found.remainder)})"
        coefficient, scale = restored(found.terms[0].coefficient), restored(found.terms[0].scale)
        return (
            f"= {coefficient * scale} + o({scale})"
            if coefficient.has(self.part.variable)
            else f"~ {coefficient * scale}"
        )

    def _away_from_zero(self, coefficient: Expr) -> bool | None:
        coefficient = with_stand_ins(coefficient, self.x)
        return oscillation.side(coefficient, self.x, self.facts).away if coefficient.has(self.x) else True

    def _changes_sign(self, coefficient: Expr) -> bool:
        """Then a continuous ratio has zeros however far out, whatever its smaller terms are."""
        if coefficient.free_symbols != {self.x} or not Hazards.of(self.sides[0] / self.sides[1], self.x).continuous:
            return False
        ladder = Ladder(self.x, sp.oo, 1e100, whole=False)
        return len(set(ladder.track(coefficient, 32, [ladder.size(10**100, k) for k in range(16)]).positive)) > 1

    def _slack(self) -> float | None:
        known = self.ratio and self.found[0].terms and self.ratio.scale.free_symbols <= {self.x}
        powers = words.exponents_of(self.ratio.scale, self.x) if self.ratio and known else None
        return float(powers[0]) * (1 if self.part.to == sp.oo else -1) if powers else None


def _with_digits(value: Expr) -> str:
    if not value.free_symbols and not (value.is_Rational and value.q < 100):
        with suppress(Unsupported), budget(200_000):
            return f"{value} ≈ {accurate(value).str(9, radius=False)}"
    return str(value)
