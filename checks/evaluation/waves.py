"""A summand as a sum of waves, amplitude · cos(phase) + amplitude · sin(phase), in which no amplitude oscillates."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

import sympy as sp

from bigtheta.checks.evaluation.guides import is_polynomial_node, moving
from bigtheta.checks.evaluation.nodes import InPhase, Quadrature
from bigtheta.symbolic.algebra.ratio import Expr

Waves: TypeAlias = dict[Expr, tuple[Expr, Expr]]
"""For each phase, the amplitudes of its cosine and its sine."""

_PERIODIC = (sp.sin, sp.cos, sp.sinc, sp.besselj, sp.bessely)
_OTHERS = (
    sp.tan,
    sp.cot,
    sp.sec,
    sp.csc,
    sp.Si,
    sp.Ci,
    sp.fresnels,
    sp.fresnelc,
    sp.airyai,
    sp.airybi,
    sp.airyaiprime,
    sp.airybiprime,
)


class Oscillators(NamedTuple):
    plain: frozenset[Expr] = frozenset()
    """Those in which the expression is a polynomial."""
    inner: frozenset[Expr] = frozenset()
    """Sines and cosines in their phases."""
    buried: frozenset[Expr] = frozenset()


@lru_cache(maxsize=1024)
def oscillators(expr: Expr, index: Expr) -> Oscillators:
    if is_polynomial_node(expr):
        kinds = zip(*(oscillators(argument, index) for argument in expr.args), strict=True)
        return Oscillators(*(frozenset[Expr]().union(*kind) for kind in kinds))
    found = frozenset(node for node in moving(expr, index) if node.func in (*_PERIODIC, *_OTHERS))
    simple = all(node.func in (sp.sin, sp.cos) for node in found - {expr})
    if expr in found and simple and expr.func in _PERIODIC and not any(order.has(index) for order in expr.args[:-1]):
        return Oscillators(frozenset([expr]), found - {expr})
    return Oscillators(buried=found)


def alternating(expr: Expr, index: Expr) -> Expr:
    """For a whole index: with cos(π·index) for (−1)^index, wherever it is not buried in another function."""
    if is_polynomial_node(expr):
        return expr.func(*(alternating(argument, index) for argument in expr.args))
    if not (expr.is_Pow and expr.exp.has(index) and not expr.base.has(index) and expr.base.is_negative):
        return expr
    fixed, rest = sp.expand_mul(expr.exp).as_independent(index, as_Add=True)
    if not (rest / index).is_Integer:
        return expr
    sign = sp.cos(sp.pi * index, evaluate=False) if (rest / index).is_odd else 1
    return sp.Pow(-1, fixed) * sign * (-expr.base) ** expr.exp


def decomposed(expr: Expr, chosen: Collection[Expr]) -> Waves:
    """The chosen oscillators taken out; all others stay in the amplitudes."""
    if not (expr in chosen or (is_polynomial_node(expr) and expr.has(*chosen))):
        return {sp.S.Zero: (expr, sp.S.Zero)}
    if expr.is_Add:
        return _collected([item for term in expr.args for item in decomposed(term, chosen).items()])
    if is_polynomial_node(expr):
        factors = expr.args if expr.is_Mul else [expr.base] * int(expr.exp)
        return reduce(_multiplied, (decomposed(factor, chosen) for factor in factors))
    x = expr.args[-1]
    if expr.func in (sp.besselj, sp.bessely):
        a, b = InPhase(*expr.args), Quadrature(*expr.args)
        return _collected([(x, (a, -b) if expr.func is sp.besselj else (b, a))])
    return _collected([(x, {sp.cos: (1, 0), sp.sin: (0, 1), sp.sinc: (0, 1 / x)}[expr.func])])


def recombined(waves: Waves) -> Expr:
    return sp.Add(*(a * sp.cos(phase) + b * sp.sin(phase) for phase, (a, b) in waves.items()))


def _multiplied(left: Waves, right: Waves) -> Waves:
    parts = []
    for phase, (a, b) in left.items():
        for other, (c, d) in right.items():
            if phase == 0 or other == 0:
                parts.append((phase + other, (a * c, a * d + b * c)))
            else:
                parts.append((phase + other, ((a * c - b * d) / 2, (a * d + b * c) / 2)))
                parts.append((phase - other, ((a * c + b * d) / 2, (b * c - a * d) / 2)))
    return _collected(parts)


def _collected(parts: list[tuple[Expr, tuple[Expr, Expr]]]) -> Waves:
    waves: Waves = defaultdict(lambda: (sp.S.Zero, sp.S.Zero))
    for phase, (a, b) in parts:
        sign = -1 if phase.could_extract_minus_sign() else 1
        c, d = waves[sign * phase]
        waves[sign * phase] = c + a, d + sign * b if phase != 0 else d
    return {phase: pair for phase, pair in waves.items() if pair != (0, 0)}
