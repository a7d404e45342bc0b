"""The value of an unfolded expression: a fraction where it is one, a ball otherwise, an array where it is random.

Balls carry the error of each numeric quantity, sum and integral through the formula around it, so cancellation shows
as width.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import flint
import numpy as np
import sympy as sp
from numpy.typing import NDArray

from bigtheta.checks.domain import Point
from bigtheta.checks.evaluation.functions import ELEMENTARY
from bigtheta.checks.evaluation.stable import ACCUMULATIONS, stable
from bigtheta.checks.evaluation.values import Ball, Evaluation, as_argument, as_ball
from bigtheta.checks.quantities import Quantity, is_random
from bigtheta.checks.results import Evidence
from bigtheta.numeric.summation.work import Exhausted, budget, remaining
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

__all__ = ["Ball", "OverBudget", "accurate", "budget", "refinements", "refutation_strength", "sample", "strength"]

_DIGITS = (12, 30, 80, 250, 700)
_LEAST_BITS, _MOST_BITS, _MOST_WORK = 32, 1100, 2e7
_RIGOROUS = {*ELEMENTARY, sp.gamma, sp.zeta, sp.erf, sp.factorial, sp.loggamma}


class OverBudget(Unsupported):
    """The work that `budget` allows is spent."""


def refinements(expr: Expr, point: Point | None = None, *, bits: int = _LEAST_BITS) -> Iterator[Ball]:
    """Ever tighter balls around the value of `expr` at `point`."""
    point, radius = point or {}, flint.arb("inf")
    height = _height(point)
    if height and not expr.has(Quantity):
        expr = stable(expr)
    if _accumulates(expr):
        yield from _accumulated(expr, point, bits, height)
        return
    for digits in _DIGITS:
        value = _once(expr, Evaluation(digits, point, bits + min(digits, 100)))
        yield value
        exhausted = expr.has(Quantity) and value.is_finite() and 2 * value.rad() > radius
        if value.is_exact() or exhausted:
            return
        radius = value.rad()


@lru_cache(maxsize=4096)
def _accumulates(expr: Expr) -> bool:
    return bool(expr.has(*ACCUMULATIONS))


def _accumulated(expr: Expr, point: Point, wanted: int, height: int) -> Iterator[Ball]:
    """Sums and integrals are dear, so they are asked for few more bits than the last try showed to be missing."""
    # At 2^K, only what cancels by a power of K can be recovered.
    bits, accuracy, most = wanted + 6, 0, wanted + 2 * height + 30 if height else _MOST_BITS
    while True:
        allowed = remaining()
        value = _once(expr, Evaluation(12 + bits // 3, point, bits))
        yield value
        before, accuracy = accuracy, value.rel_accuracy_bits()
        if value.is_exact() or bits >= most or 0 < accuracy <= before + 1 > 1:
            return
        more = min(most, bits + wanted + 8 - accuracy if 0 < accuracy < wanted else most if height else 2 * bits + 20)
        if accuracy < _LEAST_BITS and (allowed - remaining()) * (more / bits) ** 1.5 > remaining():
            raise OverBudget(f"{expr} cancels too much to be evaluated in the time allowed")
        bits = more


def _height(point: Point) -> int:
    """The bits of K at a point such as 2^K or exp(K), and 0 at a rational one."""
    powers = [power for value in point.values() if value.args for power in value.atoms(sp.Pow, sp.exp)]
    return max((int(power.exp).bit_length() for power in powers if power.exp.is_Integer), default=0)


def _once(expr: Expr, evaluation: Evaluation) -> Ball:
    try:
        with budget(_MOST_WORK):
            return evaluation.precise(expr, as_ball)
    except Exhausted:
        raise OverBudget(f"{expr} takes too long to evaluate") from None


def accurate(expr: Expr, point: Point | None = None, *, bits: int = _LEAST_BITS) -> Ball:
    """A ball with that relative accuracy if it can be had, and with nine digits at least; exactly zero counts."""
    for value in refinements(expr, point, bits=bits):
        if value.is_zero() or (value.is_finite() and value.rel_accuracy_bits() >= bits):
            return value
    if value.is_finite() and value.rel_accuracy_bits() >= _LEAST_BITS:
        return value
    raise Unsupported(f"{expr} could not be told from 0 or evaluated: it came to {value.str(5)}")


def strength(expr: Expr) -> Evidence:
    """What a ball around `expr` is worth: `certified`, unless it relies on an estimated error."""
    if any(leaf.binding.simulated for leaf in expr.atoms(Quantity)):
        return Evidence.STATISTICAL
    named = all(leaf.binding.certified for leaf in expr.atoms(Quantity))
    plain = all(
        isinstance(f, Quantity | sp.Piecewise) or (f.func in _RIGOROUS and len(f.args) == 1)
        for f in expr.atoms(sp.Function)
    )
    return Evidence.CERTIFIED if named and plain and not _accumulates(expr) else Evidence.NUMERIC


def refutation_strength(expr: Expr) -> Evidence:
    """What a counterexample that rests on `expr` is worth: one rigorous point refutes a whole statement."""
    evidence = strength(expr)
    return Evidence.EXACT if evidence == Evidence.CERTIFIED else evidence


def sample(expr: Expr, *, draws: int, seed: int) -> NDArray[np.float64]:
    """One value of a random expression for each draw."""
    leaves: dict[Expr, Any] = {}

    def value(node: Expr) -> Any:
        if not is_random(node):
            return float(accurate(node))
        if isinstance(node, Quantity) and node.binding.random:
            if node not in leaves:
                arguments = [Evaluation(30, {}).precise(argument, as_argument) for argument in node.args]
                leaves[node] = np.asarray(node.binding.random(*arguments, draws=draws, seed=seed), dtype=float)
            return leaves[node]
        operands = [value(argument) for argument in node.args]
        if node.is_Add or node.is_Mul:
            return reduce(add if node.is_Add else mul, operands)
        dummies = sp.symbols(f"x:{len(operands)}")
        return sp.lambdify(dummies, node.func(*dummies), "numpy")(*operands)

    values = np.asarray(value(expr))
    if values.shape != (draws,) or not np.isfinite(values).all():
        raise Unsupported(f"{expr} must give one finite value for each draw")
    return values
