"""Partial sums and tails of h(k)·cos(θk + φ), by repeated summation by parts."""

from dataclasses import replace

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.terms import Remainder
from bigtheta.symbolic.summation.convergence import summable
from bigtheta.symbolic.summation.opaque import Sum
from bigtheta.symbolic.summation.orders import ONE, ZERO
from bigtheta.symbolic.summation.partial import accumulated, between
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.trigonometry import waves_of

_k = sp.Dummy("k", positive=True)


def trigonometric_sum(problem: Problem, depth: int) -> Estimate | None:
    """For a term without x that is a polynomial in sines and cosines of multiples of the index."""
    k = problem.index
    waves = [wave for wave in problem.term.atoms(sp.sin, sp.cos) if wave.has(k) and not wave.args[0].diff(k).has(k)]
    if not problem.discrete or not waves:
        return None
    total = Estimate(ZERO)
    for wave, size in waves_of(problem.term, waves).items():
        part = replace(problem, term=wave * size)
        total += between(part, size, depth) if wave == 1 else _by_parts(part, wave, size.subs(k, _k), depth)
    return total


def _by_parts(problem: Problem, wave: Expr, size: Expr, depth: int) -> Estimate:
    k, facts = problem.index, problem.facts
    angle = wave.args[0].subs(k, _k) - (sp.pi / 2 if isinstance(wave, sp.sin) else 0)
    half = angle.diff(_k) / 2
    if facts.vanishes(sp.sin(half)) or size.has(sp.sin, sp.cos):
        raise Unsupported("a wave is constant on the integers")
    found, fades = ZERO, summable(_size(size, problem) / _k, _k, facts)
    dropped: list[Expr] = []
    for j in range(depth + 1):
        # cos(angle) is the difference of sin(angle + θ/2)/(2 sin(θ/2)).
        factor = leading_terms(size, _k, facts, depth + 1 - j)
        dropped += [factor.remainder] * (factor.remainder != 0)
        found += factor.as_expr() * sp.sin(angle + half - j * (half + sp.pi / 2)) / (2 * sp.sin(half)) ** (j + 1)
        size = size.subs(_k, _k - 1) - size
    rest = _size(size, problem)
    bounds, settles = accumulated(rest, _k, True, facts)

    def at(limit: Expr) -> Expr:
        return found.subs(_k, limit) + sp.Add(*(Remainder.of(bound.subs(_k, limit)) for bound in bounds + dropped))

    total = ZERO if problem.high == sp.oo else at(problem.high)
    if problem.low.has(problem.x):
        total -= at(problem.low - 1)
    elif rest == 0 and not dropped:
        total -= found.subs(_k, problem.low - 1)
    else:
        total += Sum(problem.term, (k, problem.low, sp.oo)) if fades and settles else Remainder.of(ONE)
    step = f"Sum {shown(problem.term)} by parts: the sums of {shown(wave)} stay bounded."
    return Estimate(total, (step,))


def _size(expr: Expr, problem: Problem) -> Expr:
    return leading_terms(expr, _k, problem.facts, 0).remainder
