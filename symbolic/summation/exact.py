"""Finite sums and products that have a formula: geometric series, sums of powers, and products of linear factors."""

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.facts import Facts

_MAX_SIZE = 40


def geometric(term: Expr, k: Expr, low: Expr, high: Expr) -> Expr | None:
    """Σ c·q^(a·k + b), for a q that is not 1 wherever the formula is defined."""
    pairs = [factor.as_base_exp() for factor in sp.Mul.make_args(term) if factor.has(k)]
    if high == sp.oo or low == -sp.oo or any(base.has(k) or exponent.diff(k).has(k) for base, exponent in pairs):
        return None
    ratio = sp.Mul(*(base ** exponent.diff(k) for base, exponent in pairs))
    if ratio == 1:
        return term.subs(k, low) * (high - low + 1)
    return (term.subs(k, low) - term.subs(k, high + 1)) / (1 - ratio)


def power_sum(term: Expr, k: Expr, low: Expr, high: Expr) -> Expr | None:
    """Σ of terms c·(k + s)^p with numbers p, through Hurwitz's zeta function."""
    total = sp.S.Zero
    for part in sp.Add.make_args(sp.expand(term) if term.is_polynomial(k) else term):
        constant, varying = part.as_independent(k, as_Add=False)
        base, p = varying.as_base_exp() if varying != 1 else (k, sp.S.Zero)
        if base.diff(k) != 1 or not p.is_Rational or high.is_infinite or p > _MAX_SIZE:
            return None
        first, last = (_tail(p, base.subs(k, end)) for end in (low, high + 1))
        total += constant * (first - last)
    return total


def _tail(p: Expr, start: Expr) -> Expr:
    if p.is_Integer and p >= 0:
        return sp.expand(-sp.bernoulli(p + 1, start) / (p + 1))
    return -sp.polygamma(0, start) if p == -1 else sp.zeta(-p, start)


def gamma_form(term: Expr, k: Expr, low: Expr, high: Expr, x: Expr, facts: Facts) -> Expr | None:
    """Π of a rational function with linear factors, as a quotient of gamma functions."""
    if high == sp.oo or not term.is_rational_function(k) or sp.count_ops(term) > _MAX_SIZE:
        return None
    total = sp.S.One
    for factor in sp.Mul.make_args(sp.factor(term)):
        base, power = factor.as_base_exp()
        slope = base.diff(k)
        if slope.has(k) or power.has(k):
            return None
        if slope == 0:
            total *= factor ** (high - low + 1)
            continue
        shift = sp.expand(base.subs(k, 0) / slope)
        first, last = low + shift, high + shift
        if shift.has(x) and shift.could_extract_minus_sign():
            slope, first, last = -slope, -last, -first
        elif first.is_number and first.is_Integer and first <= 0:
            return sp.S.Zero if power.is_positive else None
        elif first.free_symbols and all(s.is_integer is not True and s != x for s in first.free_symbols):
            while facts.sign(first) < 0:  # a factor that is 0 for some value of a parameter
                total, first = total * first**power, first + 1
            if facts.sign(first) == 0:
                return sp.S.Zero if power.is_positive else None
        total *= (slope ** (high - low + 1) * sp.gamma(last + 1) / sp.gamma(first)) ** power
    return total
