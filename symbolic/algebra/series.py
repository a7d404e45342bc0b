"""Laurent and half-power expansions of algebraic expressions, with symbolic coefficients and exponents.

The functions covered are convergent series near the point, so a truncation's remainder is of the order of the first
term left out. A leading coefficient is only divided by once it is proved not to vanish over the parameters' ranges.
"""

from dataclasses import dataclass
from functools import reduce

import sympy as sp

from bigtheta.symbolic.algebra.prover import POSITIVE, signs
from bigtheta.symbolic.algebra.ranges import Ranges
from bigtheta.symbolic.algebra.ratio import Expr, Field, Ratio, Unsupported


@dataclass(frozen=True)
class Expansion:
    """Σ coefficient · variable^power + O(variable^remainder), the largest term first."""

    variable: Expr
    terms: tuple[tuple[Expr, Expr], ...]
    """Pairs (power, coefficient), without those whose coefficient is zero."""
    remainder: Expr

    def as_expr(self) -> Expr:
        """The terms, without the remainder."""
        return sp.Add(*(coefficient * self.variable**power for power, coefficient in self.terms))


def expand(expr: Expr, x: Expr, *, at: Expr, order: int, ranges: Ranges | None = None) -> Expansion:
    """Expand `expr` as x → ∞ (`at=oo`) through x^−order, or as x → 0 from above (`at=0`) through x^order."""
    direction, step, length = (-1 if at == sp.oo else 1), 1, max(order, 0) + 3
    for _ in range(6):
        expander = _Expander(expr, x, direction * step, length, ranges or {})
        try:
            series = expander.series(expr)
        except _HalfPowers:
            step, length = 2 * step, 2 * length
            continue
        except _TooShort:
            length *= 2
            continue
        if series.end > order * step:
            terms = tuple(
                (sp.Rational(direction * k, step), expander.field.expression(c))
                for k, c in enumerate(series.coefficients, series.start)
                if c and k <= order * step
            )
            return Expansion(x, terms, sp.Rational(direction * (order * step + 1), step))
        length += order * step + 1 - series.end
    raise Unsupported(f"the expansion of {expr} in {x} does not settle")


class _HalfPowers(Exception):
    """A square root needs powers of √x."""


class _TooShort(Exception):
    """Every known term of a base has cancelled."""


@dataclass(frozen=True)
class _Series:
    """Σ coefficients[k] t^(start+k) + O(t^end), with a first coefficient that is not zero."""

    start: int
    coefficients: list[Ratio]

    @property
    def end(self) -> int:
        return self.start + len(self.coefficients)


class _Expander:
    """Arithmetic on truncated series in t, where x = t^power."""

    def __init__(self, expr: Expr, x: Expr, power: int, length: int, ranges: Ranges) -> None:
        self.x, self.power, self.length, self.ranges = x, power, length, ranges
        self.field = Field(Field.size_for(expr))
        self.zero = self.field.constant(0)
        self.known: dict[Expr, _Series] = {}

    def series(self, expr: Expr) -> _Series:
        if expr not in self.known:
            if expr == self.x or not expr.has(self.x):
                start, first = (self.power, self.field.one) if expr == self.x else (0, self.field.convert(expr))
                result = self.stripped(start, [first] + [self.zero] * (self.length - 1))
            elif expr.is_Add or expr.is_Mul:
                result = reduce(self.add if expr.is_Add else self.multiply, map(self.series, expr.args))
            elif expr.is_Pow and not expr.exp.has(self.x):
                result = self.raised(self.series(expr.base), expr.exp)
            else:
                raise Unsupported(f"{expr} is not algebraic in {self.x}")
            self.known[expr] = result
        return self.known[expr]

    @staticmethod
    def stripped(start: int, coefficients: list[Ratio]) -> _Series:
        zeros = next((k for k, c in enumerate(coefficients) if c), len(coefficients))
        return _Series(start + zeros, coefficients[zeros:])

    def add(self, f: _Series, g: _Series) -> _Series:
        f, g = (f, g) if f.start <= g.start else (g, f)
        total = f.coefficients[: min(f.end, g.end) - f.start]
        for k, c in zip(range(g.start - f.start, len(total)), g.coefficients, strict=False):
            if c:
                total[k] += c
        return self.stripped(f.start, total)

    def multiply(self, f: _Series, g: _Series) -> _Series:
        product = [self.zero] * min(len(f.coefficients), len(g.coefficients))
        nonzero = [(j, d) for j, d in enumerate(g.coefficients) if d]
        for i, c in enumerate(f.coefficients):
            for j, d in nonzero if c else ():
                if i + j < len(product):
                    product[i + j] += c * d
        return _Series(f.start + g.start, product)

    def raised(self, f: _Series, exponent: Expr) -> _Series:
        """g = f^p from f g′ = p f′ g, which gives each coefficient from those before it."""
        if exponent.is_Integer and exponent > 0:
            return reduce(self.multiply, [f] * int(exponent))
        if not f.coefficients:
            raise _TooShort
        start = f.start * exponent
        if not start.is_Integer:
            raise _HalfPowers if start.is_Rational else Unsupported(f"a power {start} of {self.x}")
        lead, p = f.coefficients[0], self.field.convert(exponent + 1)
        nonzero = [(j, c / lead) for j, c in enumerate(f.coefficients) if j and c]
        g = [self.raised_coefficient(lead, exponent)]
        for k in range(1, len(f.coefficients)):
            terms = ((p * self.field.constant(j, k) - self.field.one) * c * g[k - j] for j, c in nonzero if j <= k)
            g.append(sum(terms, self.zero))
        return _Series(int(start), g)

    def raised_coefficient(self, lead: Ratio, exponent: Expr) -> Ratio:
        if lead.rational() == 1:
            return lead
        if exponent.is_Integer:
            self.absolute(lead)
            return lead ** int(exponent)
        value = self.field.expression(lead)
        if signs(value, self.ranges) != POSITIVE:
            raise Unsupported(f"the expansion depends on whether {value} is positive")
        if (2 * exponent).is_Integer:
            root, rest = self.field.square_root(lead, self.absolute)
            if rest.rational() == 1:
                return root ** int(2 * exponent)
        return self.field.convert(value**exponent)

    def absolute(self, ratio: Ratio) -> Ratio:
        value = self.field.expression(ratio)
        found = signs(value, self.ranges)
        if len(found) > 1:
            raise Unsupported(f"the expansion depends on the sign of {value}")
        return ratio if found == POSITIVE else -ratio
