"""What is known of the parameters, the signs that follow, and the regimes into which an open sign splits a problem."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from random import Random
from typing import TypeVar

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.algebra.signed import ANY, NEGATIVE, POSITIVE, ZERO, Signs
from bigtheta.symbolic.limits.constants import number_sign
from bigtheta.symbolic.limits.signs import CHOICES, Reasoner, alternatives
from bigtheta.symbolic.limits.terms import Divergent, UnknownSign

R = TypeVar("R")

_ALLOWED = {
    ">": POSITIVE,
    ">=": POSITIVE | ZERO,
    "<": NEGATIVE,
    "<=": NEGATIVE | ZERO,
    "==": ZERO,
    "!=": ANY - ZERO,
}
_CANDIDATES = "3/2 5/2 1/2 2 3/4 7/2 5/4 1/4 3 7/4 -1/2 -3/2 1/3 2/3 9/2 -5/2 -1/4 -3/4 6 1 -1 0"


class Facts:
    """Relations among real parameters. Raises ValueError if they are seen to contradict each other."""

    def __init__(self, relations: Iterable[Expr] = ()) -> None:
        self.relations: tuple[Expr, ...] = tuple(r for r in relations if r not in (True, sp.true))
        self._solved: dict[Expr, Expr] = {}
        if any(r in (False, sp.false) for r in self.relations):
            raise ValueError("an assumption is false")
        self._parameters = set().union(*(r.free_symbols for r in self.relations))
        known = [(r.lhs - r.rhs, _ALLOWED[r.rel_op]) for r in self.relations]
        self._reasoner = Reasoner(known)
        for expr, allowed in known:
            if allowed == ZERO or (0 in allowed and self._reasoner.signs(expr) == ZERO):
                self._solve(self.reduced(expr))
        if self._solved and self._reasoner.consistent:
            self._reasoner = Reasoner([(self.reduced(expr), allowed) for expr, allowed in known])
        if not self._reasoner.consistent:
            raise ValueError(f"the assumptions contradict each other: {', '.join(map(str, self.relations))}")

    def __hash__(self) -> int:
        return hash(self.relations)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and self.relations == other.relations

    def __repr__(self) -> str:
        return f"Facts({self.relations})"

    def __reduce__(self) -> tuple[type, tuple[tuple[Expr, ...]]]:
        return Facts, (self.relations,)

    def given(self, relation: Expr) -> "Facts":
        return Facts((*self.relations, relation))

    def reduced(self, expr: Expr) -> Expr:
        """`expr` without the parameters that the equalities determine, or a Min, Max or Abs that the facts settle."""
        expr = expr.xreplace(self._solved) if self._solved else expr
        return expr.replace(lambda e: isinstance(e, CHOICES), self._chosen) if expr.has(*CHOICES) else expr

    def _chosen(self, choice: Expr) -> Expr:
        if not choice.free_symbols or not choice.free_symbols <= self._parameters or choice.has(sp.I):
            return choice
        way, options = -1 if isinstance(choice, sp.Min) else 1, alternatives(choice)
        winners = (a for a in options if all(-way not in self._reasoner.signs(a - b) for b in options))
        return next(winners, choice)

    def signs(self, expr: Expr) -> Signs:
        """The signs that the facts do not rule out."""
        expr = sp.S(expr)
        return Signs({number_sign(expr)}) if expr.is_Rational else self._reasoner.signs(self.reduced(expr))

    def sign(self, expr: Expr) -> int:
        """−1, 0 or 1. Raises UnknownSign, or Unsupported for a number that cannot be told from 0."""
        if len(found := self.signs(expr)) != 1:
            raise UnknownSign(self._reasoner.culprit(self.reduced(expr)))
        return min(found)

    def vanishes(self, expr: Expr) -> bool:
        """Whether `expr` is 0. Unlike `sign`, it is content to know that `expr` is not."""
        return 0 in self.signs(expr) and self.sign(expr) == 0

    def samples(self, symbols: Iterable[Expr], count: int) -> list[dict[Expr, Expr]]:
        """Up to `count` points that satisfy the facts, with simple values away from the boundaries."""
        wanted = set(symbols)
        free = sorted((wanted | self._parameters) - set(self._solved), key=str)
        points: list[dict[Expr, Expr]] = []
        for attempt in range(4 * count):
            point: dict[Expr, Expr] = {}
            for index, symbol in enumerate(free):
                if (value := self._value(symbol, point, attempt, index)) is None:
                    break
                point[symbol] = value
            else:
                point |= {symbol: value.xreplace(point) for symbol, value in self._solved.items()}
                if (chosen := {s: point[s] for s in sorted(wanted, key=str)}) not in points:
                    points.append(chosen)
            if len(points) == count:
                break
        return points

    def _value(self, symbol: Expr, point: dict[Expr, Expr], attempt: int, index: int) -> Expr | None:
        known = [(self.reduced(r.lhs - r.rhs).xreplace(point), _ALLOWED[r.rel_op]) for r in self.relations]
        simple = [sp.Rational(text) for text in _CANDIDATES.split() if text not in map(str, point.values())]
        if attempt:
            simple[:10] = Random(100 * attempt + index).sample(simple[:10], 10)
        slopes = ((e, e.diff(symbol)) for e, _ in known if e.free_symbols == {symbol})
        roots = (-e.subs(symbol, 0) / d for e, d in slopes if d.is_number and d != 0)
        ends = sorted({root if root.is_Rational else sp.Rational(str(root.evalf(6))) for root in roots})
        between = [(a + (attempt + 1) * b) / (attempt + 2) for a, b in pairwise(ends)]
        beyond = [end + side * sp.Rational(attempt + 1, 2) for end in ends for side in (1, -1)]
        values = [*simple, *between, *beyond]
        for margin in (sp.Rational(1, 5), 0):
            for value in map(sp.ceiling, values) if symbol.is_integer else values:
                nearby = ([(e.xreplace({symbol: value + h}), s) for e, s in known] for h in {-margin, 0, margin})
                if all(Reasoner(each).consistent for each in nearby):
                    return value
        return None

    def _solve(self, zero: Expr) -> None:
        numerator = sp.expand(zero.as_numer_denom()[0])
        slopes = {symbol: numerator.diff(symbol) for symbol in sorted(numerator.free_symbols, key=str, reverse=True)}
        for symbol, slope in sorted(slopes.items(), key=lambda pair: not pair[1].is_number):
            if not slope.has(symbol) and 0 not in self._reasoner.signs(slope):
                value = {symbol: sp.expand(-numerator.subs(symbol, 0) / slope)}
                self._solved = {s: v.xreplace(value) for s, v in self._solved.items()} | value
                return


def regimes(solve: Callable[[Facts], R], facts: Facts, limit: int = 27) -> list[tuple[tuple[Expr, ...], R | Exception]]:
    """`solve` in each regime: the conditions added to `facts`, and its result or its refusal.

    Past `limit` regimes, one that would split further keeps its UnknownSign.
    """
    done: list[tuple[tuple[Expr, ...], R | Exception]] = []
    waiting: list[tuple[tuple[Expr, ...], Facts]] = [((), facts)]
    while waiting:
        conditions, current = waiting.pop()
        try:
            done.append((conditions, solve(current)))
        except UnknownSign as error:
            parts = _split(error.expr, current)
            if not parts or len(done) + len(waiting) + len(parts) > limit:
                done.append((conditions, error))
            else:
                waiting += [(_needed((*conditions, c), facts), narrower) for c, narrower in reversed(parts)]
        except (Unsupported, Divergent) as error:
            done.append((conditions, error))
    return done


def _split(expr: Expr, facts: Facts) -> list[tuple[Expr, Facts]]:
    negative = sp.Add(*(term for term in sp.Add.make_args(expr) if term.could_extract_minus_sign() or term.is_number))
    sides = (expr, 0) if negative == expr else (expr - negative, -negative)
    parts = []
    for sign in sorted(facts.signs(expr)):
        condition = (sp.Lt, sp.Eq, sp.Gt)[sign + 1](*sides, evaluate=False)
        if condition in facts.relations:
            return []
        try:
            parts.append((condition, facts.given(condition)))
        except ValueError:
            continue
    return parts


def _needed(conditions: tuple[Expr, ...], facts: Facts) -> tuple[Expr, ...]:
    """The conditions, less those that the others imply."""
    kept = list(conditions)
    for condition in conditions[:-1]:
        others = [c for c in kept if c != condition]
        if Facts((*facts.relations, *others)).signs(condition.lhs - condition.rhs) <= _ALLOWED[condition.rel_op]:
            kept = others
    return tuple(kept)
