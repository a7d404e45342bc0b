"""Finite sums: written out when their limits are numbers, in closed form when they are arithmetico-geometric."""

from itertools import product

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported, lowest_terms

MAX_TERMS = 10_000


def closed_sum(summand: Expr, index: Expr, first: Expr, last: Expr) -> Expr:
    """Σ summand for index = first..last ≥ first − 1, where each term of the summand is p(i) rⁱ for a polynomial p.

    A ratio r that is not identically 1 is taken to differ from 1; the result has a removable singularity there.
    """
    if summand.is_Matrix:
        raise Unsupported("no closed form for a sum of matrices")
    total = sp.S.Zero
    for term in _terms(summand, index):
        polynomial, exponential, ratio = sp.S.One, sp.S.One, sp.S.One
        for factor in sp.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if not factor.has(index) or (factor.is_polynomial(index) and not exponent.has(index)):
                polynomial *= factor
            elif base.has(index) or not exponent.is_polynomial(index) or exponent.diff(index).has(index):
                raise Unsupported(f"no closed form for a sum of {factor}")
            else:
                exponential *= factor
                ratio *= base ** exponent.diff(index)
        primitive = exponential * _antidifference(polynomial, index, lowest_terms(ratio))
        total += primitive.subs(index, last + 1) - primitive.subs(index, first)
    return total


def summed(expr: Expr) -> Expr:
    """`expr` with its `sympy.Sum`s carried out, where that can be done.

    As in sympy, a sum that ends at first − 1 is empty, and one that ends earlier is minus the sum over the gap.
    """
    if not expr.has(sp.Sum):
        return expr
    if not isinstance(expr, sp.Sum):
        return expr.func(*map(summed, expr.args))
    *inner, (index, first, last) = expr.limits
    summand = sp.Sum(expr.function, *inner) if inner else expr.function
    if sp.Tuple(first, last).free_symbols & {k for nested in summand.atoms(sp.Sum) for k in nested.variables}:
        return expr  # an inner index would capture a symbol of these limits
    if (last - first).is_Integer and -1 <= last - first < MAX_TERMS:
        terms = [summed(summand.subs(index, first + k)) for k in range(last - first + 1)]
        return sum(terms[1:], terms[0]) if terms else sp.S.Zero
    try:
        return expr if sp.Tuple(first, last).has(sp.oo, -sp.oo) else closed_sum(summed(summand), index, first, last)
    except Unsupported:
        return expr


def _terms(expr: Expr, index: Expr) -> list[Expr]:
    """`expr` multiplied out just far enough that no bracket holds an exponential of the index."""
    if expr.is_polynomial(index):
        return [expr]
    if expr.is_Add:
        return [term for argument in expr.args for term in _terms(argument, index)]
    if expr.is_Mul:
        return [sp.Mul(*factors) for factors in product(*(_terms(argument, index) for argument in expr.args))]
    return [expr]


def _antidifference(p: Expr, i: Expr, r: Expr) -> Expr:
    """The polynomial q with r q(i+1) − q(i) = p(i): the series of (r − 1 + rΔ)⁻¹ p in the difference Δ ends."""
    q, k = sp.S.Zero, 0
    while p != 0:
        if r == 1:
            q += p.subs(i, 0) * sp.expand_func(sp.binomial(i, k + 1))
        else:
            q += (-r) ** k * p / (r - 1) ** (k + 1)
        p, k = lowest_terms(p.subs(i, i + 1) - p), k + 1
    return q
