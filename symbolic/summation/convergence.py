"""Whether a sum or an integral converges at its ends, for each large x."""

from contextlib import suppress
from functools import lru_cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Divergent, UnknownSign
from bigtheta.symbolic.summation.problem import Problem, shown

_LARGE = 10**6
_LEVELS = 4


def primitive(scale: Expr, k: Expr, facts: Facts) -> Expr:
    """The leading term of ∫ scale dk, or of minus its tail, as k → ∞.

    With ℓ the first of k, k log k, … for which r = ℓ·(log(ℓ·scale))′ does not tend to 0, it is ℓ·scale/r.
    """
    length, log = k, sp.log(k)
    for _ in range(_LEVELS):
        whole = sp.powsimp(length * scale)
        if not whole.has(k):
            return whole * log
        rate = leading_terms(sp.expand_mul(log_slope(whole, k) * length), k, facts).terms
        if not rate:
            return whole * log
        if growth(rate[0].scale, k, facts) >= 0:
            return whole / (rate[0].coefficient * rate[0].scale)
        length, log = length * log, sp.log(log)
    raise Unsupported(f"{scale} is too near the border of convergence")


def alternation(term: Expr, k: Expr) -> Expr:
    """The factor (−1)^k or the like of a term, or 1."""
    signs = (f for f in sp.Mul.make_args(term) if f.is_Pow and f.base == -1 and f.exp.diff(k).is_odd)
    return next(signs, sp.S.One)


def log_slope(scale: Expr, k: Expr) -> Expr:
    pairs = (factor.as_base_exp() for factor in sp.Mul.make_args(scale))
    return sp.Add(*(e.diff(k) * sp.log(b) + e * b.diff(k) / b for b, e in pairs))


def summable(bound: Expr, k: Expr, facts: Facts) -> bool:
    totals = (primitive(part, k, facts) for part in sp.Add.make_args(bound) if part != 0)
    return all(growth(total.as_independent(k, as_Add=False)[1], k, facts) < 0 for total in totals)


@lru_cache(maxsize=256)
def require_convergence(problem: Problem) -> None:
    """Raises Divergent, or Unsupported if it is not clear. The lower limit is finite, as is that of a sum's term."""
    y = sp.Dummy("y", positive=True, **({"integer": True} if alternation(problem.term, problem.index) != 1 else {}))
    ends = [(sp.oo, y, 1)] if problem.high == sp.oo else []
    if not problem.discrete:
        finite = [(problem.low, 1), *([] if ends else [(problem.high, -1)])]
        ends += [(end, end + side / y, y**-2) for end, side in finite if not _regular(problem, end)]
    facts = problem.facts
    if ends and problem.as_expr().has(problem.x):
        facts = facts.given(sp.Gt(problem.x, _LARGE, evaluate=False))
    for end, place, weight in ends:
        try:
            size = _divergent_part(problem.term.subs(problem.index, place) * weight, y, facts, problem.discrete)
        except UnknownSign as error:
            if error.expr.has(problem.x):
                raise Unsupported(f"it is not clear that {shown(problem.as_expr())} converges") from error
            raise
        if size is not None:
            size = (size / weight).subs(y, problem.index if end == sp.oo else 1 / abs(problem.index - end))
            raise Divergent(
                f"{shown(problem.as_expr())} diverges: as {problem.index.name} -> {end} the term is ~ {shown(size)}"
            )


def _regular(problem: Problem, end: Expr) -> bool:
    """Whether the integrand is plainly continuous at `end`."""
    parts = [problem.term, *(power.base for power in problem.term.atoms(sp.Pow) if power.exp.is_positive is not True)]
    values = [part.subs(problem.index, end) for part in parts]
    finite = not any(value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.AccumBounds) for value in values)
    return finite and all(sp.expand(value) != 0 for value in values[1:])


def _divergent_part(term: Expr, y: Expr, facts: Facts, discrete: bool) -> Expr | None:
    waves = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.sin | sp.cos)]
    with suppress(Unsupported):
        if waves and summable(leading_terms(term / sp.Mul(*waves), y, facts, 0).remainder, y, facts):
            return None
    for count in (1, 2, 4):
        found = leading_terms(term, y, facts, count)
        for part in found.terms:
            if summable(part.scale, y, facts):
                return None
            if not part.coefficient.has(y):
                return part.coefficient * part.scale
            if discrete and growth(part.scale, y, facts) >= 0:
                return part.coefficient * part.scale
            if not _cancels(part.coefficient, part.scale, y, facts, discrete):
                raise Unsupported("it is not clear that an oscillating term can be summed")
        if summable(found.remainder, y, facts):
            return None
    raise Unsupported("it is not clear that the term can be summed")


def _cancels(wave: Expr, scale: Expr, y: Expr, facts: Facts, discrete: bool) -> bool:
    """Dirichlet's test, for one sine, cosine or alternating sign."""
    wave = wave.as_independent(y, as_Add=False)[1]
    if discrete and sp.expand(wave.subs(y, y + 1) + wave) == 0:
        return True
    if not isinstance(wave, sp.sin | sp.cos):
        return False
    speed = wave.args[0].diff(y)
    if discrete:
        return not speed.has(y) and (speed.is_Rational or facts.sign(speed**2 - 36) < 0)
    return growth(leading_terms(scale / speed, y, facts).terms[0].scale, y, facts) < 0
