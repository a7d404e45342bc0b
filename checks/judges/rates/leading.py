"""The symbolic route: compare the leading terms of the two sides, and let numbers confirm each."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from bigtheta.checks.domain import Point
from bigtheta.checks.evaluation import accurate
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.confirmation import confirm_growth, confirmed
from bigtheta.checks.judges.rates import words
from bigtheta.checks.judges.rates.behaviour import Trend, verdict_of
from bigtheta.checks.judges.rates.hazards import Hazards
from bigtheta.checks.judges.rates.ladder import Ladder
from bigtheta.checks.results import Evidence, Finding, Verdict
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.oscillation import spread
from bigtheta.symbolic.limits.terms import Asymptotics, Term
from bigtheta.symbolic.summation.expansion import asymptotics

_AGREEMENT = 100
"""Bits to which two constants must agree, where no identity shows them to be equal."""


class Comparison:
    """The two sides' leading terms under some facts, and the finding that follows if the numbers confirm them."""

    def __init__(self, part: Rate, facts: Facts) -> None:
        self.part, self.facts = part, facts
        self.x = x = part.variable if part.to == sp.oo else sp.Symbol(f"(1/{part.variable})", positive=True)
        self.sides = [
            facts.reduced(side).xreplace({part.variable: x if part.to == sp.oo else 1 / x})
            for side in (part.lhs, part.rate)
        ]
        self.found = left, right = [asymptotics(side, x, facts) for side in self.sides]
        if not right.terms:
            raise Unsupported(
                "the claimed rate is 0 here, so there is no ratio to follow"
                if right.remainder == 0
                else "the claimed rate has no known leading term"
            )
        self.evidence = Evidence.FORMAL if left.formal or right.formal else Evidence.EXACT
        self.finding = self._compared(left, right.terms[0])

    def confirmed(self) -> Finding:
        """Raises Unsupported unless numbers agree with both expansions."""
        pairs = zip(self.sides, self.found, strict=True)
        ranges = [confirmed(side, found, self.x, self.facts) for side, found in pairs if side != found.as_expr()]
        if self.term and (pace := growth(self.term.scale, self.x, self.facts)):
            confirm_growth(self.term.scale, pace, self.x, self.facts)
        checked = f" for {ranges[0].replace(str(self.x), str(self.x).strip('()'))}" if ranges else ""
        return replace(self.finding, tested=f"the limit itself, cross-checked in numbers{checked}")

    def _compared(self, left: Asymptotics, rate: Term) -> Finding:
        part, x = self.part, self.x
        lead = left.terms[0] if left.terms else Term(sp.S.One, left.remainder)
        ratio = leading_terms(lead.coefficient * lead.scale / (rate.coefficient * rate.scale), x, self.facts)
        self.term = term = ratio.terms[0] if ratio.terms else None
        trend = self._trend(term, bound=not left.terms)
        verdict, evidence = verdict_of(part.relation, trend), self.evidence
        behaviour, detail = trend.value, ""
        size = f"~ {self._shown(lead.coefficient * lead.scale)}" if left.terms else f"= O({self._shown(lead.scale)})"
        if lead.coefficient.has(x):
            size = f"= {self._shown(lead.coefficient * lead.scale)} + o({self._shown(lead.scale)})"
        size = f"the left side {size}" if term else "the left side is 0 from some point on"
        if term and trend == Trend.CONVERGES:
            behaviour = f"tends to {self._constant(term.coefficient)}"
            if part.relation == "~":
                verdict, evidence = self._is_one(term.coefficient)
            detail = (
                "" if verdict == Verdict.HOLDS else f"the ratio {behaviour}, not {int(part.relation == '~')}: {size}"
            )
        elif term and left.terms and trend in (Trend.GROWS, Trend.VANISHES):
            unattained = "the bound is not attained: " if verdict == Verdict.HOLDS and part.relation != "o" else ""
            factor = words.discrepancy(self._shown(term.scale), grows=trend == Trend.GROWS)
            detail = f"{unattained}{size}" + ("" if verdict == Verdict.HOLDS else f"; {factor}")
        else:
            detail = f"{size}, so the ratio {behaviour}"
        if verdict == Verdict.UNDECIDED:
            raise Unsupported(f"{detail}, which does not settle it")
        own = [f"the claimed rate ~ {self._shown(rate.coefficient * rate.scale)}"] * (
            self.sides[1] != self.found[1].as_expr()
        )
        steps = [self._text(step) for found in self.found[: 1 + len(own)] for step in found.steps]
        argument = (*dict.fromkeys(steps), f"So {' and '.join([size, *own])}, and the ratio {behaviour}.")
        return Finding(verdict, evidence, detail, slack=self._slack(term) if left.terms else None, argument=argument)

    def _trend(self, term: Term | None, *, bound: bool) -> Trend:
        if term is None or (pace := growth(term.scale, self.x, self.facts)) < 0:
            return Trend.VANISHES
        if bound:
            return Trend.UNSETTLED if pace else Trend.BOUNDED
        if not term.coefficient.has(self.x):
            return Trend.GROWS if pace else Trend.CONVERGES
        away = spread(term.coefficient, self.x, self.facts).away_from_zero
        if not pace:
            return {True: Trend.SWINGS, False: Trend.DIPS, None: Trend.OSCILLATES}[away]
        return Trend.GROWS if away else Trend.CROSSES if self._changes_sign(term.coefficient) else Trend.SURGES

    def _changes_sign(self, coefficient: Expr) -> bool:
        """Then a continuous ratio has zeros however far out, whatever its smaller terms are."""
        if coefficient.free_symbols != {self.x} or not Hazards.of(self.sides[0] / self.sides[1], self.x).continuous:
            return False
        ladder = Ladder(self.x, sp.oo, 1e100, whole=False)
        return len(set(ladder.track(coefficient, 32, [ladder.size(10**100, k) for k in range(16)]).positive)) > 1

    def _is_one(self, constant: Expr) -> tuple[Verdict, Evidence]:
        """By an identity if one is known, and otherwise by values, for the parameters at several points."""
        with suppress(Unsupported):
            if (signs := self.facts.signs(constant - 1)) == {0} or 0 not in signs:
                return Verdict.HOLDS if 0 in signs else Verdict.FAILS, self.evidence
        points: list[Point] = self.facts.samples(constant.free_symbols, 6) if constant.free_symbols else [{}]
        values = [accurate(constant, point, bits=_AGREEMENT + 10) for point in points]
        if values and all(value.contains(1) and value.rel_accuracy_bits() > _AGREEMENT / 2 for value in values):
            return Verdict.HOLDS, Evidence.FORMAL
        if all(value.contains(1) for value in values):
            raise Unsupported(f"the ratio tends to {constant}, which cannot be told from 1")
        return Verdict.FAILS, self.evidence

    def _slack(self, term: Term | None) -> float | None:
        powers = words.exponents_of(term.scale, self.x) if term and term.scale.free_symbols <= {self.x} else None
        return float(powers[0]) * (1 if self.part.to == sp.oo else -1) if powers else None

    def _constant(self, value: Expr) -> str:
        if value.is_number and not (value.is_Rational and value.q < 100):
            with suppress(Unsupported):
                return f"{value} ≈ {accurate(value).str(9, radius=False)}"
        return str(value)

    def _shown(self, expr: Expr) -> Expr:
        """In the user's variable, with log(1/x) left as it is."""
        if self.part.to == sp.oo:
            return expr
        return expr.xreplace({self.x: 1 / self.part.variable})

    def _text(self, sentence: str) -> str:
        return sentence if self.part.to == sp.oo else sentence.replace(f"({self.x})", str(self.x))
