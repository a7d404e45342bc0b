"""One pass over an expression at one precision: fractions where they stay fractions, and balls otherwise."""

import numbers
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, TypeAlias

import flint
import mpmath
import numpy as np
import sympy as sp

from bigtheta.checks.domain import Point
from bigtheta.checks.evaluation.accumulations import accumulated, tabulated
from bigtheta.checks.evaluation.functions import CONSTANTS, EXACT, FUNCTIONS, applied, exactly, power
from bigtheta.checks.evaluation.representations import REPRESENTED, represented
from bigtheta.checks.evaluation.special import LargeOrder
from bigtheta.checks.evaluation.stable import ACCUMULATIONS, stable
from bigtheta.checks.quantities import Binding, Quantity
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.inputs import real
from bigtheta.numeric.summation.rays import TINY, Function, exponent
from bigtheta.numeric.summation.work import Unreachable, spend
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

Ball: TypeAlias = Any
"""A `flint.arb`."""

_EXACT_BITS = 20_000


class Evaluation:
    """Quantities are asked for `digits`, and sums and integrals for `bits`. `indices` are those of outer sums."""

    def __init__(self, digits: int, point: Point, bits: int = 64, indices: Mapping[Expr, Any] | None = None) -> None:
        self.digits, self.point, self.bits, self.indices = digits, point, bits, indices or {}
        self.known: dict[Expr, Any] = dict(self.indices)
        self.totals: dict[Expr, Any] = {}
        self.finer: dict[int, Evaluation] = {}

    def precise(self, expr: Expr, finish: Callable[[Any], Any]) -> Any:
        with balls.precision(4 * self.digits + 400):  # 400 bits for a power with an exponent of 1e100
            return finish(self.value(expr))

    def value(self, expr: Expr) -> Any:
        if (value := self.known.get(expr)) is None:
            spend(8)
            value = self.known[expr] = self._compute(expr)
        return value

    def ball(self, expr: Expr) -> Ball:
        return as_ball(self.value(expr))

    def constant(self, expr: Expr, bits: int) -> Any:
        """A part of a summand that is free of its index, at the precision that the summand has come to need."""
        if bits not in self.finer:
            self.finer[bits] = Evaluation(self.digits, self.point, self.bits, self.indices)
            self.finer[bits].totals = self.totals
        with flint.ctx.workprec(bits):
            return _number(self.finer[bits].value(expr))

    def inner(self, expr: Expr, index: Expr) -> Function:
        """A part of a summand as a function of its index, by a whole pass for each value."""

        def function(x: Ball) -> Any:
            spend(100)
            if not x.is_exact():
                return flint.arb.nan()
            whole = x.is_integer() and abs(x) < 2**_EXACT_BITS
            indices = {**self.indices, index: Fraction(int(x.unique_fmpz())) if whole else x}
            return Evaluation(self.digits, self.point, self.bits + 12, indices).precise(expr, _number)

        return (isinstance(expr, ACCUMULATIONS) and tabulated(expr, index, self)) or function

    def scale(self, expr: Expr, index: Expr) -> int:
        """A bound on |log₂| of the parts of a summand that are free of its index."""
        sizes = [abs(self.constant(node, 640)) for node in _fixed(expr, index)]
        if any(size.contains(0) and 0 < size.rad() < TINY for size in sizes):
            raise Unreachable("a constant in it underflows")
        return max((abs(exponent(size)) for size in sizes if size.is_finite()), default=0)

    def _compute(self, expr: Expr) -> Any:
        if expr.is_Rational:
            return Fraction(int(expr.p), int(expr.q))
        if expr in CONSTANTS:
            return CONSTANTS[expr]()
        if isinstance(expr, sp.Tuple):
            return tuple(as_argument(self.value(item)) for item in expr)
        if isinstance(expr, Quantity):
            return self._quantity(expr)
        if expr in self.point:
            return self.value(self.point[expr])
        if expr.is_Symbol:
            raise Unsupported(f"{expr} has no value: list the values to test in `where`")
        if expr.is_Mul and (whole := self._whole_logarithm(expr)) is not None:
            return whole
        if expr.is_Add or expr.is_Mul:
            operands = [self.value(argument) for argument in expr.args]
            if not all(isinstance(operand, Fraction) for operand in operands):
                operands = [*map(_number, operands)]
            return reduce(add if expr.is_Add else mul, operands)
        if expr.is_Pow:
            return _power(self.value(expr.base), self.value(expr.exp))
        if expr.func in FUNCTIONS:
            return self._function(expr)
        if isinstance(expr, ACCUMULATIONS):
            if expr not in self.totals:
                self.totals[expr] = accumulated(expr, self)
            return self.totals[expr]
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

    def _whole_logarithm(self, expr: Expr) -> Fraction | None:
        """log(8)/log(2) as 3, since a ball around a whole number has no floor."""
        if (arguments := _logarithm_and_base(expr)) is None:
            return None
        value, base = map(self.value, arguments)
        if not isinstance(value, Fraction) or value.denominator != 1 or value < 1:
            return None
        power, exact = sp.integer_log(value.numerator, base.numerator)
        return Fraction(power) if exact else None

    def _function(self, expr: Expr) -> Any:
        if isinstance(expr, sp.log) and isinstance(product := expr.args[0], sp.Product):
            with suppress(Unsupported):  # as where a factor is negative
                return self.value(sp.Sum(sp.log(product.function, evaluate=False), *product.limits))
        operands = [self.value(argument) for argument in expr.args]
        if expr.func in EXACT and all(isinstance(operand, Fraction) for operand in operands):
            return exactly(expr.func, *operands)
        try:
            return applied(expr, *map(_number, operands))
        except LargeOrder:
            if expr.func not in REPRESENTED or len(operands) != 2 or not all(as_ball(x) > 0 for x in operands):
                raise
        beyond = not self.ball(expr.args[1] - expr.args[0]) <= 0
        return self.value(stable(represented(expr, beyond=beyond)))

    def _quantity(self, expr: Expr) -> Any:
        binding = expr.binding
        if binding.numeric is None:
            raise Unsupported(f"{expr} is {'random' if binding.random else 'not defined at these arguments'}")
        arguments, digits = [self.value(argument) for argument in expr.args], min(self.digits, binding.max_digits)
        if not any(isinstance(argument, flint.arb) for argument in arguments):
            return _result(binding, _call(binding, tuple(map(as_argument, arguments)), digits), digits)
        # An argument is itself uncertain: see how far that moves the result.
        ends = [tuple(as_argument(x, end) for x in arguments) for end in (flint.arb.lower, flint.arb.upper)]
        low, high = (as_ball(_result(binding, _call(binding, end, digits), digits)) for end in ends)
        return low.union(high)


@lru_cache(maxsize=4096)
def _logarithm_and_base(product: Expr) -> tuple[Expr, Expr] | None:
    match product.args:
        case (sp.Pow(args=(sp.log(args=(base,)), -1)), sp.log(args=(value,))) if base.is_Integer:
            return value, base
    return None


@lru_cache(maxsize=100_000)
def _call(binding: Binding, arguments: tuple[Any, ...], digits: int) -> Any:
    assert binding.numeric is not None
    with mpmath.workdps(digits + 10):  # for users' functions that compute at the global precision
        return binding.numeric(*arguments, digits=digits)


def _result(binding: Binding, value: Any, digits: int) -> Any:
    if binding.certified and isinstance(value, tuple):
        return as_ball(Fraction(value[0])).union(as_ball(Fraction(value[1])))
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
        if isinstance(base, Fraction) and base in (2, Fraction(1, 2)):
            return flint.arb((1, k if base == 2 else -k))
        if isinstance(base, Fraction) and base in (1, -1):
            return base ** (k % 2)
    return power(_number(base), _number(exponent))


def _number(value: Any) -> Any:
    """A real or complex ball."""
    return value if isinstance(value, flint.acb) else as_ball(value)


def as_ball(value: Any) -> Ball:
    if isinstance(value, Fraction):
        return balls.ball(value)
    if isinstance(value, flint.acb) and value.imag.is_zero():
        return value.real
    if not isinstance(value, flint.arb):
        raise Unsupported(f"{value!r} is not a real number")
    return value


def as_argument(value: Any, end: Callable[[Ball], Ball] = flint.arb.mid) -> Any:
    if isinstance(value, flint.arb):
        value = balls.midpoint(end(value))
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


@lru_cache(maxsize=1024)
def _fixed(expr: Expr, index: Expr) -> frozenset[Expr]:
    """The nodes that are free of the index, outside inner sums."""
    if isinstance(expr, ACCUMULATIONS):
        return frozenset(expr.free_symbols - {index})
    below = frozenset[Expr]().union(*(_fixed(argument, index) for argument in expr.args))
    return below if index in expr.free_symbols else below | {expr}
