"""Inner sums and products in a form that is cheap, and smooth in their limits."""

from functools import lru_cache

import sympy as sp

from bigtheta.checks.evaluation.nodes import LogRising, PowerProduct, PowerSum
from bigtheta.checks.evaluation.stable import ACCUMULATIONS, rebuilt
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_HIGHEST_DEGREE = 8


@lru_cache(maxsize=1024)
def outermost(expr: Expr) -> tuple[Expr, Expr, Expr, Expr]:
    """Body, index and limits; sympy keeps a double sum as one node."""
    *inner, limits = expr.limits
    if len(limits) != 3:
        raise Unsupported(f"{expr} has no limits")
    return (expr.func(expr.function, *inner) if inner else expr.function), *limits


@lru_cache(maxsize=1024)
def unnested(expr: Expr, index: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    """expr with closed forms for the inner sums that have one, and their numbers of terms, which must be ≥ 0."""
    counts = []

    def walk(node: Expr) -> Expr:
        if index not in node.free_symbols or not node.has(*ACCUMULATIONS):
            return node
        if not isinstance(node, ACCUMULATIONS):
            return rebuilt(node, [walk(argument) for argument in node.args])
        _, _, low, high = outermost(node)
        if (form := closed(node)) is None or not (high.is_infinite or (high - low).diff(index).is_number):
            return node
        counts.extend([] if high.is_infinite else [high - low + 1])
        return form

    return walk(expr), tuple(counts)


@lru_cache(maxsize=1024)
def closed(expr: Expr) -> Expr | None:
    """Of a sum of powers and logarithms, its exponential, or a product of linear factors and polynomials in j^-p."""
    body, j, low, high = outermost(expr)
    if isinstance(expr, sp.Integral) or low.is_infinite or body.has(*ACCUMULATIONS):
        return None
    if isinstance(expr, sp.Sum):
        return _sum(body, j, low, high)
    return None if high.is_infinite else _product(body, j, low, high)


def _sum(body: Expr, j: Expr, low: Expr, high: Expr) -> Expr | None:
    factor, rest = body.as_independent(j, as_Add=False)
    if rest.is_Add:
        parts = [_sum(term, j, low, high) for term in rest.args]
        return None if None in parts else factor * sp.Add(*parts)
    if rest == 1:
        return None if high.is_infinite else factor * (high - low + 1)
    if isinstance(rest, sp.log) and (line := _linear(rest.args[0], j)) and not high.is_infinite:
        return factor * ((high - low + 1) * sp.log(line[0]) + LogRising(low + line[1], high - low + 1))
    if (found := _power(body, j)) is None:
        return None
    c, shift, p = found
    if high.is_infinite:
        return c * sp.zeta(p, low + shift, evaluate=False) if p.is_number and p > 1 else None
    return c * PowerSum(p, low + shift, high - low + 1)


def _product(body: Expr, j: Expr, low: Expr, high: Expr) -> Expr | None:
    count, parts = high - low + 1, []
    for factor in sp.Mul.make_args(body):
        base, by = factor.as_base_exp()
        if not factor.has(j):
            parts.append(factor**count)
        elif not base.has(j):
            parts.append(None if (total := _sum(by, j, low, high)) is None else base**total)
        elif by.has(j) or not (by.is_Integer or base.is_positive):
            return None
        elif (line := _linear(base, j)) is not None:
            parts.append((line[0] ** count * sp.RisingFactorial(low + line[1], count, evaluate=False)) ** by)
        else:
            parts.append(None if (found := _polynomial(base, j, low, high)) is None else found**by)
    return None if None in parts else sp.Mul(*parts)


def _polynomial(base: Expr, j: Expr, low: Expr, high: Expr) -> Expr | None:
    """The product of a polynomial in (j + shift)^-p."""
    fixed, rest = base.as_independent(j, as_Add=True)
    terms = [found for term in sp.Add.make_args(rest) if (found := _power(term, j))]
    if fixed == 0 or len(terms) < len(sp.Add.make_args(rest)) or len({shift for _, shift, _ in terms}) > 1:
        return None
    (c, shift, p), count = terms[0], high - low + 1
    if len(terms) == 1 and p == 1:
        above, below = (sp.RisingFactorial(low + shift + s, count, evaluate=False) for s in (c / fixed, 0))
        return fixed**count * above / below
    ratios = [own / p for *_, own in terms]
    if p.is_negative or not all(ratio.is_Rational and ratio > 0 for ratio in ratios):
        return None
    unit = sp.gcd(ratios)
    degrees = [(int(ratio / unit), term[0] / fixed) for ratio, term in zip(ratios, terms, strict=True)]
    if (highest := max(degree for degree, _ in degrees)) > _HIGHEST_DEGREE:
        return None
    coefficients = (sum(c for degree, c in degrees if degree == m) for m in range(1, highest + 1))
    return fixed**count * PowerProduct(p * unit, low + shift, count, *coefficients)


def _power(expr: Expr, j: Expr) -> tuple[Expr, Expr, Expr] | None:
    """c, shift and p, if expr is c·(j + shift)^-p."""
    c, rest = expr.as_independent(j, as_Add=False)
    base, by = rest.as_base_exp()
    if by.has(j) or (line := _linear(base, j)) is None or not (by.is_Integer or line[0].is_positive):
        return None
    return c * line[0] ** by, line[1], -by


def _linear(expr: Expr, j: Expr) -> tuple[Expr, Expr] | None:
    """slope and shift, if expr is slope·(j + shift)."""
    fixed, rest = expr.as_independent(j, as_Add=True)
    slope = sp.Add(*(term / j for term in sp.Add.make_args(rest)))
    return None if slope == 0 or slope.has(j) else (slope, fixed / slope)
