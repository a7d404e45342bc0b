"""Rates and their exponents, as formulas and as phrases."""

from fractions import Fraction

import sympy as sp

from bigtheta.checks.judges.rates.behaviour import Trend, verdict_of
from bigtheta.checks.judges.rates.trend import Exponents
from bigtheta.checks.results import Verdict
from bigtheta.symbolic.algebra.ratio import Expr


def exponents_of(rate: Expr, x: Expr) -> tuple[Expr, Expr] | None:
    """(p, q) of a rate that is built from powers and logarithms of x → ∞, without cancellation."""
    if not rate.has(x):
        return sp.S.Zero, sp.S.Zero
    if rate == x:
        return sp.S.One, sp.S.Zero
    found = [exponents_of(argument, x) for argument in rate.args]
    pairs = [pair for pair in found if pair is not None]
    if not found or len(pairs) < len(found):
        return None
    if rate.is_Add:
        return max(pairs)
    if rate.is_Mul:
        return sum(p for p, _ in pairs), sum(q for _, q in pairs)
    if rate.is_Pow and not rate.exp.has(x):
        return pairs[0][0] * rate.exp, pairs[0][1] * rate.exp
    return (sp.S.Zero, sp.S.One) if isinstance(rate, sp.log) and pairs[0][0] else None


def measured(fit: Exponents, x: Expr, to: Expr) -> str:
    """A fitted rate, such as x^-1 log(x)^0.5."""
    (p, q), inverse = fit.values.round(3) + 0.0, x if to == sp.oo else 1 / x
    if fit.errors[0] > 1e-2:
        return f"not a power of {x}"
    factors = [f"{x}^{p if to == sp.oo else -p:g}"] if p else []
    if fit.errors[1] > 0.2:
        return f"{x}^{(p if to == sp.oo else -p) + 0.0:g}, up to a factor that is slower than any power"
    if abs(q) > max(0.05, 3 * fit.errors[1]):
        factors.append(f"log({inverse})^{q:.2g}")
    return " ".join(factors) or "constant"


def simple(value: float, error: float) -> Expr | None:
    """The simplest fraction within three errors of the value, if it is too simple to be there by chance."""
    for denominator in (1, 2, 4, 6, 12, 30, 100, 1000):
        near = Fraction(value).limit_denominator(denominator)
        if abs(near - value) <= 3 * error + 1e-9 and error * denominator**2 < 0.05:
            return sp.Rational(near)
    return None


def unequal(relation: str, trend: Trend, true_rate: str, factor: Expr | None) -> str:
    """Of a ratio that grows or vanishes like `factor`: the true rate, and what a false claim should change."""
    true_rate = true_rate or f"the ratio {trend.value}"
    if verdict_of(relation, trend) == Verdict.HOLDS:
        return true_rate if relation == "o" else f"the bound is not attained: {true_rate}"
    if factor is None:
        return true_rate
    if trend == Trend.GROWS:
        return f"{true_rate}; a factor {factor} is missing"
    return f"{true_rate}; the rate has a factor {sp.powsimp(1 / factor)} too many"
