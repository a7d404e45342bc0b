"""Products, and sums or products inside a sum."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import AGGREGATES, UnknownSign
from bigtheta.symbolic.summation.exact import gamma_form, geometric, power_sum
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.signs import Span, u

_MAX_PEELED = 30


def unpacked(node: Expr) -> tuple[Expr, Expr, Expr, Expr]:
    """The term, index and limits of the outermost sum, product or integral."""
    *inner, (k, low, high) = node.limits
    return node.func(node.function, *inner) if inner else node.function, k, low, high


def product_form(node: Expr, x: Expr, facts: Facts) -> Estimate:
    """A product through gamma functions or a sum of logarithms, and the step that says so."""
    term, k, low, high = unpacked(node)
    if (formula := gamma_form(term, k, low, high, x, facts)) is not None:
        return Estimate(formula, (f"{shown(node)} is {shown(formula)}.",))
    head, proved = sp.S.One, term.is_positive
    if not term.has(x) and not low.has(x):
        for _ in range(_MAX_PEELED):
            if low.is_positive and _is_positive(term.subs(k, u), Span(low, closed=True), facts):
                proved = _is_positive(term.subs(k, u), Span(low, closed=True, sampled=False), facts)
                break
            head, low = head * term.subs(k, low), low + 1
        else:
            raise Unsupported(f"the factors of {shown(node)} are not known to be positive")
    logarithm = sp.Add(*(e * sp.log(b) for b, e in _positive_factors(term)))
    formula = head * sp.exp(sp.Sum(logarithm, (k, low, high))) if head != 0 else head
    return Estimate(formula, (f"{shown(node)} is {shown(formula)}.",), formal=not proved)


def _positive_factors(term: Expr) -> list[tuple[Expr, Expr]]:
    base, exponent = term.as_base_exp()
    return [(base, exponent)] if not base.is_negative and not exponent.is_even else [(term, sp.S.One)]


def _is_positive(factor: Expr, span: Span, facts: Facts) -> bool:
    try:
        return span.sign(factor, facts) > 0
    except UnknownSign:
        raise
    except Unsupported:
        return False


def summed_inside(term: Expr) -> Expr:
    """The term with a formula for each sum of powers in it."""

    def summed(node: Expr) -> Expr:
        formula = power_sum(*unpacked(node))
        return node if formula is None else formula

    return term.replace(lambda e: isinstance(e, sp.Sum), summed)


def unnested(problem: Problem) -> Expr:
    """The term, with each inner sum or product that runs between the index and x written through one from the start."""
    k, x = problem.index, problem.x

    def rewritten(node: Expr) -> Expr:
        term, j, low, high = unpacked(node)
        outside, inside = term.replace(sp.exp, lambda z: sp.exp(z).expand()).as_independent(j, as_Add=False)
        if outside.has(k) and not isinstance(node, sp.Product) and not inside.has(k):
            return outside * rewritten(node.func(inside, (j, low, high)))
        if isinstance(node, sp.Sum) and (formula := geometric(term, j, low, high)) is not None:
            return formula
        if isinstance(node, sp.Product):
            base, power = term.as_base_exp()
            if power.is_Integer and power != 1 and not base.has(*AGGREGATES):
                return rewritten(sp.Product(base, (j, low, high))) ** power
            if (formula := gamma_form(term, j, low, high, x, problem.facts)) is not None:
                return formula
        if term.has(k, x) or not low.has(k) or not high.has(x) or high.has(k) or low.diff(k) != 1:
            return node
        start = low.subs(k, problem.low)
        before = low if isinstance(node, sp.Integral) else low - 1
        whole, head = (node.func(term, (j, start, end)) for end in (high, before))
        return whole / head if isinstance(node, sp.Product) else whole - head

    return problem.term.replace(lambda e: isinstance(e, AGGREGATES), rewritten)
