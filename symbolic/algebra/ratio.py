"""Rational functions in lowest terms, and the way to them from sympy and back.

The arithmetic is FLINT's: its multivariate gcd is what lets a whole appendix be decided in seconds.
"""

from collections.abc import Callable, Hashable
from functools import cmp_to_key, reduce
from operator import add, mul
from typing import Any, TypeAlias

import flint
import sympy as sp

Expr: TypeAlias = Any
"""A sympy expression; sympy has no type hints."""
Polynomial: TypeAlias = Any
"""A `flint.fmpq_mpoly`."""

_CANONICAL = cmp_to_key(sp.Basic.compare)


class Unsupported(Exception):
    """An expression lies beyond an exact method. It says nothing about whether a statement is true."""


class Ratio:
    """A quotient of coprime polynomials with a monic denominator."""

    __slots__ = ("den", "num")

    def __init__(self, num: Polynomial, den: Polynomial) -> None:
        if not den.is_one():
            if den.is_zero():
                raise Unsupported("a denominator is identically zero")
            common = num.gcd(den) * den.leading_coefficient()
            num, den = num / common, den / common
        self.num, self.den = num, den

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.den == other.den:
            return Ratio(self.num + other.num, self.den)
        return Ratio(self.num * other.den + other.num * self.den, self.den * other.den)

    def __neg__(self) -> "Ratio":
        return Ratio(-self.num, self.den)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.num * other.num, self.den * other.den)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.num * other.den, self.den * other.num)

    def __pow__(self, k: int) -> "Ratio":
        return Ratio(self.num**k, self.den**k) if k >= 0 else Ratio(self.den**-k, self.num**-k)

    def __bool__(self) -> bool:
        return not self.num.is_zero()

    def key(self) -> tuple[str, str]:
        """Equal exactly for equal functions."""
        return str(self.num), str(self.den)

    def rational(self) -> Expr | None:
        """The value of a constant."""
        if not (self.num.is_constant() and self.den.is_one()):
            return None
        return _rational(self.num.leading_coefficient()) if self else sp.S.Zero


class Field:
    """Rational functions of the symbols of an expression and of whatever else in it is not rational."""

    def __init__(self, size: int) -> None:
        self.ring = flint.fmpq_mpoly_ctx.get(("x", size))
        self.atoms: list[Expr] = []
        self._generators: dict[Hashable, Ratio] = {}
        self._converted: dict[Expr, Ratio] = {}
        self._unit = self.ring.constant(1)
        self.one = self.constant(1)

    @staticmethod
    def size_for(expr: Expr) -> int:
        """Generators enough for the symbols, functions and irrational powers of `expr`."""
        irrational = [power for power in expr.atoms(sp.Pow) if not power.exp.is_Integer]
        return len(expr.atoms(sp.Symbol, sp.NumberSymbol)) + 3 * len(expr.atoms(sp.Function)) + 4 * len(irrational) + 1

    def constant(self, p: int, q: int = 1) -> Ratio:
        return Ratio(self.ring.constant(flint.fmpq(p, q)), self._unit)

    def polynomial(self, polynomial: Polynomial) -> Ratio:
        return Ratio(polynomial, self._unit)

    def generator(self, atom: Expr, key: Hashable = None) -> Ratio:
        """The variable that stands for `atom`, and for every atom with the same key."""
        key = atom if key is None else key
        if key not in self._generators:
            if len(self.atoms) == self.ring.nvars():
                raise Unsupported("too many irrational terms")
            self._generators[key] = self.polynomial(self.ring.gen(len(self.atoms)))
            self.atoms.append(atom)
        return self._generators[key]

    def convert(self, expr: Expr) -> Ratio:
        if expr not in self._converted:
            if expr.is_Rational:
                value = self.constant(int(expr.p), int(expr.q))
            elif expr.is_Matrix or (expr.is_Symbol and not expr.is_commutative):
                raise Unsupported(f"{expr} need not commute")
            elif expr.is_Add or expr.is_Mul:
                value = reduce(add if expr.is_Add else mul, map(self.convert, expr.args))
            elif expr.is_Pow and expr.exp.is_Integer:
                value = self.convert(expr.base) ** int(expr.exp)
            elif expr.is_Number or expr is sp.zoo or expr is sp.I:
                raise Unsupported(f"{expr} is not an exact real number")
            else:
                value = self.leaf(expr)
            self._converted[expr] = value
        return self._converted[expr]

    def leaf(self, expr: Expr) -> Ratio:
        """What a symbol, function or irrational power becomes."""
        return self.generator(expr)

    def expression(self, ratio: Ratio) -> Expr:
        """Back to sympy: the numerator expanded, the denominator factored."""
        if ratio.den.is_one():
            return self._expanded(ratio.num)
        constant, factors = ratio.den.factor()
        powers = []
        for factor, k in factors:
            sign = 1 if factor.coeffs()[-1] > 0 else -1  # 1 − α reads better than α − 1
            constant *= sign ** int(k)
            powers.append(self._expanded(sign * factor) ** -int(k))
        return sp.Mul(self._expanded(ratio.num / constant), *powers)

    def square_root(self, ratio: Ratio, absolute: Callable[[Ratio], Ratio]) -> tuple[Ratio, Ratio]:
        """(r, f) with √ratio = r √f and f a square-free polynomial; `absolute` takes absolute values."""
        constant, factors = (ratio.num * ratio.den).factor()
        scale, radical = sp.sqrt(abs(_rational(constant))).as_coeff_Mul()
        root = self.convert(scale) / absolute(self.polynomial(ratio.den))
        rest = self.convert(radical**2 if constant > 0 else -(radical**2))
        for factor, k in factors:
            if k > 1:
                root *= absolute(self.polynomial(factor ** (k // 2)))
            rest *= self.polynomial(factor ** (k % 2))
        return root, rest

    def _expanded(self, polynomial: Polynomial) -> Expr:
        # Distinct monomials in symbols need only sorting. Evaluating them would cost more than a whole series does.
        plain = all(atom.is_Symbol for atom in self.atoms)
        terms = []
        for powers, c in polynomial.terms():
            factors = sp.Mul(*(atom ** int(k) for atom, k in zip(self.atoms, powers, strict=False) if k))
            evaluate = not plain or c == 1 or factors == 1
            terms.append(sp.Mul(_rational(c), *sp.Mul.make_args(factors), evaluate=evaluate))
        terms.sort(key=lambda term: (not term.is_Number, _CANONICAL(term)))
        return sp.Add(*terms, evaluate=not plain)


def lowest_terms(expr: Expr) -> Expr:
    """Like `sympy.cancel`, with the denominator factored."""
    field = Field(Field.size_for(expr))
    return field.expression(field.convert(expr))


def _rational(value: Any) -> Expr:
    return sp.Rational(int(value.p), int(value.q))
