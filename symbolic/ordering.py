"""The order in which a mathematician writes the terms of a sum."""

from collections.abc import Callable

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr


def ordered(expr: Expr, variable: Expr | None, to: Expr) -> list[Expr]:
    """By power in the variable, or else in a letter of which it is a polynomial, with a positive term first."""
    if variable not in expr.free_symbols:
        variable, to = _principal(expr), sp.oo
    terms = by_power(expr, variable, to)
    rivals = [t for t in terms if variable is None or _degree(t, variable) == _degree(terms[0], variable)]
    first = next((t for t in (terms if len(terms) == 2 else rivals) if not t.could_extract_minus_sign()), terms[0])
    terms.remove(first)
    return [first, *terms]


def by_power(
    expr: Expr, variable: Expr | None, to: Expr = sp.oo, value: Callable[[Expr], Expr] = lambda term: term
) -> list[Expr]:
    """The terms of a sum, the largest `value` first. Among equals, those with more below the line come last."""
    sign = 0 if variable is None else -1 if to == sp.oo else 1
    return sorted(expr.as_ordered_terms(), key=lambda t: (sign * _degree(value(t), variable), _degree(t, None) < 0))


def _principal(expr: Expr) -> Expr | None:
    """The first letter that stands in three different powers, outside any bracket."""
    letters = [[f for f in sp.Mul.make_args(term) if is_letter(f.as_base_exp()[0])] for term in expr.args]
    for letter in sorted({f.as_base_exp()[0] for factors in letters for f in factors}, key=str):
        if len({_degree(sp.Mul(*factors), letter) for factors in letters}) > 2:
            return letter
    return None


def is_letter(expr: Expr) -> bool:
    """A symbol, or something with a notation of its own."""
    return bool(expr.is_Symbol or hasattr(expr, "_latex"))


def _degree(expr: Expr, variable: Expr | None) -> float:
    """Roughly, the power of `variable`, or of all symbols together. A logarithm counts for a little."""
    if is_letter(expr):
        return float(variable in (None, expr))
    if expr.is_Add or expr.is_Mul:
        degrees = [_degree(argument, variable) for argument in expr.args]
        return max(degrees) if expr.is_Add else sum(degrees)
    if expr.is_Pow and expr.exp.is_Rational:
        return _degree(expr.base, variable) * float(expr.exp)
    return 1e-3 if isinstance(expr, sp.log) and _degree(expr.args[0], variable) else 0
