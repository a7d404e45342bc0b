"""The work behind `expand`: split into regimes, confirm each by numbers, and merge those with one answer."""

import math
import time
from dataclasses import replace
from itertools import combinations

import sympy as sp

from bigtheta.checks.expansion import Expansion, Regime
from bigtheta.checks.judges.confirmation import confirmed
from bigtheta.checks.results import Evidence
from bigtheta.symbolic import typeset
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import growth
from bigtheta.symbolic.limits.facts import Facts, regimes
from bigtheta.symbolic.limits.terms import Asymptotics, Divergent, Term
from bigtheta.symbolic.summation.expansion import asymptotics
from bigtheta.symbolic.summation.problem import reciprocal, restored, reworded
from bigtheta.symbolic.text.statement import read_limit, written

Conditions = tuple[Expr, ...]
Outcome = Asymptotics | Exception
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


class Expander:
    def __init__(self, text: str, assume: tuple[str, ...], count: int) -> None:
        self.text, self.count, self.limit = text, count, read_limit(text, assume)
        self.facts, variable = Facts(self.limit.assumptions), self.limit.variable
        self.x = variable if self.limit.to == sp.oo else reciprocal(variable)
        self.expr = self.limit.expr.xreplace({} if self.x == variable else {variable: 1 / self.x})

    def expansion(self, deadline: float = math.inf) -> Expansion:
        limit = self.limit
        found = regimes(lambda facts: self._confirmed(facts, deadline), self.facts)
        cases = self._merged([(conditions, (r, "") if isinstance(r, Exception) else r) for conditions, r in found])
        groups: dict[object, list[tuple[Conditions, Regime]]] = {}
        for conditions, (result, tested) in cases:
            regime = self._regime(result, tested)
            key = (regime.terms, regime.remainder, regime.diverges or regime.reason)
            groups.setdefault(key, []).append((conditions, regime))
        shown = tuple(
            replace(group[0][1], conditions=tuple(written(conditions) for conditions, _ in group if conditions))
            for group in groups.values()
        )
        assuming = f", assuming {written(limit.assumptions)}" if limit.assumptions else ""
        reading = f"{limit.expr} as {limit.variable} -> {limit.to}{assuming}, where {limit.kind}"
        return Expansion(self.text, reading, shown, self._advice(shown), self._latex(list(groups.values())))

    def _under(self, conditions: Conditions) -> Facts:
        return Facts((*self.facts.relations, *conditions))

    def _confirmed(self, facts: Facts, deadline: float) -> tuple[Outcome, str]:
        if time.time() > deadline:
            raise Unsupported("no answer within the time limit; a longer one may give one")
        result = asymptotics(self.expr, self.x, facts, self.count)
        try:
            return result, confirmed(facts.reduced(self.expr), result, self.x, facts)
        except (Unsupported, Divergent) as error:
            raise Unsupported(f"an expansion was found but is not shown, because {error}") from error

    def _merged(
        self, cases: list[tuple[Conditions, tuple[Outcome, str]]]
    ) -> list[tuple[Conditions, tuple[Outcome, str]]]:
        """Neighbouring regimes joined where one answer holds in both."""
        for (i, (ours, (a, tested))), (j, (theirs, (b, other))) in combinations(enumerate(cases), 2):
            try:
                union = self._union(ours, theirs)
            except Unsupported:  # a condition of one regime has no meaning in the other
                continue
            if union is None:
                continue
            for result, where in (self._common(a, b, theirs, union), tested), (self._common(b, a, ours, union), other):
                if result is not None:
                    rest = [(union, (result, where)) if k == i else case for k, case in enumerate(cases) if k != j]
                    return self._merged(rest)
        return cases

    def _common(self, a: Outcome, b: Outcome, conditions: Conditions, union: Conditions) -> Outcome | None:
        """`a`, with a larger remainder if need be, if it also holds under the conditions of `b`."""
        if isinstance(a, Exception) or isinstance(b, Exception):
            if isinstance(a, Divergent) and isinstance(b, Divergent):
                return max(a, b, key=lambda reason: len(str(reason)))  # the one with no parameter fixed
            return a if type(a) is type(b) and str(a) == str(b) else None
        facts = self._under(conditions)
        if len(a.terms) < len(b.terms) or (len(a.terms) > len(b.terms) and b.remainder != 0):
            return None
        difference = facts.reduced(a.as_expr()) - b.as_expr()
        if difference.has(sp.nan, sp.zoo) or sp.expand(sp.powsimp(sp.expand(difference))) != 0:
            return None
        ours = sp.Add.make_args(facts.reduced(a.remainder))
        extra = [part for part in sp.Add.make_args(b.remainder) if not any(self._within(part, o, facts) for o in ours)]
        bounds = {*sp.Add.make_args(a.remainder), *extra}
        if a.terms and not all(self._within(bound, a.terms[-1].scale, self._under(union), -1) for bound in bounds):
            return None
        return replace(a, remainder=sp.Add(*bounds), formal=a.formal or b.formal)

    def _within(self, scale: Expr, bound: Expr, facts: Facts, pace: int = 0) -> bool:
        try:
            return bool(scale == 0 or (bound != 0 and growth(scale / bound, self.x, facts) <= pace))
        except Unsupported:
            return False

    def _union(self, ours: Conditions, theirs: Conditions) -> Conditions | None:
        """The conditions that hold in both regimes, if they hold nowhere else."""
        weakened = [*ours, *theirs]
        weakened += [r(c.lhs, c.rhs, evaluate=False) for c in weakened for r in (sp.Le, sp.Ge)]
        hull = [c for c in dict.fromkeys(weakened) if self._implies(ours, c) and self._implies(theirs, c)]
        for a in ours:
            for b in theirs:
                try:
                    self._under((*hull, a.negated, b.negated))
                except ValueError:
                    continue
                return None
        for condition in reversed(hull.copy()):
            if self._implies(others := tuple(c for c in hull if c != condition), condition):
                hull = list(others)
        return tuple(hull)

    def _implies(self, conditions: Conditions, relation: Expr) -> bool:
        return bool(self._under(conditions).signs(relation.lhs - relation.rhs) <= _SIGNS[relation.rel_op])

    def _regime(self, result: Outcome, tested: str) -> Regime:
        if isinstance(result, Exception):
            return Regime((), diverges=isinstance(result, Divergent), reason=reworded(str(result), self.x))
        terms, remainder = [self._term(term) for term in result.terms], restored(result.remainder)
        return Regime(
            (),
            tuple(f"({term})" if term.is_Add and len(terms) > 1 else str(term) for term in terms),
            str(remainder),
            Evidence.FORMAL if result.formal else Evidence.EXACT,
            argument=tuple(reworded(step, self.x) for step in result.steps),
            tested=tested,
            latex=typeset.series(terms, remainder, self.limit.variable, self.limit.to),
        )

    def _term(self, term: Term) -> Expr:
        return restored(term.coefficient) * restored(term.scale)

    def _advice(self, shown: tuple[Regime, ...]) -> str:
        choices = [r.conditions[0] for r in shown if r.conditions and r.remainder is not None]
        if choices:
            widest = min(reversed(choices), key=lambda conditions: conditions.count(" = "))
            return f"To pick a regime, add an assumption such as --assume '{widest}'."
        if any(r.remainder is not None or r.diverges for r in shown):
            return ""
        if self.expr.free_symbols <= {self.x}:
            return "No symbolic method gives a confirmed answer. `bigtheta verify` can test a guess by numbers."
        return "Numbers in place of the parameters, or more assumptions, may give an answer."

    def _latex(self, groups: list[list[tuple[Conditions, Regime]]]) -> str:
        rows = [
            (regime.latex or r"\text{divergent}", r",\ ".join(map(typeset.latex, conditions)))
            for group in groups
            for conditions, regime in group
            if regime.latex or regime.diverges
        ]
        if not rows:
            return ""
        body = r" \\ ".join(f"{formula} & {where}" for formula, where in rows)
        right = rf"\begin{{cases}} {body} \end{{cases}}" if rows[0][1] else rows[0][0]
        return f"{typeset.latex(self.limit.expr)} = {right} {typeset.limit(self.limit.variable, self.limit.to)}"
