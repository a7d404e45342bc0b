"""Sums and integrals of a term without x, up to or from a limit that tends to ∞.

A primitive is guessed term by term, and what each guess leaves over is expanded again, so the remainder is bounded.
"""

from dataclasses import replace

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import AGGREGATES, Remainder, UnknownSign
from bigtheta.symbolic.summation.constants import closed_form, partial_fractions, value_of
from bigtheta.symbolic.summation.convergence import alternation, log_slope, primitive
from bigtheta.symbolic.summation.mellin import finite_part, log_scale
from bigtheta.symbolic.summation.opaque import Integral, Sum
from bigtheta.symbolic.summation.orders import ONE, ZERO
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.shapes import Shape, flat, monomials
from bigtheta.symbolic.summation.signs import u

_k = sp.Dummy("k", positive=True)
_MAX_START = 1000


def between(problem: Problem, expansion: Expr, depth: int) -> Estimate:
    """Each limit is a constant, ∞, or tends to ∞. `expansion` is the term with any sums inside it expanded."""
    k, facts, x = problem.index, problem.facts, problem.x
    alternating = problem.discrete and alternation(expansion, k) != 1
    turn = alternation(expansion, k) if alternating else ONE
    size = expansion.xreplace({turn: ONE} if alternating else {}).subs(k, _k)
    terms, rest, unknown = _primitive(size, -1 if alternating else 1, problem.discrete, depth, facts)
    bounds, settles = accumulated(rest, _k, problem.discrete, facts)
    found = turn * sp.Add(*terms).subs(_k, k)

    def at(limit: Expr) -> Expr:
        return found.subs(k, limit) + sp.Add(*(Remainder.of(bound.subs(_k, limit)) for bound in bounds))

    total = ZERO if problem.high == sp.oo else at(problem.high)
    change = "G(k) - G(k - 1)" if problem.discrete else "G'(k)"
    left = "exactly" if rest == 0 else f"up to O({shown(rest.subs(_k, k))})"
    steps = [f"With G(k) = {shown(found.subs(k, _k))}, {change} is {shown(problem.term.subs(k, _k))}, {left}."]
    if problem.low.has(x):
        total -= at(problem.low - 1 if problem.discrete else problem.low)
        if problem.high == sp.oo and not settles:
            raise Unsupported("the tail has no expansion")
    elif not settles:
        total += Remainder.of(ONE)
    else:
        growing = [term for term in terms if growth(term.as_independent(_k, as_Add=False)[1], _k, facts) >= 0]
        constant = _constant(problem, found if rest == 0 else None, turn * sp.Add(*growing).subs(_k, k))
        total += Remainder.of(ONE) if constant is None else constant
        steps += [] if constant is None else [f"What is left over converges, and makes the constant {shown(constant)}."]
    return Estimate(total, tuple(steps), open_signs=unknown)


def _primitive(
    term: Expr, turn: int, discrete: bool, depth: int, facts: Facts
) -> tuple[list[Expr], Expr, tuple[UnknownSign, ...]]:
    """Terms of G, and a bound on term − (G(k) − turn·G(k − 1)), or on term − G′."""
    terms: list[Expr] = []
    left, bound = term, None
    while True:
        try:
            found = leading_terms(left, _k, facts)
            if not found.terms:
                return terms, found.remainder, ()
            coefficient, bound = found.terms[0].coefficient, found.terms[0].scale
            if coefficient.has(_k):
                raise Unsupported("the term oscillates")
            if len(terms) == depth:
                return terms, bound, ()
            guess = coefficient * (_antidifference(bound, turn, facts) if discrete else primitive(bound, _k, facts))
        except UnknownSign as error:
            if not terms:
                raise
            return terms, leading_terms(left, _k, facts, 0).remainder, (error,)
        terms.append(guess)
        left -= _difference(guess, turn, depth) if discrete else guess.diff(_k)


def _difference(guess: Expr, turn: int, depth: int) -> Expr:
    """G(k) − turn·G(k − 1). With nested logarithms Taylor's formula is much the quicker."""
    if (
        turn < 0
        or guess.has(sp.exp)
        or not guess.has(sp.log(sp.log(_k)))
        or any(p.exp.has(_k) for p in guess.atoms(sp.Pow))
    ):
        return guess - turn * guess.subs(_k, _k - 1)
    total = ZERO
    for j in range(1, depth + 1):
        guess = flat(-guess.diff(_k) / j)
        total -= guess
    return total + Remainder.of(guess / _k)


def _antidifference(scale: Expr, turn: int, facts: Facts) -> Expr:
    """The leading term of a G with G(k) − turn·G(k − 1) = scale."""
    slope = leading_terms(log_slope(scale, _k), _k, facts).terms
    speed = growth(slope[0].scale, _k, facts) if slope else -1
    if speed < 0:
        return primitive(scale, _k, facts) if turn == 1 else scale / 2
    if speed == 0:
        return scale / (1 - turn * sp.exp(-slope[0].coefficient))
    return scale if facts.sign(slope[0].coefficient) > 0 else -turn * scale.subs(_k, _k + 1)


def accumulated(bound: Expr, k: Expr, discrete: bool, facts: Facts) -> tuple[list[Expr], bool]:
    """Bounds on the partial sums of O(bound), less a constant; and whether that constant exists."""
    bounds, settles, bound = [], True, bound.subs(k, _k)
    for part in sp.Add.make_args(bound) if bound != 0 else ():
        try:
            total = _antidifference(part, 1, facts) if discrete else primitive(part, _k, facts)
            total = total.as_independent(_k, as_Add=False)[1]
            settles &= growth(total, _k, facts) < 0
        except UnknownSign:
            shape = Shape.of(part.subs(_k, u), facts)
            if shape.rest != 1 or shape.exponent != 0:
                raise
            total, settles = part * _k * sp.log(_k), False
        bounds.append(total.subs(_k, k))
    return bounds, settles


def _constant(problem: Problem, exact: Expr | None, growing: Expr) -> Expr | None:
    """The limit of the partial sum less the growing terms of its primitive; None if no formula holds it."""
    k, low, facts = problem.index, problem.low, problem.facts
    if exact is not None:
        value = (problem.at(low) if problem.discrete else ZERO) - exact.subs(k, low)
        if value.is_finite is not False and not value.has(sp.nan, sp.zoo, sp.oo) and (low != 0 or value.is_number):
            return value
    if low.is_number and abs(low) > _MAX_START:
        return None
    if growing == 0:
        return value_of(replace(problem, high=sp.oo))
    if problem.term.has(*AGGREGATES):
        return None
    h = problem.term.subs(k, u)
    if problem.discrete and low.is_positive:
        polynomial = sp.Add(*(t for t in monomials(partial_fractions(h), facts) if t.is_polynomial(u)))
        total, unknown = closed_form(h - polynomial, low, facts)
        if (
            unknown == 0
            and not growing.has(sp.exp)
            and not any(p.exp.has(k) and p.base != -1 for p in growing.atoms(sp.Pow))
        ):
            return total - sp.Add(*(polynomial.subs(u, j) for j in range(1, low)))
    elif not problem.discrete and low == 0 and not growing.has(sp.exp):
        return finite_part(flat(h), False, facts).subs(log_scale, 0)
    # Three terms in, log log k is real.
    start = max(low, sp.Integer(3)) if low.is_number else low
    if not problem.discrete:
        head = replace(problem, high=start).as_expr() if start != low else ZERO
        return head - growing.subs(k, start) + Integral(problem.term - growing.diff(k), (k, start, sp.oo))
    head = sp.Add(*(problem.at(low + j) for j in range(start - low + 1)))
    steps = problem.term - growing + growing.subs(k, k - 1)
    return head - growing.subs(k, start) + Sum(steps, (k, start + 1, sp.oo))
