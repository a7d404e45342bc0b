"""Finite parts of integrals over (0, ∞) and (0, 1), from Mellin transforms.

The finite part is what is left of the integral, cut off near each end, once the powers and logarithms of the cut-offs
are dropped. The cut-offs are those of the index K·u, so a pole of the transform leaves a power of log K.
"""

import sympy as sp
from sympy.integrals.rationaltools import ratint

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Remainder
from bigtheta.symbolic.summation.expander import powers
from bigtheta.symbolic.summation.opaque import Integral
from bigtheta.symbolic.summation.orders import ONE, ZERO, sign
from bigtheta.symbolic.summation.shapes import Shape, flat, monomial, monomials
from bigtheta.symbolic.summation.signs import u

log_scale = sp.Dummy("log K", positive=True)
_s, _t = sp.Dummy("s"), sp.Dummy("t")


def _gamma(argument: Expr, facts: Facts) -> Expr:
    """Γ, with a pole at s = t = 0 written as a factor."""
    start = sp.factor(argument.subs({_s: 0, _t: 0}))
    shift = sp.factor(argument.diff(_s)) * _s + argument.diff(_t) * _t
    if start.has(sp.I):
        return sp.gamma(start + shift)
    steps = 0
    while (side := sign(start + steps, facts)) < 0:
        steps += 1
    if side > 0:
        return sp.gamma(start + shift)
    return sp.gamma(1 + shift) / sp.Mul(*(shift - i for i in range(steps + 1)))


def _constant_term(expr: Expr, variable: Expr) -> Expr:
    total = ZERO
    for term in sp.Add.make_args(flat(expr)):
        pole = -sum(e for b, e in (f.as_base_exp() for f in sp.Mul.make_args(term)) if b == variable)
        if pole >= 0:
            regular = term * variable**pole * sp.exp(variable * log_scale)
            total += regular.diff(variable, pole).subs(variable, 0) / sp.factorial(pole)
    return total


def _inverse_power(c: Expr, exponent: Expr, facts: Facts) -> Expr:
    """c^−exponent, for a positive or an imaginary c."""
    if c.has(sp.I) and not (c / sp.I).has(sp.I):
        side = sign(c / sp.I, facts)
        return (side * c / sp.I) ** -exponent * sp.exp(-side * sp.I * sp.pi * exponent / 2)
    if c.has(sp.I) or sign(c, facts) <= 0:
        raise Unsupported("an integrand grows exponentially, or has a pole")
    return c**-exponent


def transform(shape: Shape, facts: Facts, shift: Expr = _s) -> Expr | None:
    """∫ u^s · shape over (0, ∞), at s = shift, continued analytically; None if the kernel is not known."""
    kernel, m = None, 0
    if shape.rest == 1 and not shape.binomials:
        if shape.exponent == 0:
            return ZERO
        if found := monomial(-shape.exponent):
            (c, a), kernel = found, lambda z: _gamma(z, facts)
    elif shape.rest == 1 and shape.exponent == 0 and len(shape.binomials) == 1:
        (((c, a), (nu, m)),) = shape.binomials.items()
        kernel = lambda z: _gamma(z, facts) * _gamma(-nu - _t - z, facts) / _gamma(-nu - _t, facts)  # noqa: E731
    if not kernel:
        return None
    z = (shape.power + 1 + _s) / a
    whole = kernel(z) * _inverse_power(c, z, facts) * sign(a, facts) / a
    whole = sp.Add(*(term.subs(_t, 0) for term in sp.Add.make_args(flat(whole.diff(_t, m)))))
    return shape.constant * whole.diff(_s, shape.logs).subs(_s, shift)


def _on_unit_interval(shape: Shape, facts: Facts) -> Expr | None:
    if shape.rest != 1:
        return None
    if shape.exponent != 0:
        found = monomial(-shape.exponent)
        if not found or shape.binomials or shape.logs or found[0].has(sp.I) or sign(found[0], facts) < 0:
            return None
        c, a = found
        z = sp.factor((shape.power + 1) / a)
        if sign(a, facts) < 0:
            return -shape.constant * sp.uppergamma(z, c) * c**-z / a
        return shape.constant * sp.lowergamma(z, c) * c**-z / a if sign(z, facts) > 0 else None
    if not shape.binomials:
        start = sp.factor(shape.power + 1)
        whole = 1 / (_s + (start if start.has(sp.I) or sign(start, facts) else 0))
        return shape.constant * _constant_term(whole.diff(_s, shape.logs), _s)
    edges = [(a, nu, m) for (c, a), (nu, m) in shape.binomials.items() if c == -1]
    if len(edges) != 1:
        return None
    a, nu, m = edges[0]
    if len(shape.binomials) > 1:
        return _between_edges(shape, nu) if a == 1 and not m else None
    if a != 1 and sign(nu + 1, facts) <= 0:
        return None
    z = (shape.power + 1 + _s) / a
    whole = _gamma(z, facts) * _gamma(nu + 1 + _t, facts) / _gamma(z + nu + 1 + _t, facts) / a
    return shape.constant * _constant_term(_constant_term(whole.diff(_t, m), _t).diff(_s, shape.logs), _s)


def _between_edges(shape: Shape, nu: Expr) -> Expr | None:
    """∫ R(u)/√(u(1 − u)) for a rational R with real poles outside [0, 1], by partial fractions."""
    others = [((1 + c * u**a), e, m) for (c, a), (e, m) in shape.binomials.items() if c != -1]
    halves = [e + sp.S.Half for e in (shape.power, nu)]
    if (
        shape.logs
        or not all(e.is_Integer and e >= 0 for e in halves)
        or any(m or not e.is_Integer for _, e, m in others)
    ):
        return None
    rational = u ** halves[0] * (1 - u) ** halves[1] * sp.Mul(*(base**e for base, e, _ in others))
    if not rational.is_rational_function(u):
        return None
    roots = {c: sp.Dummy(positive=True) for c, _ in shape.binomials if not c.is_Rational}
    if any(a != 1 for _, a in shape.binomials):
        return None
    total = ZERO
    for part in sp.Add.make_args(sp.apart(rational.subs(roots), u)):
        constant, varying = part.as_independent(u, as_Add=False)
        base, e = varying.as_base_exp() if varying != 1 else (u, ZERO)
        if base == u:
            total += constant * sp.pi * sp.binomial(2 * e, e) / 4**e
        elif base.diff(u).has(u) or e > 0:
            return None
        else:
            simple = sp.pi / sp.sqrt(_s * (_s + base.diff(u)))
            total += constant * (-1) ** (e + 1) * simple.diff(_s, -e - 1).subs(_s, base.subs(u, 0)) / sp.gamma(-e)
    return shape.constant * total.subs({dummy: c for c, dummy in roots.items()})


def finite_part(h: Expr, finite: bool, facts: Facts) -> Expr:
    """Of ∫ h(u) du over (0, 1) if `finite`, else (0, ∞). What has no closed form stays a convergent Integral."""
    total, unknown = ZERO, ZERO
    for term in monomials(h, facts):
        shape = Shape.of(term, facts)
        found = _on_unit_interval(shape, facts) if finite else transform(shape, facts)
        if found is None:
            unknown += term
        else:
            total += found if finite else _constant_term(found, _s)
    return total if unknown == 0 else total + _subtracted(unknown, finite, facts)


def _subtracted(h: Expr, finite: bool, facts: Facts) -> Expr:
    left = sp.expand_log(powers(h, facts, 1 / u, 1).subs(u, 1 / u))
    if h.has(sp.I):
        if left != 0 or finite or not all(Shape.of(t, facts).exponent.has(sp.I) for t in sp.Add.make_args(h)):
            raise Unsupported("an oscillatory integral has no closed form")
        return Remainder.of(ONE)
    if finite:
        right = sp.expand_log(powers(h, facts, 1 - 1 / u, 1).subs(u, 1 / u))
        return _integral(h - left - right.subs(u, 1 - u), 0, 1) + finite_part(left + right, True, facts)
    right = powers(h, facts, u, -1)
    if left == right == 0:
        return _integral(h, 0, sp.oo)
    mirrored = flat(sp.expand_log(right.subs(u, 1 / u)) / u**2)
    singular = finite_part(left, True, facts) + finite_part(mirrored, True, facts).subs(log_scale, -log_scale)
    return _integral(h - left, 0, 1) + _integral(h - right, 1, sp.oo) + singular


def _integral(h: Expr, low: Expr, high: Expr) -> Expr:
    """A convergent integral, in closed form if it is of a small rational function or a trigonometric polynomial."""
    primitive, waves = None, h.atoms(sp.sin, sp.cos, sp.exp)
    if h.free_symbols == {u} and h.is_rational_function(u):
        denominator = sp.Poly(sp.denom(h := sp.cancel(h)), u)
        if denominator.domain in (sp.ZZ, sp.QQ) and all(f.degree() < 3 for f, _ in denominator.factor_list()[1]):
            primitive = ratint(h, u)
    elif high == 1 and sp.count_ops(h) < 12 and all(f.args[0].diff(u).is_number for f in waves):
        plain = h.xreplace({f: sp.Dummy() for f in waves}).is_polynomial()
        primitive = sp.integrate(h, u, manual=True) if plain else None
    if primitive is not None and high == 1 and not primitive.has(sp.Integral):
        value = sp.expand(primitive.subs(u, 1) - primitive.subs(u, 0))
        if not value.has(sp.nan, sp.zoo, sp.I):
            return value
    name = sp.Symbol("u", positive=True)
    while name.name in {symbol.name for symbol in h.free_symbols - {u}}:
        name = sp.Symbol(name.name + "_", positive=True)
    return Integral(h.subs(u, name), (name, low, high))
