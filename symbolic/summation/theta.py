"""Sums of an even term, for which Poisson's formula gives the exponentially small part as well."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.terms import Remainder
from bigtheta.symbolic.summation.forms import eventual_sign
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.shapes import Shape
from bigtheta.symbolic.summation.signs import u

_MAX_DEGREE = 8


def gaussian_sum(problem: Problem, depth: int) -> Estimate | None:
    """Σ k^2j·exp(−c·k²) for c → 0 and Σ k^2j/(1 + c·k²)^m, from 0 or 1 to ∞."""
    facts = problem.facts
    if not problem.discrete or problem.high != sp.oo or problem.low not in (0, 1) or problem.term.has(sp.log):
        return None
    if not problem.term.is_rational_function(problem.index) and not problem.term.has(sp.exp):
        return None
    shape, c = Shape.of(problem.term.subs(problem.index, u), facts), sp.Dummy(positive=True)
    j = shape.power / 2
    if shape.rest != 1 or not (j.is_Integer and 0 <= j <= _MAX_DEGREE) or len(shape.binomials) > 1:
        return None
    if shape.binomials:
        (((width, a), (nu, _)),) = shape.binomials.items()
        if shape.exponent != 0 or a != 2 or not (nu.is_Integer and j < -nu <= _MAX_DEGREE):
            return None
        # Σ 1/(b + c·k²) over all k; each derivative in c brings k², and each in b a power of the denominator.
        b = sp.Dummy(positive=True)
        whole = sp.pi / sp.sqrt(b * c) * (1 + 2 / (sp.exp(2 * sp.pi * sp.sqrt(b / c)) - 1))
        whole = (whole.diff(c, j).diff(b, -nu - 1 - j) * (-1) ** (nu + 1) / sp.gamma(-nu)).subs(b, 1)
        rest = sp.S.Zero
    else:
        width = sp.expand(-shape.exponent / u**2)
        if width.has(u) or width == 0:
            return None
        waves = [sp.sqrt(sp.pi / c) * sp.exp(-((sp.pi * m) ** 2) / c) * (2 if m else 1) for m in range(depth + 1)]
        whole = sp.Add(*waves[:-1]).diff(c, j) * (-1) ** j
        rest = Remainder.of((shape.constant * waves[-1] / c ** (2 * j)).subs(c, width))
    if not _vanishes(width, problem):
        return None
    total = shape.constant * (whole.subs(c, width) + int(j == 0) * (1 - 2 * int(problem.low))) / 2
    step = f"The term is even in {problem.index.name}. By Poisson's formula its sum over all integers is "
    return Estimate(total + rest, (f"{step}{shown(shape.constant * whole.subs(c, width))}{' + ...' * (rest != 0)}.",))


def _vanishes(width: Expr, problem: Problem) -> bool:
    terms = leading_terms(width, problem.x, problem.facts).terms
    small = bool(terms) and growth(terms[0].scale, problem.x, problem.facts) < 0
    return small and eventual_sign(width, problem.x, problem.facts) > 0
