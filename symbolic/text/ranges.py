"""A sum or product whose last index is below its first is empty, though sympy's formulas count it backwards."""

from contextlib import suppress

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts

Range = tuple[Expr, Expr, Expr]


def never_backwards(expr: Expr, variable: Expr, to: Expr, assumptions: tuple[Expr, ...]) -> Expr:
    """`expr` with Max(last, first − 1) as the end of each range that may run backwards in the limit."""

    def forwards(length: Expr, outer: tuple[Range, ...]) -> bool:
        if length.is_extended_nonnegative:
            return True
        if not outer:
            large = length.xreplace({variable: 1 / variable} if to == 0 else {})
            return _is_nonnegative(large, variable, Facts(assumptions))
        index, low, high = outer[0]
        slope = length.diff(index)
        worst = low if slope.is_nonnegative else high if slope.is_nonpositive else None
        return worst is not None and forwards(length.subs(index, worst), outer[1:])

    def walk(node: Expr, outer: tuple[Range, ...]) -> Expr:
        if not node.has(sp.Sum, sp.Product):
            return node
        if not isinstance(node, sp.Sum | sp.Product | sp.Integral):
            arguments = tuple(walk(argument, outer) for argument in node.args)
            return node if arguments == node.args else node.func(*arguments)
        ranges = outer
        for index, low, high in reversed(node.limits):
            plain = isinstance(node, sp.Integral) or forwards(_unrounded(high - low) + 1, ranges)
            ranges = ((index, low, high if plain else sp.Max(high, low - 1)), *ranges)
        return node.func(walk(node.function, ranges), *ranges[: len(node.limits)])

    return walk(expr, ())


def _unrounded(length: Expr) -> Expr:
    """floor(b) − ceiling(a) + 1 is not negative if b − a + 1 is not."""
    terms = (term.as_coeff_Mul() for term in sp.Add.make_args(length))
    return sp.Add(*(c * (f.args[0] if (c, f.func) in ((1, sp.floor), (-1, sp.ceiling)) else f) for c, f in terms))


def _is_nonnegative(length: Expr, x: Expr, facts: Facts) -> bool:
    with suppress(Unsupported):
        if not length.has(x):
            return -1 not in facts.signs(length)
        terms = leading_terms(length, x, facts).terms
        return bool(terms) and not terms[0].coefficient.has(x) and facts.sign(terms[0].coefficient) > 0
    return False
