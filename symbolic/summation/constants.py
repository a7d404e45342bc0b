"""The values of infinite sums without x, continued analytically where they diverge."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Divergent
from bigtheta.symbolic.summation.convergence import require_convergence
from bigtheta.symbolic.summation.expander import powers
from bigtheta.symbolic.summation.mellin import finite_part, log_scale
from bigtheta.symbolic.summation.orders import ONE, ZERO, sign
from bigtheta.symbolic.summation.problem import Problem
from bigtheta.symbolic.summation.shapes import Shape, flat, monomials
from bigtheta.symbolic.summation.signs import u

_MAX_HEAD, _MAX_SIZE, _MAX_DEGREE, _MAX_START = 30, 40, 12, 2000


def _hurwitz(s: Expr, start: Expr, facts: Facts) -> Expr:
    """Σ (start + j)^−s over j ≥ 0. At the pole, what is left of the partial sums without their logarithm."""
    if start.is_Rational and start > _MAX_START:
        raise Unsupported("a sum starts too far out for its constant to be written down")
    if sign(s - 1, facts) == 0:
        return -sp.expand_func(sp.polygamma(0, start))
    if start.is_Integer and 0 < start <= _MAX_HEAD:
        return sp.zeta(sp.expand(s)) - sp.Add(*(sp.Integer(j) ** -s for j in range(1, start)))
    if (2 * start).is_odd and 0 < start <= _MAX_HEAD:
        head = sp.Add(*((j + sp.S.Half) ** -s for j in range(int(start))))
        return (2**s - 1) * sp.zeta(sp.expand(s)) - head
    return sp.zeta(s, start)


def _signs(term: Expr) -> dict[Expr, Expr]:
    return {power: ONE for power in term.atoms(sp.Pow) if power.base == -1}


def _closed(term: Expr, start: Expr, facts: Facts) -> Expr | None:
    shape = Shape.of(term, facts)
    power, constant = sp.expand(shape.power), shape.constant
    if shape.rest != 1 or power.has(sp.I):
        return None
    if shape.exponent != 0:
        rate = shape.exponent.diff(u)
        if (rate / (sp.I * sp.pi)).is_odd:
            halves: list[Expr] = [
                _closed(term.xreplace(_signs(term)).subs(u, 2 * u), (start + j) / 2, facts) for j in (0, 1)
            ]
            if None in halves or (not start.is_Integer):
                return None
            return sp.Mul(*_signs(term)).subs(u, start) * (halves[0] - halves[1])
        if rate.has(u) or shape.binomials or shape.logs or not (power.is_Integer and -1 <= power < _MAX_DEGREE):
            return None
        z, ratio = sp.Dummy(), sp.exp(rate)
        if power < 0:
            return -constant * sp.log(1 - ratio) if start == 1 and sign(rate, facts) < 0 else None
        total = z**start / (1 - z)
        for _ in range(power):
            total = z * total.diff(z)
        return constant * sp.factor(total).subs(z, ratio) if sign(rate, facts) else None
    if not shape.binomials:
        if shape.logs == 1 and power == 0:
            return constant * (sp.log(2 * sp.pi) / 2 - sp.loggamma(start))
        return None if shape.logs else constant * _hurwitz(-power, start, facts)
    (c, a), (nu, m) = next(iter(shape.binomials.items()))
    if len(shape.binomials) > 1 or a != 1 or power != 0 or m or shape.logs:
        return None
    regular = (nu.is_Integer or sign(c, facts) > 0) and sign(start + 1 / c, facts) > 0
    return constant * c**nu * _hurwitz(-nu, start + 1 / c, facts) if regular else None


def partial_fractions(h: Expr) -> Expr:
    """Of a small rational function with rational coefficients; anything else stays as it is."""
    exponents = [power.exp for power in h.atoms(sp.Pow)]
    plain = all(atom == u or atom.is_Rational for atom in h.atoms()) and not h.atoms(sp.Function)
    small = sp.count_ops(h) < _MAX_SIZE and all(e.is_Integer and abs(e) < _MAX_DEGREE for e in exponents)
    return sp.apart(h, u) if plain and small and not h.is_polynomial(u) else h


def closed_form(h: Expr, start: Expr, facts: Facts) -> tuple[Expr, Expr]:
    """Σ h(u) over u ≥ start for those terms of h that have a formula, and the other terms."""
    total, unknown = ZERO, ZERO
    for term in monomials(partial_fractions(h), facts):
        found = _closed(term, start, facts)
        total, unknown = (total, unknown + term) if found is None else (total + found, unknown)
    return total, unknown


def regularised(problem: Problem) -> Expr:
    """The infinite sum of a term without x. Powers k^−s that make it diverge count as ζ(s), and 1/k as Euler's γ."""
    h, facts = problem.term.subs(problem.index, u), problem.facts
    if h.has(sp.I):
        raise Unsupported("the sum of an oscillating term has no formula")
    total, unknown = closed_form(h, problem.low, facts)
    if unknown == 0:
        return total
    for candidate, known in ((h, ZERO), (unknown, total)):
        rest = replace(problem, term=candidate.subs(u, problem.index), high=sp.oo)
        try:
            require_convergence(rest)
        except Divergent:
            continue
        return known + rest.as_expr()
    turn = next(iter(_signs(unknown)), ONE)
    growing = turn * powers(unknown.xreplace({turn: ONE}), facts, u, -1)
    singular, logs = closed_form(growing, problem.low, facts)
    if logs != 0:
        raise Unsupported(f"the constant in the partial sums of {problem.term} has no formula")
    return total + singular + replace(rest, term=(unknown - growing).subs(u, problem.index)).as_expr()


def value_of(problem: Problem) -> Expr:
    """A convergent sum or integral without x: in closed form if one is found, else as it is."""
    h = problem.term.subs(problem.index, u)
    with suppress(Unsupported):
        if problem.discrete and problem.high == sp.oo and problem.low.is_positive:
            total, unknown = closed_form(h, problem.low, problem.facts)
            return total if unknown == 0 else problem.as_expr()
        if not problem.discrete and problem.low.is_finite:
            length = problem.high - problem.low
            h = h.subs(u, problem.low + u) if length == sp.oo else h.subs(u, problem.low + length * u) * length
            found = finite_part(flat(h), length != sp.oo, problem.facts)
            if not found.has(sp.Integral, log_scale):
                return found
    return problem.as_expr()
