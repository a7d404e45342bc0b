"""What the form of a summand says about where it changes its course."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import sympy as sp

from bigtheta.checks.evaluation.nodes import Expm1, Log1p
from bigtheta.checks.evaluation.stable import ACCUMULATIONS, GAMMAS, stable
from bigtheta.symbolic.algebra.ratio import Expr

_STEPS = (sp.floor, sp.ceiling, sp.frac, sp.factorial2, sp.subfactorial, sp.bernoulli, sp.fibonacci)
_ANGULAR = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinc)
_ELEMENTARY = (sp.exp, sp.log, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.atan, Log1p, Expm1)
_MOST_TERMS, _HIGHEST_POWER = 5, 8


class Guides(NamedTuple):
    """See `Ray` for each."""

    knees: tuple[Expr, ...]
    edges: tuple[Expr, ...]
    angles: tuple[Expr, ...]
    slopes: tuple[Expr, ...]
    smooth: bool


@lru_cache(maxsize=1024)
def guides(expr: Expr, index: Expr) -> Guides:
    knees, edges, angles, slopes = (list[Expr]() for _ in range(4))
    smooth = True
    buried = _buried(expr, index)
    nodes = moving(expr, index)
    factors = {factor.as_base_exp()[0] for node in nodes if node.is_Mul for factor in node.args}
    for node in nodes:
        slopes += _joint_slope(node, index) if node.is_Mul or (node.func in GAMMAS and node not in factors) else []
        if isinstance(node, ACCUMULATIONS):
            smooth &= isinstance(node, sp.Integral) or not any(sp.Tuple(*limit).has(index) for limit in node.limits)
        elif node.is_Add:
            fixed, rest = node.as_independent(index, as_Add=True)
            terms = [term for term in (fixed, *sp.Add.make_args(rest)) if term != 0]
            knees += [a / b for a, b in combinations(terms[:_MOST_TERMS], 2)]
            edges += [node] if node in buried else []
        elif node.is_Pow or node.func is sp.exp:
            base, by = node.as_base_exp()
            if base.is_number and not base.is_positive:
                smooth = False
            elif not by.is_number:
                logarithm = by if base is sp.E else by * sp.log(base, evaluate=False)
                knees.append(logarithm)
                edges += _slope(logarithm if by.has(index) else base, index)
        elif isinstance(node, sp.Min | sp.Max):
            edges += [a - b for a, b in combinations(node.args, 2)]
        elif node.func in (sp.Abs, sp.sign):
            edges.append(node.args[0])
        elif isinstance(node, sp.Function):
            smooth &= node.func not in _STEPS
            knees += [*node.args, *(a / b for a, b in combinations(node.args, 2) if b != 0)]
            angles += node.args if node.func in _ANGULAR else ()

    def distinct(found: list[Expr]) -> tuple[Expr, ...]:
        usable = (guide for guide in found if guide.has(index) and not guide.has(sp.I, *ACCUMULATIONS))
        return tuple(dict.fromkeys(map(stable, usable)))

    edges = [edge for edge in edges if not _one_signed(edge)]
    return Guides(distinct(knees), distinct(edges), distinct(angles), distinct(slopes), smooth)


def moving(expr: Expr, index: Expr) -> list[Expr]:
    """The nodes that depend on the index, without the insides of inner sums."""
    if expr == index or index not in expr.free_symbols:
        return []
    below = () if isinstance(expr, ACCUMULATIONS) else expr.args
    return [expr, *(node for argument in below for node in moving(argument, index))]


def is_polynomial_node(expr: Expr) -> bool:
    return bool(expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= _HIGHEST_POWER))


def _buried(expr: Expr, index: Expr) -> set[Expr]:
    """The nodes at whose zeros something may happen: not those in which expr is a polynomial or a sine."""
    if is_polynomial_node(expr) or expr.func in (sp.sin, sp.cos):
        return set().union(*(_buried(argument, index) for argument in expr.args))
    return set(moving(expr, index))


def is_elementary(expr: Expr, index: Expr) -> bool:
    """Whether `derivative` applies."""
    return all(node.is_Add or node.is_Mul or node.is_Pow or node.func in _ELEMENTARY for node in moving(expr, index))


def _slope(expr: Expr, index: Expr) -> list[Expr]:
    """The factors of the derivative of an exponent that can vanish: there the power has a peak."""
    factors = sp.Mul.make_args(derivative(expr, index)) if is_elementary(expr, index) else ()
    return [factor for factor in factors if factor.is_Add]


def _joint_slope(product: Expr, index: Expr) -> list[Expr]:
    """The derivative of the logarithm of the steep factors, which may have a peak together though none has alone."""
    parts = []
    for factor in sp.Mul.make_args(product):
        base, by = factor.as_base_exp()
        if base.func in GAMMAS:  # log(x − ½) is near enough to the digamma function
            parts += [
                (sign * by * ((x - sp.S.Half) * sp.log(x - sp.S.Half) - x)) for x, sign in GAMMAS[base.func](*base.args)
            ]
        elif not by.is_number and not (base.is_number and base.is_negative):
            parts.append(by * sp.log(base))
    parts = [part for part in parts if part.has(index)]
    if len(parts) < 2 or not all(is_elementary(part, index) for part in parts):
        return []
    return [sp.Add(*(derivative(part, index) for part in parts))]


def derivative(expr: Expr, index: Expr) -> Expr:
    """Of elementary functions, with log1p and expm1 among them."""
    if not expr.has(index):
        return sp.S.Zero
    if expr == index:
        return sp.S.One
    slopes = [derivative(argument, index) for argument in expr.args]
    if expr.is_Add:
        return sp.Add(*slopes)
    if expr.is_Mul:
        return sp.Add(*(sp.Mul(*expr.args[:i], slope, *expr.args[i + 1 :]) for i, slope in enumerate(slopes)))
    if expr.is_Pow:
        base, by = expr.args
        return by * base ** (by - 1) * slopes[0] + (slopes[1] * expr * sp.log(base) if slopes[1] != 0 else 0)
    inner = expr.args[0]
    return slopes[0] * (
        1 / (1 + inner) if expr.func is Log1p else sp.exp(inner) if expr.func is Expm1 else expr.fdiff()
    )


def _one_signed(expr: Expr) -> bool:
    return bool(expr.is_Add and (all(t.is_nonnegative for t in expr.args) or all(t.is_nonpositive for t in expr.args)))
