"""Rewritings that bring a sum or an integral into a form that one of the methods takes."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.charts import chart_of
from bigtheta.symbolic.summation.orders import ONE, ZERO, product, sign
from bigtheta.symbolic.summation.problem import Problem
from bigtheta.symbolic.summation.shapes import flat, monomial
from bigtheta.symbolic.summation.signs import u

_RULES: dict[Expr, Callable[..., Expr]] = {
    sp.factorial: lambda z: sp.gamma(z + 1),
    sp.binomial: lambda n, k: sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1)),
    sp.beta: lambda a, b: sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b),
    sp.RisingFactorial: lambda z, k: sp.gamma(z + k) / sp.gamma(z),
    sp.FallingFactorial: lambda z, k: sp.gamma(z + 1) / sp.gamma(z - k + 1),
    sp.catalan: lambda n: sp.gamma(2 * n + 1) / (sp.gamma(n + 1) * sp.gamma(n + 2)),
    sp.harmonic: lambda n, *m: sp.harmonic(n, *m) if m and m != (1,) else sp.polygamma(0, n + 1) + sp.EulerGamma,
    sp.tan: lambda z: sp.sin(z) / sp.cos(z),
    sp.cot: lambda z: sp.cos(z) / sp.sin(z),
    sp.sec: lambda z: 1 / sp.cos(z),
    sp.csc: lambda z: 1 / sp.sin(z),
    sp.sinc: lambda z: sp.sin(z) / z,
    sp.sech: lambda z: 1 / sp.cosh(z),
    sp.csch: lambda z: 1 / sp.sinh(z),
    sp.coth: lambda z: 1 / sp.tanh(z),
}


def elementary(term: Expr, *variables: Expr) -> Expr:
    """The term in the few functions that the method of regions expands."""
    return term.replace(lambda e: e.func in _RULES and e.has(*variables), lambda e: _RULES[e.func](*e.args))


def exponential(term: Expr, x: Expr) -> Expr:
    """The term with its hyperbolic functions of the index alone written out."""
    return term.replace(
        lambda e: isinstance(e, sp.cosh | sp.sinh | sp.tanh) and not e.has(x), lambda e: e.rewrite(sp.exp)
    )


def eventual_sign(expr: Expr, x: Expr, facts: Facts) -> int:
    if expr in (sp.oo, -sp.oo):
        return 1 if expr > 0 else -1
    if not expr.has(x):
        return sign(expr, facts)
    found = leading_terms(expr, x, facts)
    if not found.terms and found.remainder == 0:
        return 0
    if not found.terms or found.terms[0].coefficient.has(x):
        raise Unsupported(f"{expr} has no fixed sign")
    return sign(found.terms[0].coefficient, facts)


def separated(problem: Problem) -> list[tuple[Expr, Expr]] | None:
    """The term as Σ a(x)·g(index), if it has that form."""
    k, x = problem.index, problem.x
    factors = [
        sp.expand(factor, multinomial=sp.count_ops(factor) < 12) if factor.has(k) and factor.has(x) else factor
        for factor in sp.Mul.make_args(problem.term)
    ]
    mixed = [factor for factor in factors if factor.has(k) and factor.has(x)]
    plain = sp.Mul(*(factor for factor in factors if not (factor.has(k) and factor.has(x))))
    groups: dict[Expr, Expr] = {}
    for part in sp.Add.make_args(reduce(product, mixed, ONE)):
        outside, inside = (plain * part).as_independent(k, as_Add=False)
        if inside.has(x):
            return None
        constant, outside = outside.as_independent(x, as_Add=False)
        groups[outside] = groups.get(outside, ZERO) + constant * inside
    return [(outside, sp.powsimp(inside, combine="exp")) for outside, inside in groups.items()]


def solved(line: Expr, k: Expr, value: Expr) -> Expr:
    """The k at which a linear function of it has this value."""
    return (value - line.subs(k, 0)) / line.diff(k)


def kink(problem: Problem) -> tuple[Expr, Expr, Expr] | None:
    """A point at which a Min, Max or Abs switches, and the term below and above it."""
    k = problem.index
    nodes = [node for node in sp.postorder_traversal(problem.term) if isinstance(node, sp.Min | sp.Max | sp.Abs)]
    for node in (node for node in nodes if node.has(k)):
        first, *others = (node.args[0], -node.args[0]) if isinstance(node, sp.Abs) else node.args
        second = others[0] if len(others) == 1 else node.func(*others)
        groups: dict[Expr, Expr] = {}
        lines = (e.base for e in node.atoms(sp.Pow) if e.base.is_Add and e.base.diff(k).is_positive)
        line = next((base for base in lines if base.is_positive and not base.diff(k).has(k)), k)
        gap = replace(problem, term=first - second)
        chart = chart_of(gap) if k.is_nonnegative else None
        difference = chart.term(gap, u) if chart else gap.term.subs(k, solved(line, k, u))
        for part in sp.Add.make_args(flat(sp.expand_power_base(difference))):
            if not (found := monomial(part)):
                return None
            groups[found[1]] = groups.get(found[1], ZERO) + found[0]
        if len(groups) != 2:
            return None
        (p, lower), (q, upper) = groups.items()
        if sign(q - p, problem.facts) < 0:
            p, lower, q, upper = q, upper, p, lower
        signs = [eventual_sign(c, problem.x, problem.facts) for c in (lower, upper)]
        if not (k.is_nonnegative or (p, q) == (0, 1)):
            return None
        point = ZERO if signs[0] == signs[1] and k.is_nonnegative else (-lower / upper) ** (1 / (q - p))
        below, above = (first if (s > 0) != isinstance(node, sp.Min) else second for s in (-signs[1], signs[1]))
        if chart:
            point = chart.backward(point) if point != 0 else point
        return (
            point if chart else solved(line, k, point),
            problem.term.xreplace({node: below}),
            problem.term.xreplace({node: above}),
        )
    return None


def sign_change(problem: Problem) -> tuple[Expr, Expr, Expr] | None:
    """As `kink`, for a linear base that is raised to a whole power of x and is negative somewhere in an integral."""
    k = problem.index
    for node in () if problem.discrete else problem.term.atoms(sp.Pow):
        if node.exp.has(problem.x) and node.exp.is_integer and node.base.has(k) and not node.base.diff(k).has(k):
            slope, ends = node.base.diff(k), (problem.low, problem.high)
            rising = eventual_sign(slope, problem.x, problem.facts) > 0
            lowest = ends[not rising]
            if lowest.is_infinite or eventual_sign(sp.expand(node.base.subs(k, lowest)), problem.x, problem.facts) < 0:
                turned = problem.term.xreplace({node: (-1) ** node.exp * (-node.base) ** node.exp})
                return solved(node.base, k, ZERO), *((turned, problem.term) if rising else (problem.term, turned))
    return None
