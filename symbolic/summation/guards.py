"""What the methods check of a term before they trust a step."""

from contextlib import suppress

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import UnknownSign
from bigtheta.symbolic.summation.convergence import summable
from bigtheta.symbolic.summation.expander import powers
from bigtheta.symbolic.summation.orders import Ring, Series, delta, sign
from bigtheta.symbolic.summation.problem import Problem
from bigtheta.symbolic.summation.shapes import Shape, monomial, monomials
from bigtheta.symbolic.summation.signs import Span, Vanishes, u

_FAR = 1000


def require_end(problem: Problem, series: Series, direction: int, must_fade: bool) -> None:
    """Past the last scale the term must fade: else it has its mass beyond every power of x."""
    exponent = series.exponent.terms if series.exponent else {}
    if any(c.has(u) for c in exponent.values()):
        phases = (order for order, c in exponent.items() if c.has(sp.I))
        if problem.discrete and any(sign(order.drift - 1, problem.facts) > 0 for order in phases):
            raise Unsupported("in the end the term oscillates from one index to the next")
        for order in Ring(problem.facts).largest(o for o, c in exponent.items() if c.has(u) and not c.has(sp.I)):
            slope = exponent[order].diff(u).subs({u: 1, delta: _FAR})
            if direction * sign(slope, problem.facts) >= 0:
                raise Unsupported("the term has its mass beyond every power of x")
    elif must_fade:
        for order in Ring(problem.facts).largest(series.terms):
            pace, height = sign(order.drift + direction, problem.facts), series.terms[order]
            if pace > 0 or (pace == 0 and not _fades(height.subs(u, 1), problem.facts)):
                raise Unsupported("the term has its mass beyond every power of x")


def _fades(height: Expr, facts: Facts) -> bool:
    return summable(leading_terms(height, delta, facts, 0).remainder, delta, facts)


def dies(term: Expr, span: Span, x: Expr, facts: Facts) -> bool:
    """Whether the term is r^(c·x) times one without x, where −1 < r < 1 and r → 1: a mode of gradient descent."""
    base, exponent = term.as_independent(x, as_Add=False)[1].as_base_exp()
    speed = exponent.diff(x)
    if base.has(x) or speed.has(x, u) or not exponent.is_integer or not base.has(u):
        return False
    try:
        settles = sign(speed, facts) > 0 and powers(base, facts, u, 0) == 1
        return settles and all(span.sign(1 + side * base, facts) > 0 for side in (-1, 1))
    except UnknownSign:
        raise
    except Unsupported:
        return False


def is_regular(problem: Problem) -> bool:
    """Whether a term without x is proved to have no pole past a fixed lower limit. Raises Unsupported if it has one."""
    term, low = problem.term.subs(problem.index, u), problem.low
    if low.has(problem.x):
        return True
    bases = [p.base for p in term.atoms(sp.Pow) if not p.exp.is_nonnegative]
    bases += [f.args[0] for f in term.atoms(sp.log, sp.gamma, sp.factorial, sp.polygamma) if len(f.args) == 1]
    if bases and not low.is_nonnegative:
        return False
    try:
        for base in (b for b in bases if b.has(u) and not b.is_positive):
            Span(low, sampled=False).sign(base, problem.facts)
    except Vanishes as zero:
        if not problem.discrete or (zero.point is not None and zero.point.is_integer):
            raise
        return False
    except Unsupported:
        return False
    return not term.has(sp.tan, sp.cot, sp.sec, sp.csc)


def is_harmonic(term: Expr, x: Expr, facts: Facts) -> bool:
    """Whether the term is made of u^s·exp(−y), (1 + y)^ν or log(1 + y), with y a monomial in u and x."""
    with suppress(Unsupported):
        shapes = [Shape.of(part, facts) for part in monomials(term, facts)]
        return all(
            shape.rest == 1
            and not shape.power.has(x)
            and len(shape.binomials) + (shape.exponent != 0) <= 1
            and (shape.exponent == 0 or monomial(shape.exponent) is not None)
            and not any(nu.has(x) for nu, _ in shape.binomials.values())
            for shape in shapes
        )
    return False
