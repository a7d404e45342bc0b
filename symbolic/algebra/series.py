"""Expansions in whole and fractional powers, with symbolic coefficients and exponents.

They cover algebraic expressions, and exponentials and logarithms that stay finite. These are convergent series near the
point, so a truncation's remainder is of the order of the first term left out. A leading coefficient is only divided by
once it is proved not to vanish over the parameters' ranges.
"""

from dataclasses import dataclass
from functools import reduce

import sympy as sp

from bigtheta.symbolic import typeset
from bigtheta.symbolic.algebra.prover import NEGATIVE, POSITIVE, is_zero, signs
from bigtheta.symbolic.algebra.ranges import Ranges, completed
from bigtheta.symbolic.algebra.ratio import Expr, Field, Ratio, Unsupported

_MAX_PRODUCT = 64
"""Whole powers up to this one are multiplied out, which needs no sign."""
_MAX_ROOT = 12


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

    def latex(self) -> str:
        x = self.variable
        terms = (sp.Mul(sp.factor_terms(coefficient), x**power, evaluate=False) for power, coefficient in self.terms)
        return typeset.series(terms, x**self.remainder, x)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"


def expand(expr: Expr, x: Expr, *, at: Expr, order: int, ranges: Ranges | None = None) -> Expansion:
    """Expand `expr` as x → ∞ (`at=oo`) through x^−order, or as x → 0 from above (`at=0`) through x^order."""
    if at not in (sp.oo, 0):
        raise ValueError(f"at = {at}: must be 0 or oo")
    if x in completed(expr.free_symbols - {x}, ranges or {}):
        raise Unsupported(f"the range of a parameter moves with {x}")
    direction, step, length = (-1 if at == sp.oo else 1), 1, max(order, 0) + 3
    for _ in range(6):
        expander = _Expander(expr, x, direction * step, length, ranges or {})
        try:
            series = expander.series(expr)
        except _FinerPowers as finer:
            step, length = finer.degree * step, finer.degree * length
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


class _FinerPowers(Exception):
    """A root needs powers of x^(1/degree)."""

    def __init__(self, degree: int) -> None:
        self.degree = degree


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
            elif expr.is_Pow or isinstance(expr, sp.exp):
                base, exponent = expr.as_base_exp()
                result = self.exponential(self.multiply(self.series(exponent), self.series(sp.log(base))))
            elif isinstance(expr, sp.log):
                result = self.logarithm(self.series(expr.args[0]))
            else:
                raise Unsupported(f"{expr} has no known expansion in {self.x}")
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
        if exponent.is_Integer and 0 < exponent <= _MAX_PRODUCT:
            return reduce(self.multiply, [f] * int(exponent))
        f = self.from_leading_term(f)
        start = f.start * exponent
        if not (start.is_Rational and start.q * abs(self.power) <= _MAX_ROOT):
            raise Unsupported(f"a power {start / self.power} of {self.x}")
        if not start.is_Integer:
            raise _FinerPowers(start.q)
        lead, p = f.coefficients[0], self.field.convert(exponent + 1)
        nonzero = [(j, c / lead) for j, c in enumerate(f.coefficients) if j and c]
        g = [self.raised_coefficient(lead, exponent)]
        for k in range(1, len(f.coefficients)):
            terms = ((p * self.field.constant(j, k) - self.field.one) * c * g[k - j] for j, c in nonzero if j <= k)
            g.append(sum(terms, self.zero))
        return _Series(int(start), g)

    def exponential(self, f: _Series) -> _Series:
        """g = exp f from g′ = f′ g."""
        f = self.from_leading_term(f) if f.start < 0 else f
        if f.start < 0:
            raise Unsupported(f"an exponent is not bounded in {self.x}")
        if not (c := [self.zero] * f.start + f.coefficients):
            raise _TooShort
        g = [self.field.convert(sp.exp(self.field.expression(c[0])))]
        for k in range(1, len(c)):
            g.append(sum((self.field.constant(j, k) * c[j] * g[k - j] for j in range(1, k + 1)), self.zero))
        return _Series(0, g)

    def logarithm(self, f: _Series) -> _Series:
        """g = log f from f g′ = f′."""
        f = self.from_leading_term(f)
        if f.start:
            raise Unsupported(f"a logarithm is not bounded in {self.x}")
        c, g = f.coefficients, [self.field.convert(sp.log(self.positive(f.coefficients[0])))]
        for k in range(1, len(c)):
            g.append((c[k] - sum((self.field.constant(j, k) * g[j] * c[k - j] for j in range(1, k)), self.zero)) / c[0])
        return self.stripped(0, g)

    def from_leading_term(self, f: _Series) -> _Series:
        """Without first coefficients that only the prover sees to be zero, such as (1 + √2)² − 3 − 2√2."""
        for k, c in enumerate(f.coefficients):
            if c and (c.rational() is not None or not is_zero(self.field.expression(c), self.ranges)):
                return _Series(f.start + k, f.coefficients[k:])
        raise _TooShort

    def raised_coefficient(self, lead: Ratio, exponent: Expr) -> Ratio:
        if lead.rational() == 1:
            return lead
        if exponent.is_Integer:
            self.absolute(lead)
            return lead ** int(exponent)
        value = self.positive(lead)
        if (2 * exponent).is_Integer:
            root, rest = self.field.square_root(lead, self.absolute)
            if rest.rational() == 1:
                return root ** int(2 * exponent)
        return self.field.convert(value**exponent)

    def positive(self, ratio: Ratio) -> Expr:
        value = self.field.expression(ratio)
        if signs(value, self.ranges) != POSITIVE:
            raise Unsupported(f"the expansion depends on whether {value} is positive")
        return value

    def absolute(self, ratio: Ratio) -> Ratio:
        value = self.field.expression(ratio)
        found = signs(value, self.ranges)
        if found not in (POSITIVE, NEGATIVE):
            raise Unsupported(f"the expansion depends on the sign of {value}")
        return ratio if found == POSITIVE else -ratio
