"""The value of an unfolded expression: a fraction where it is one, a ball otherwise, an array where it is random.

Balls carry the error of each numeric quantity through the formula around it, so cancellation shows as width.
"""

import numbers
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, TypeAlias

import flint
import mpmath
import numpy as np
import sympy as sp
from numpy.typing import NDArray

from bigtheta.checks.domain import Point
from bigtheta.checks.quantity import Binding, Quantity, is_random
from bigtheta.checks.results import Evidence
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.inputs import real
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

Ball: TypeAlias = Any
"""A `flint.arb`."""

_DIGITS = (12, 30, 80, 250, 700)
_LEAST_BITS, _EXACT_BITS = 32, 20_000
_FUNCTIONS = {f: f.__name__ for f in (sp.exp, sp.log, sp.gamma, sp.zeta, sp.sin, sp.cos, sp.tan, sp.atan, sp.erf)}
_FUNCTIONS |= {sp.Abs: "__abs__", sp.factorial: "fac", sp.loggamma: "lgamma", sp.ceiling: "ceil", sp.floor: "floor"}
_CONSTANTS = {sp.pi: "pi", sp.E: "const_e", sp.EulerGamma: "const_euler"}


def refinements(expr: Expr, point: Point | None = None) -> Iterator[Ball]:
    """Ever tighter balls around the value of `expr` at `point`."""
    radius = flint.arb("inf")
    for digits in _DIGITS:
        value = _Evaluation(digits, point or {}).precise(expr, _ball)
        yield value
        exhausted = expr.has(Quantity) and value.is_finite() and 2 * value.rad() > radius
        if value.is_exact() or exhausted:
            return
        radius = value.rad()


def accurate(expr: Expr, point: Point | None = None, *, bits: int = _LEAST_BITS) -> Ball:
    """A ball with that relative accuracy if it can be had, and with nine digits at least; exactly zero counts."""
    for value in refinements(expr, point):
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
        isinstance(f, Quantity | sp.Piecewise) or (f.func in _FUNCTIONS and len(f.args) == 1)
        for f in expr.atoms(sp.Function)
    )
    return Evidence.CERTIFIED if named and plain and not expr.has(sp.Sum, sp.Integral) else Evidence.NUMERIC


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
                arguments = [_Evaluation(30, {}).precise(argument, _argument) for argument in node.args]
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


class _Evaluation:
    def __init__(self, digits: int, point: Point) -> None:
        self.digits, self.point = digits, point
        self.known: dict[Expr, Any] = {}

    def precise(self, expr: Expr, finish: Callable[[Any], Any]) -> Any:
        with balls.precision(4 * self.digits + 400):  # 400 bits for a power with an exponent of 1e100
            return finish(self.value(expr))

    def value(self, expr: Expr) -> Any:
        if expr not in self.known:
            self.known[expr] = self._compute(expr)
        return self.known[expr]

    def _compute(self, expr: Expr) -> Any:
        if expr.is_Rational:
            return Fraction(int(expr.p), int(expr.q))
        if expr in _CONSTANTS:
            return getattr(flint.arb, _CONSTANTS[expr])()
        if isinstance(expr, sp.Tuple):
            return tuple(_argument(self.value(item)) for item in expr)
        if isinstance(expr, Quantity):
            return self._quantity(expr)
        if expr in self.point:
            return self.value(self.point[expr])
        if expr.is_Symbol:
            raise Unsupported(f"{expr} has no value: list the values to test in `where`")
        if expr.is_Add or expr.is_Mul:
            operands = [self.value(argument) for argument in expr.args]
            if not all(isinstance(operand, Fraction) for operand in operands):
                operands = [*map(_ball, operands)]
            return reduce(add if expr.is_Add else mul, operands)
        if expr.is_Pow:
            return _power(self.value(expr.base), self.value(expr.exp))
        if expr.func in _FUNCTIONS and len(expr.args) == 1:
            return getattr(_ball(self.value(expr.args[0])), _FUNCTIONS[expr.func])()
        if isinstance(expr, sp.Max | sp.Min):
            return reduce(getattr(flint.arb, expr.func.__name__.lower()), (_ball(self.value(x)) for x in expr.args))
        if isinstance(expr, sp.Piecewise):
            return self.value(next(value for value, holds in expr.args if holds.xreplace(self.point)))
        if isinstance(expr, sp.Function) and not expr.has(Quantity, sp.Sum, sp.Integral):
            with sp.evaluate(False):  # or sympy would work out a binomial of 1e100 exactly
                constant = expr.xreplace(self.point)
            # evalf rounds such a function's arguments without a word, so ask twice and keep the difference.
            low, high = (constant.evalf(self.digits + spare, strict=True) for spare in (120, 150))
            if low.is_Float and high.is_Float:
                return _estimate(low, self.digits + 20).union(_estimate(high, self.digits + 20))
        raise Unsupported(f"cannot evaluate {expr}")

    def _quantity(self, expr: Expr) -> Any:
        binding = expr.binding
        if binding.numeric is None:
            raise Unsupported(f"{expr} is {'random' if binding.random else 'not defined at these arguments'}")
        arguments, digits = [self.value(argument) for argument in expr.args], min(self.digits, binding.max_digits)
        if not any(isinstance(argument, flint.arb) for argument in arguments):
            return _result(binding, _call(binding, tuple(map(_argument, arguments)), digits), digits)
        # An argument is itself uncertain: see how far that moves the result.
        ends = [tuple(_argument(x, end) for x in arguments) for end in (flint.arb.lower, flint.arb.upper)]
        low, high = (_ball(_result(binding, _call(binding, end, digits), digits)) for end in ends)
        return low.union(high)


@lru_cache(maxsize=100_000)
def _call(binding: Binding, arguments: tuple[Any, ...], digits: int) -> Any:
    assert binding.numeric is not None
    with mpmath.workdps(digits + 10):  # for users' functions that compute at the global precision
        return binding.numeric(*arguments, digits=digits)


def _result(binding: Binding, value: Any, digits: int) -> Any:
    if binding.certified and isinstance(value, tuple):
        return _ball(Fraction(value[0])).union(_ball(Fraction(value[1])))
    if isinstance(value, numbers.Rational):
        return real("value", value)
    if isinstance(value, float | np.floating):
        return _estimate(mpmath.mpf(float(value)), min(digits, 13))
    return _estimate(value, digits) if hasattr(value, "_mpf_") else value


def _estimate(value: Any, digits: int) -> Ball:
    sign, mantissa, exponent, _ = value._mpf_
    if not mantissa and exponent:
        raise Unsupported(f"a quantity came to {value}")
    return flint.arb(((-1) ** sign * int(mantissa), int(exponent))) * flint.arb(1, flint.arb(10) ** (1 - digits))


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and base > 0 and 1 < exponent.denominator <= 1000:
        roots = [sp.integer_nthroot(k, exponent.denominator) for k in (base.numerator, base.denominator)]
        if all(exact for _, exact in roots):  # a ball around a whole number has no floor
            base, exponent = Fraction(*(int(root) for root, _ in roots)), Fraction(exponent.numerator)
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        k = exponent.numerator
        if isinstance(base, Fraction) and abs(k) * (base.numerator * base.denominator).bit_length() <= _EXACT_BITS:
            return base**k if base or k >= 0 else flint.arb.nan()
        if k > 0 and _ball(base).contains(0):  # FLINT gives nan for a power of a ball around zero
            return flint.arb(0, _ball(base).abs_upper() ** k) if not _ball(base).is_zero() else Fraction(0)
    return _ball(base) ** _ball(exponent)


def _ball(value: Any) -> Ball:
    if isinstance(value, Fraction):
        return balls.ball(value)
    if not isinstance(value, flint.arb):
        raise Unsupported(f"{value!r} is not a real number")
    return value


def _argument(value: Any, end: Callable[[Ball], Ball] = flint.arb.mid) -> Any:
    if isinstance(value, flint.arb):
        value = balls.midpoint(end(value))
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value
