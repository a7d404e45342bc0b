"""The leading terms of any formula as x → ∞: each sum, product and integral is replaced by its expansion."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, reduce
from operator import add

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import AGGREGATES, Asymptotics, Divergent, Remainder, Term, UnknownSign
from bigtheta.symbolic.summation.by_parts import trigonometric_sum
from bigtheta.symbolic.summation.constants import value_of
from bigtheta.symbolic.summation.convergence import require_convergence
from bigtheta.symbolic.summation.exact import geometric
from bigtheta.symbolic.summation.forms import eventual_sign, separated
from bigtheta.symbolic.summation.guards import is_regular
from bigtheta.symbolic.summation.methods import (
    MAX_WRITTEN,
    by_regions,
    in_faster_variable,
    rounding,
    smoothed,
    split_at_kink,
    tends_to_infinity,
)
from bigtheta.symbolic.summation.nesting import product_form, summed_inside, unnested, unpacked
from bigtheta.symbolic.summation.orders import ONE, ZERO
from bigtheta.symbolic.summation.partial import between
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.theta import gaussian_sum
from bigtheta.symbolic.summation.waves import is_ripple, stand_ins, up_to_ripple

_DEEPER = (1, 2, 4)
"""The depths that are tried, beyond the number of terms."""


def asymptotics(expr: Expr, x: Expr, facts: Facts, count: int = 1) -> Asymptotics:
    """The first `count` terms, or as many as are certain, and a bound on the rest.

    Raises Unsupported, UnknownSign or Divergent.
    """
    if not expr.has(*AGGREGATES):
        return leading_terms(expr, x, facts, count)
    expr, best, refusal = facts.reduced(expr), None, Unsupported()
    for extra in _DEEPER:
        try:
            estimate = replaced(expr, x, facts, count + extra)
        except Unsupported:
            if best is None:
                raise
            break
        before = best
        try:
            best = _leading(estimate, x, facts, count)
        except UnknownSign:
            raise
        except Unsupported as error:
            refusal = error
        if best and (len(best.terms) == count or best.remainder == 0 or not estimate.expr.has(Remainder)):
            break
        if estimate.open_signs:
            raise estimate.open_signs[0]
        if before and best and before.remainder == best.remainder and not expr.is_Add:
            break
    if best is None:
        raise refusal
    return up_to_ripple(best)


def _leading(estimate: Estimate, x: Expr, facts: Facts, count: int) -> Asymptotics:
    waves = stand_ins(estimate.expr, x)
    expr = estimate.expr.xreplace({wave: size * cosine for wave, (size, cosine) in waves.items()})
    back = {cosine: wave / size for wave, (size, cosine) in waves.items()}
    try:
        found = leading_terms(expr, x, facts, count)
    except Unsupported as error:
        if not (constants := expr.atoms(*AGGREGATES)) or (
            isinstance(error, UnknownSign) and not error.expr.has(*AGGREGATES)
        ):
            raise
        found = leading_terms(expr.xreplace({c: Remainder.of(ONE) for c in constants}), x, facts, count)
    terms = tuple(Term(_combined(term.coefficient.xreplace(back)), term.scale) for term in found.terms)
    if any(term.coefficient.has(cosine.args[0]) for term in terms for cosine in back):
        raise Unsupported("a log-periodic term enters in too complicated a way")
    steps = [step for step in found.steps if not waves and "Remainder" not in step]
    return Asymptotics(terms, found.remainder, (*estimate.steps, *steps[-1:]), estimate.formal or found.formal)


def _combined(coefficient: Expr) -> Expr:
    """Constants that cancel between exponentials, and Euler's reflection formula."""
    if coefficient.is_Mul:
        exponents = [factor.args[0] for factor in coefficient.args if isinstance(factor, sp.exp)]
        others = (factor for factor in coefficient.args if not isinstance(factor, sp.exp))
        coefficient = sp.Mul(*others, sp.exp(sp.Add(*exponents)))
    if coefficient.is_number and not coefficient.has(*AGGREGATES) and 0 < coefficient.count(sp.gamma) < 5:
        return min(coefficient, sp.gammasimp(sp.expand_func(coefficient)), key=lambda c: c.count(sp.gamma))
    return coefficient


def replaced(expr: Expr, x: Expr, facts: Facts, depth: int) -> Estimate:
    """`expr` as a closed formula with remainders."""
    if not expr.has(*AGGREGATES) or is_ripple(expr):
        return Estimate(expr)
    if isinstance(expr, sp.Product):
        form = product_form(expr, x, facts)
        return form.becomes(ZERO) + replaced(form.expr, x, facts, depth)
    if isinstance(expr, AGGREGATES):
        return _estimate(Problem(isinstance(expr, sp.Sum), *unpacked(expr), x, facts), depth)
    parts = [replaced(part, x, facts, depth) for part in expr.args]
    return reduce(add, parts).becomes(expr.func(*(part.expr for part in parts)))


@lru_cache(maxsize=256)
def _estimate(problem: Problem, depth: int) -> Estimate:
    k, x, low, high = problem.index, problem.x, problem.low, problem.high
    if problem.discrete and (high - low).is_Integer and high - low < MAX_WRITTEN and problem.as_expr().has(x):
        written = sp.Add(*(problem.at(low + j) for j in range(high - low + 1)))
        return replaced(written, x, problem.facts, depth)
    straddles = not problem.discrete and low.is_negative and high.is_positive
    if straddles and low.is_finite and high.is_finite and problem.term.has(x) and not problem.term.has(sp.Abs):
        with suppress(Unsupported):
            return _estimate(problem.moved(low + k, ZERO, high - low), depth)
    opens = low.has(x) and tends_to_infinity(-low, problem) and (high == sp.oo or tends_to_infinity(high, problem))
    if low == -sp.oo or straddles or opens:
        cut = ZERO if high == sp.oo or opens or (not (problem.discrete or high.has(x)) and high.is_positive) else high
        mirrored = replace(problem, term=problem.term.subs(k, -k), low=-cut, high=-low)
        rest = [replace(problem, low=cut + int(problem.discrete))] if cut != high else []
        return _total([_anchored(part) for part in (mirrored, *rest)], depth)
    if not problem.as_expr().has(x):
        require_convergence(problem)
        return Estimate(value_of(problem))
    if problem.discrete:
        problem, error = rounding(problem)
        if error != 0:
            return _estimate(problem, depth) + Estimate(error, ("Rounding a limit changes about one term.",))
    if high != sp.oo and eventual_sign(high - low, x, problem.facts) < 0:
        if problem.discrete:
            raise Unsupported("the lower limit of a sum is above the upper one")
        found = _estimate(replace(problem, low=high, high=low), depth)
        return found.becomes(-found.expr)
    if problem.term == 0:
        return Estimate(ZERO)
    if pair := smoothed(problem):
        try:
            smooth, weight = (_estimate(part, depth) for part in pair)
        except Divergent as error:
            raise Unsupported("without its rounding the term cannot be summed") from error
        step = Estimate(ZERO, ("Rounding changes a value by less than 1.",))
        return (step + smooth + weight).becomes(smooth.expr + Remainder.of(weight.expr))
    if pieces := split_at_kink(problem):
        return Estimate(ZERO, (pieces[1],)) + _total(pieces[0], depth)
    return _smooth(replace(problem, term=unnested(problem)), depth)


def _anchored(problem: Problem) -> Problem:
    return problem.moved(problem.index, problem.low, problem.high) if problem.low.is_nonnegative else problem


def _total(problems: list[Problem], depth: int) -> Estimate:
    return reduce(add, (_estimate(problem, depth) for problem in problems))


def _smooth(problem: Problem, depth: int) -> Estimate:
    k, x, low, high = problem.index, problem.x, problem.low, problem.high
    parts = separated(problem)
    divisible = parts and (len(parts) == 1 or (problem.discrete and high != sp.oo))
    if parts and divisible and all(tends_to_infinity(limit, problem) for limit in (low, high) if limit.has(x)):
        try:
            return reduce(add, (_separable(replace(problem, term=g), a, depth) for a, g in parts))
        except UnknownSign:
            raise
        except Unsupported:
            if problem.term.has(*AGGREGATES):
                raise
    if not parts and problem.discrete and (formula := geometric(problem.term, k, low, high)) is not None:
        return Estimate(ZERO, (f"The geometric series is {shown(formula)}.",)) + replaced(
            formula, x, problem.facts, depth
        )
    outside, inside = problem.term.as_independent(k, as_Add=False)
    if outside.has(*AGGREGATES):
        first, second = replaced(outside, x, problem.facts, depth), _estimate(replace(problem, term=inside), depth)
        return (first + second).becomes(first.expr * second.expr)
    if found := in_faster_variable(problem):
        inner = _estimate(found[0], depth)
        if any(map(is_ripple, inner.expr.atoms(sp.Sum))):
            raise Unsupported("a periodic term may be constant on the integers")
        return (Estimate(ZERO, (f"Put X = {shown(found[1])}.",)) + inner).becomes(inner.expr.subs(found[0].x, found[1]))
    problem = replace(problem, term=summed_inside(problem.term))
    if problem.term.has(*AGGREGATES):
        raise Unsupported("an inner sum, product or integral does not separate from the outer one")
    require_convergence(problem)
    return gaussian_sum(problem, depth) or by_regions(problem, depth)


def _separable(problem: Problem, factor: Expr, depth: int) -> Estimate:
    """factor(x) times the sum of a term without x."""
    k, x, facts = problem.index, problem.x, problem.facts
    outside = replaced(factor, x, facts, depth)
    if not problem.as_expr().has(x):
        found = _estimate(problem, depth)
    else:
        inner = replaced(problem.term, k, facts, depth) if k.is_positive else Estimate(problem.term)
        if inner.expr.has(*AGGREGATES) and not k.is_positive:
            head, shifted = problem.at(problem.low), problem.moved(problem.low + k, ONE, problem.high - problem.low)
            if problem.low.has(x) or not problem.discrete:
                raise Unsupported("an inner sum cannot be expanded")
            return _separable(shifted, factor, depth) + replaced(head * factor, x, facts, depth)
        checked = replace(problem, term=inner.expr if problem.discrete else problem.term)
        if problem.high == sp.oo:
            require_convergence(replace(checked, low=ONE, x=x) if problem.discrete else checked)
        elif not problem.discrete and not problem.low.has(x):
            require_convergence(checked)
        found = trigonometric_sum(problem, depth) or between(problem, inner.expr, depth)
        found = (inner + found + Estimate(ZERO, formal=not is_regular(problem))).becomes(found.expr)
    return (outside + found).becomes(outside.expr * found.expr)
