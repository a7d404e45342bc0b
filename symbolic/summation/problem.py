"""One sum or integral, and an estimate of it."""

import re
from dataclasses import dataclass, replace

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Remainder, UnknownSign
from bigtheta.symbolic.summation.opaque import Integral, Sum


@dataclass(frozen=True)
class Problem:
    """Σ or ∫ of `term`, as `index` runs from `low` to `high`, for x → ∞."""

    discrete: bool
    term: Expr
    index: Expr
    low: Expr
    high: Expr
    x: Expr
    facts: Facts

    def at(self, point: Expr) -> Expr:
        value = self.term.subs(self.index, point)
        if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
            raise Unsupported(f"{self.term} has no value at {self.index} = {point}")
        return value

    def moved(self, place: Expr, low: Expr, high: Expr, factor: Expr = 1) -> "Problem":
        """The problem after the substitution index → place(index)."""
        index = sp.Symbol(self.index.name, positive=True, **({"integer": True} if self.discrete else {}))
        term = self.term.subs(self.index, place.subs(self.index, index)) * sp.S(factor).subs(self.index, index)
        return replace(self, term=term, index=index, low=sp.S(low), high=sp.S(high))

    def as_expr(self) -> Expr:
        return (Sum if self.discrete else Integral)(self.term, (self.index, self.low, self.high))


@dataclass(frozen=True)
class Estimate:
    """A closed formula with `Remainder`s in it."""

    expr: Expr
    steps: tuple[str, ...] = ()
    formal: bool = False
    open_signs: tuple[UnknownSign, ...] = ()
    """Signs for want of which a term was only bounded."""

    def __add__(self, other: "Estimate") -> "Estimate":
        steps = tuple(dict.fromkeys(self.steps + other.steps))
        return Estimate(self.expr + other.expr, steps, self.formal or other.formal, self.open_signs + other.open_signs)

    def becomes(self, expr: Expr) -> "Estimate":
        return replace(self, expr=expr)


def shown(expr: Expr) -> str:
    """An expression as a step shows it."""
    unknown = {r: sp.Function("O")(r.args[0]) for r in expr.atoms(Remainder)}
    expr = expr.xreplace(unknown)
    return str(restored(expr.xreplace({d: sp.Symbol(d.name, **d.assumptions0) for d in expr.atoms(sp.Dummy)})))


def reciprocal(small: Expr) -> Expr:
    """The variable that tends to ∞ as `small` tends to 0."""
    return sp.Symbol(f"(1/{small})", positive=True)


def reworded(sentence: str, x: Expr) -> str:
    """A sentence on the reciprocal x, without 1/(1/lam) or doubled brackets."""
    if not x.name.startswith("(1/"):
        return sentence
    return re.sub(rf"\b1/{re.escape(x.name)}(?!\*\*)", x.name[3:-1], sentence).replace(f"({x})", x.name)


def restored(expr: Expr) -> Expr:
    """`expr` in the variable that tends to 0, if it holds its reciprocal."""
    for large in (symbol for symbol in expr.free_symbols if symbol.name.startswith("(1/")):
        small = sp.Symbol(large.name[3:-1], positive=True)
        powers = {p: small ** sp.factor(-p.exp) for p in expr.atoms(sp.Pow) if p.base == large and not p.exp.has(large)}
        expr = expr.xreplace(powers | {large: 1 / small})
    return expr
