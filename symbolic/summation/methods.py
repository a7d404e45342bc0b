"""The choice of a method for one sum or integral."""

from dataclasses import replace
from functools import reduce
from operator import add

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.terms import Remainder
from bigtheta.symbolic.summation.charts import chart_of
from bigtheta.symbolic.summation.expander import Oscillates
from bigtheta.symbolic.summation.forms import elementary, eventual_sign, exponential, kink, sign_change
from bigtheta.symbolic.summation.orders import ONE, ZERO
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.regions import Regions
from bigtheta.symbolic.summation.signs import Vanishes
from bigtheta.symbolic.summation.trigonometry import harmonics, real_part

MAX_WRITTEN = 40
"""Sums of up to this many terms are written out."""


def tends_to_infinity(limit: Expr, problem: Problem) -> bool:
    terms = leading_terms(limit, problem.x, problem.facts).terms if limit.has(problem.x) else ()
    return bool(terms) and growth(terms[0].scale, problem.x, problem.facts) > 0 < eventual_sign(
        limit, problem.x, problem.facts
    )


def in_faster_variable(problem: Problem) -> tuple[Problem, Expr] | None:
    """The problem in X, and X, if x enters only through one X = log x, q^x or q^−x that tends to ∞."""
    x, whole, large = problem.x, problem.as_expr(), sp.Dummy("X", positive=True)
    for node in sorted(whole.atoms(sp.log, sp.exp, sp.Pow), key=str):
        if node.has(x) and not node.has(problem.index) and not (node.is_Pow and not node.exp.has(x)):
            for power in (1, -1):
                term, low, high = (e.xreplace({node: large**power}) for e in (problem.term, problem.low, problem.high))
                if not sp.Tuple(term, low, high).has(x) and tends_to_infinity(node**power, problem):
                    return replace(problem, term=term, low=low, high=high, x=large), node**power
    return None


def rounding(problem: Problem) -> tuple[Problem, Expr]:
    """The sum with floor and ceiling taken off its limits, and a bound on the difference."""
    limits, error = [], ZERO
    for limit, inward in ((problem.low, 1), (problem.high, -1)):
        steps = [step for step in limit.atoms(sp.floor, sp.ceiling) if step.has(problem.x)]
        smooth = limit.xreplace({step: step.args[0] for step in steps})
        if steps:
            if len(steps) > 1 or not (limit - steps[0]).is_Integer:
                raise Unsupported(f"the limit {limit} is rounded in more than one way")
            outward = isinstance(steps[0], sp.floor if inward > 0 else sp.ceiling)
            sides = (smooth, smooth + (-inward if outward else inward))
            error += sp.Add(*(Remainder.of(problem.at(side)) for side in sides))
        limits.append(smooth)
    return replace(problem, low=limits[0], high=limits[1]), error


def smoothed(problem: Problem) -> tuple[Problem, Problem] | None:
    """For a·floor(y) + b or the like: the problem with y for floor(y), and that of a, to bound the change."""
    steps = [step for step in problem.term.atoms(sp.floor, sp.ceiling, sp.frac) if step.has(problem.index)]
    if len(steps) != 1:
        return None
    name = sp.Dummy()
    weight = problem.term.xreplace({steps[0]: name}).diff(name)
    if weight.has(name) or not (weight.is_nonnegative or weight.is_nonpositive):
        return None
    smooth = problem.term.xreplace({steps[0]: ZERO if isinstance(steps[0], sp.frac) else steps[0].args[0]})
    return replace(problem, term=smooth), replace(problem, term=weight)


def split_at_kink(problem: Problem) -> tuple[list[Problem], str] | None:
    if not (found := kink(problem) or sign_change(problem)):
        return None
    point, below, above = found
    step = f"The term changes its formula at {problem.index.name} = {shown(point)}."
    if eventual_sign(point - problem.low, problem.x, problem.facts) <= 0:
        return [replace(problem, term=above)], step
    if problem.high != sp.oo and eventual_sign(problem.high - point, problem.x, problem.facts) <= 0:
        return [replace(problem, term=below)], step
    last = sp.floor(point) if problem.discrete else point
    first = last + 1 if problem.discrete else last
    return [replace(problem, term=below, high=last), replace(problem, term=above, low=first)], step


def by_regions(problem: Problem, depth: int) -> Estimate:
    """A sum or integral with a finite lower limit, whose term depends on x."""
    problem = replace(problem, term=elementary(problem.term, problem.index, problem.x))
    k, low, high = problem.index, problem.low, problem.high
    if not problem.discrete:
        problem, start = _standard_integral(problem)
        try:
            return _oscillating(problem, start, depth)
        except Vanishes as zero:
            if zero.point is None:
                raise
            halves = (replace(problem, high=zero.point), replace(problem, low=zero.point))
            start += Estimate(ZERO, (f"Split the range at {k.name} = {shown(zero.point)}.",))
        return reduce(add, (by_regions(half, depth) for half in halves), start)
    head = ZERO
    if not (low.is_Integer and 0 < low <= MAX_WRITTEN):
        head, problem = problem.at(low), problem.moved(low + k, ONE, high - low)
    else:
        problem = problem.moved(k, low, high)
    return _oscillating(problem, Estimate(head), depth)


def _standard_integral(problem: Problem) -> tuple[Problem, Estimate]:
    """The same over (0, 1) or (0, ∞), and the step that says how."""
    t, low, high = problem.index, problem.low, problem.high
    if high != sp.oo:
        place, problem = low + (high - low) * t, problem.moved(low + (high - low) * t, ZERO, ONE, high - low)
    elif chart := chart_of(problem := replace(problem, term=exponential(problem.term, problem.x))):
        z = sp.Dummy(positive=True)
        place, shift = chart.backward(start := chart.forward(low) + t), {z: start}
        term = (chart.term(problem, z) * chart.weight(z)).subs(shift)
        problem = replace(problem, term=term).moved(t, ZERO, sp.oo)
    else:
        place, problem = low + t, problem.moved(low + t, ZERO, sp.oo)
    return problem, Estimate(ZERO, () if place == t else (f"Replace {t.name} by {shown(place)}.",))


def _oscillating(problem: Problem, start: Estimate, depth: int) -> Estimate:
    endless = problem.high == sp.oo or problem.high.has(problem.x)
    chart = chart_of(problem) if problem.discrete and endless else None
    if chart and problem.high != sp.oo:
        raise Unsupported("the spectrum is exponential, and the sum is cut off")
    try:
        return start + Regions(problem, depth, chart).estimate()
    except Oscillates:
        parts = reduce(add, (Regions(part, depth, chart, partial=True).estimate() for part in harmonics(problem)))
    step = "Write each sine and cosine as the real part of an exponential."
    return start + Estimate(ZERO, (step,)) + parts.becomes(real_part(parts.expr))
