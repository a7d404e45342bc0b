"""Prove that an expression is zero, or has one sign, over a whole domain.

Each symbol is written as a rational function of a new variable that ranges over (0, ∞). Square roots of quadratics go
by Euler's substitution, and every other irrational term becomes one more variable. What is left is a rational function
on the positive orthant, which `signed` tests for zero and for its sign. Both tests are sound and neither is complete,
so a failure to prove refutes nothing. Statements are understood where their terms are defined and real.
"""

from collections.abc import Callable
from functools import reduce
from math import lcm
from operator import mul
from typing import TypeVar

import sympy as sp

from bigtheta.symbolic.algebra.ranges import Ranges, completed, faces
from bigtheta.symbolic.algebra.ratio import Expr, Field, Polynomial, Ratio, Unsupported
from bigtheta.symbolic.algebra.signed import ANY, NEGATIVE, POSITIVE, ZERO, SignedField, Signs

__all__ = ["ANY", "NEGATIVE", "POSITIVE", "ZERO", "Signs", "is_zero", "signs"]

_MAX_SUBSTITUTIONS, _MAX_DENOMINATOR = 4, 12
_Answer = TypeVar("_Answer")


def is_zero(expr: Expr, ranges: Ranges | None = None) -> bool:
    """True if `expr` is proved to vanish over the ranges of its symbols."""
    return all(_on_faces(expr, ranges or {}, lambda field: field.vanishes(field.convert(expr)), False, _Orthant))


def signs(expr: Expr, ranges: Ranges | None = None) -> Signs:
    """A set that is proved to hold every sign that `expr` takes over the ranges of its symbols."""
    found = ANY
    products = any(power.base.is_Mul and not power.exp.is_Rational for power in expr.atoms(sp.Pow))
    for kind in (_Orthant, _WholeBases) if products else (_Orthant,):
        found &= Signs().union(*_on_faces(expr, ranges or {}, lambda f: f.signs(f.convert(expr)), ANY, kind))
    return found


def _on_faces(
    expr: Expr, ranges: Ranges, ask: Callable[["_Orthant"], _Answer], unknown: _Answer, kind: type["_Orthant"]
) -> list[_Answer]:
    answers = []
    for held, free in faces(completed(expr.free_symbols, ranges)):
        images = _onto_orthant(free)
        images |= {symbol: end.xreplace(images) for symbol, end in held.items()}
        answer = unknown
        for _ in range(_MAX_SUBSTITUTIONS + 1):
            try:
                answer = ask(kind(expr, images))
            except _Substitute as change:
                images = {symbol: image.xreplace(change.rule) for symbol, image in images.items()}
                continue
            except Unsupported:
                pass
            break
        answers.append(answer)
        if answer == unknown:
            break
    return answers


def _onto_orthant(ranges: Ranges) -> dict[Expr, Expr]:
    images: dict[Expr, Expr] = {}
    for symbol, span in ranges.items():
        low, high, x = span.start.xreplace(images), span.end.xreplace(images), sp.Dummy(positive=True)
        if low == -sp.oo:
            images[symbol] = sp.Dummy() if high == sp.oo else high - x
        else:
            images[symbol] = low + x if high == sp.oo else (low + high * x) / (1 + x)
    return images


def _exponent_denominator(expr: Expr) -> int:
    """A common denominator of the symbolic exponents, so that x^α is seen to be the square of x^(α/2)."""
    exponents = (power.exp for power in expr.atoms(sp.Pow, sp.exp) if not power.exp.is_Rational)
    terms = (term for exponent in exponents for term in sp.Add.make_args(sp.expand(exponent)) if not term.is_Rational)
    common = lcm(*(term.as_coeff_Mul(rational=True)[0].q for term in terms))
    return common if common <= _MAX_DENOMINATOR else 1


class _Substitute(Exception):
    """Start again after a change of variable that maps (0, ∞) onto itself."""

    def __init__(self, rule: dict[Expr, Expr]) -> None:
        self.rule = rule


class _Orthant(SignedField):
    """The field of one open face, where each symbol is replaced by its image."""

    SPLITS_PRODUCTS = True

    def __init__(self, expr: Expr, images: dict[Expr, Expr]) -> None:
        super().__init__(Field.size_for(expr) + len(images))
        self.denominator = _exponent_denominator(expr)
        self.images = images
        self.variables = set().union(*(image.free_symbols for image in images.values()))

    def leaf(self, expr: Expr) -> Ratio:
        if expr.is_Symbol and expr.is_real is False:
            raise Unsupported(f"{expr} is not real")
        if expr.is_Symbol or expr.is_NumberSymbol:
            return self.convert(self.images[expr]) if expr in self.images else self.generator(expr)
        if expr.is_Pow or isinstance(expr, sp.exp):
            return self._power(*expr.as_base_exp())
        if isinstance(expr, sp.Abs):
            return self._absolute(self.convert(expr.args[0]))
        if isinstance(expr, sp.Max | sp.Min):
            wrong = -1 if isinstance(expr, sp.Max) else 1
            for value in (values := [self.convert(argument) for argument in expr.args]):
                if all(wrong not in self.signs(value - other) for other in values):
                    return value
        elif isinstance(expr, sp.Piecewise):
            for value, condition in expr.args:
                if self._is_true(condition):
                    return self.convert(value)
        elif isinstance(expr, sp.Function) and all(isinstance(argument, sp.Expr) for argument in expr.args):
            return self._function(expr)
        raise Unsupported(f"cannot resolve {expr}")

    def _is_true(self, condition: Expr) -> bool:
        if condition is sp.true:
            return True
        if condition.is_Relational:
            answers = {bool(condition.func(s, 0)) for s in self.signs(self.convert(condition.lhs - condition.rhs))}
            if len(answers) == 1:
                return answers.pop()
        raise Unsupported(f"cannot decide {condition}")

    def _absolute(self, value: Ratio) -> Ratio:
        found = self.signs(value)
        if found >= {-1, 1}:
            raise Unsupported("an absolute value of unknown sign")
        return -value if -1 in found else value

    def _function(self, expr: Expr) -> Ratio:
        if isinstance(expr, sp.gamma) and (number := self.convert(expr.args[0]).rational()) is not None:
            expr = sp.gamma(number)  # on a face, the recurrence below could step onto a pole
            if not isinstance(expr, sp.gamma):
                return self.convert(expr)
        if isinstance(expr, sp.gamma):  # Γ(x + 1) = x Γ(x)
            shift, rest = sp.expand(expr.args[0]).as_coeff_Add()
            if shift.is_Rational and rest and (whole := sp.floor(shift)):
                return self.convert(sp.gamma(rest + shift - whole) * sp.rf(rest + shift - whole, whole))
        if isinstance(expr, sp.binomial) and expr.args[1].is_Integer:
            return self.convert(sp.expand_func(expr))
        arguments = [self.convert(argument) for argument in expr.args]
        found = ANY
        if isinstance(expr, sp.log) and self.signs(arguments[0]) == NEGATIVE:
            raise Unsupported(f"{expr} is not real")
        if isinstance(expr, sp.log) and self.signs(arguments[0]) == POSITIVE:
            found = self.signs(arguments[0] - self.one)
        elif isinstance(expr, sp.gamma) and self.signs(arguments[0]) == POSITIVE:
            found = POSITIVE
        key = (expr.func, *(argument.key() for argument in arguments))
        if len(found) > 1:
            return self.generator(sp.Dummy(), key)
        return self.constant(*found) * self.generator(sp.Dummy(positive=True), key)

    def _power(self, base_expr: Expr, exponent: Expr) -> Ratio:
        base = self.convert(base_expr)
        if not base and self.signs(self.convert(exponent)) == POSITIVE:
            return base
        if (number := base.rational()) is not None and number > 0:
            primes = sp.factorrat(number, limit=1000).items()
            return reduce(mul, (self._split_power(self.constant(p), k * exponent) for p, k in primes), self.one)
        splits = base_expr.is_Mul and (self.SPLITS_PRODUCTS or exponent.is_Rational)
        if splits and all(self.signs(self.convert(factor)) == POSITIVE for factor in base_expr.args):
            return reduce(mul, (self.convert(factor**exponent) for factor in base_expr.args))
        if self.signs(base) != POSITIVE and not (base and exponent.is_integer):
            raise Unsupported(f"{base_expr} is not known to be positive")
        return self._split_power(base, exponent)

    def _split_power(self, base: Ratio, exponent: Expr) -> Ratio:
        """x^(2T − 1) becomes (x^T)²/x, with x^T a new variable that keeps its side of 1."""
        result, constant = self.one, sp.S.Zero
        for term in sp.Add.make_args(sp.expand(exponent)):
            coefficient, rest = term.as_coeff_Mul(rational=True)
            positive = self.signs(base) == POSITIVE
            q = lcm(coefficient.q, self.denominator if positive else 1)
            unit = self.convert(rest / q)
            if (number := unit.rational()) is not None:
                constant += number * coefficient * q
                continue
            if not (positive or term.is_integer):
                raise Unsupported("a fractional power of a number that may be negative")
            power = self.generator(sp.Dummy(positive=positive or None), ("power", base.key(), unit.key()))
            side = {s * t for s in self.signs(base - self.one) for t in self.signs(unit)}
            if positive and len(side) == 1:
                power = (self.one + power) ** side.pop()
            result *= power ** int(coefficient * q)
        return result * self._root(base, int(constant.q)) ** int(constant.p)

    def _root(self, base: Ratio, degree: int) -> Ratio:
        if degree == 1:
            return base
        root = self.one
        if degree == 2:
            root, base = self.square_root(base, self._absolute)
            if base.rational() == 1:
                return root
            self._rationalise(base.num)
        return root * self.radical(base, degree)

    def _rationalise(self, radicand: Polynomial) -> None:
        """Euler: for R = A²x² + Bx + C², t = Ax + √R − C runs over (0, ∞) with x, and x is rational in t."""
        for i, (x, degree) in enumerate(zip(self.atoms, radicand.degrees(), strict=False)):
            if x not in self.variables or not x.is_positive or degree not in (1, 2):
                continue
            slope = radicand.derivative(i)
            parts = [self.polynomial(p.subs({i: 0})) for p in (slope.derivative(i) / 2, slope, radicand)]
            found = [self.signs(part) for part in parts]
            if any(-1 in each for each in found) or POSITIVE not in found[:2]:  # where A = B = 0, t stays at 0
                continue
            roots = [self.square_root(part, self._absolute) if part else (part, self.one) for part in parts[::2]]
            A, B, C = map(self.expression, (roots[0][0], parts[1], roots[1][0]))
            if all(rest.rational() == 1 for _, rest in roots) and sp.Tuple(A, B, C).free_symbols <= self.variables:
                t = sp.Dummy(positive=True)
                raise _Substitute({x: t * (t + 2 * C) / (B + 2 * A * (t + C))})


class _WholeBases(_Orthant):
    """Keeps (xy)^T as one variable. That forgets that it is x^T y^T, but remembers on which side of 1 it lies."""

    SPLITS_PRODUCTS = False
