"""Where an exponentially large or oscillating term is stationary: Laplace's method and stationary phase."""

from contextlib import suppress

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.orders import ZERO, sign
from bigtheta.symbolic.summation.shapes import flat
from bigtheta.symbolic.summation.signs import Span, u

v = sp.Dummy("v", real=True)
"""The distance from a peak, in units of its width."""
LINE = Span(-sp.oo, sp.oo, symbol=v)
_MAX_SIZE = 30


def stationary_points(height: Expr, span: Span, facts: Facts) -> list[Expr]:
    """The maxima of a real exponent, or the stationary points of an imaginary one, inside the range."""
    phase = height.has(sp.I)
    real, imaginary = flat(height).as_independent(sp.I, as_Add=True)
    if phase and real.has(u):
        raise Unsupported("the term both decays and oscillates")
    slope = flat((flat(imaginary / sp.I) if phase else height).diff(u))
    with suppress(Unsupported):
        span.sign(sp.factor_terms(slope), facts)
        return []
    slope = (
        sp.Add(*(sp.cancel(part) for part in slope.as_independent(sp.log, as_Add=True)[:1]))
        + (slope.as_independent(sp.log, as_Add=True)[1])
    )
    with suppress(Unsupported):
        span.sign(slope, facts)
        return []
    roots = [
        root
        for root in _roots(slope)
        if not root.has(sp.I) and sign(root - span.low, facts) > 0
        if span.high == sp.oo or sign(span.high - root, facts) > 0
    ]
    curvature = slope.diff(u)
    try:
        span.sign(sp.factor(curvature), facts)
        expected = 1
    except Unsupported:
        expected = len(roots) if slope.is_rational_function(u) else span.crossings(slope)
    bends = [sign(sp.factor(curvature.subs(u, root)), facts) for root in roots]
    if not roots or len(roots) != expected or 0 in bends:
        raise Unsupported("the peaks of the term cannot be found")
    return [root for root, bend in zip(roots, bends, strict=True) if phase or bend < 0]


def _roots(slope: Expr) -> list[Expr]:
    """The zeros of a small rational function, of a sum of logarithms, or of one trigonometric function."""
    if sp.count_ops(slope) > _MAX_SIZE:
        raise Unsupported("the peaks of the term cannot be found")
    if slope.has(sp.sin, sp.cos):
        waves = [factor for factor in sp.Mul.make_args(slope) if isinstance(factor, sp.sin | sp.cos)]
        lines = [(wave, wave.args[0].subs(u, 0), wave.args[0].diff(u)) for wave in waves]
        return [
            ((j + sp.Rational(int(isinstance(wave, sp.cos)), 2)) * sp.pi - start) / speed
            for wave, start, speed in lines
            if speed.is_number
            for j in range(-8, 9)
        ]
    if any(log.has(u) for log in slope.atoms(sp.log)):
        whole = flat(slope).primitive()[1]
        slope = sp.Mul(*(sp.exp(part) for part in sp.Add.make_args(whole))) - 1
    numerator = sp.numer(sp.together(slope))
    if numerator.is_polynomial(u):
        found = sp.roots(polynomial := sp.Poly(numerator, u), cubics=False, quartics=False)
        if sum(found.values()) == polynomial.degree():
            return [sp.factor(root) for root in found]
    elif len(parts := sp.Add.make_args(sp.expand(numerator))) == 2:
        constant, rest = sp.powsimp(-parts[0] / parts[1]).as_independent(u, as_Add=False)
        if (pair := rest.as_base_exp())[0] == u and not pair[1].has(u):
            return [constant ** (-1 / pair[1])]
    raise Unsupported("the peaks of the term cannot be found")


def gaussian(h: Expr, facts: Facts) -> Expr:
    """∫ h dv over the line, for a polynomial times the exponential of a quadratic."""
    total, b = ZERO, sp.Dummy()
    for term in sp.Add.make_args(flat(h)):
        pairs = [factor.as_base_exp() for factor in sp.Mul.make_args(term)]
        exponent = sp.expand(sp.Add(*(e * sp.log(base) for base, e in pairs if e.has(v))))
        constant, power = sp.Mul(*(base**e for base, e in pairs if not e.has(v))).as_coeff_exponent(v)
        if constant.has(v) or not exponent.is_polynomial(v) or sp.degree(exponent, v) != 2:
            raise Unsupported("the term is not Gaussian at its peak")
        c, linear, start = (sp.factor(part) for part in sp.Poly(exponent, v).all_coeffs())
        side = sign(-c / sp.I, facts) if c.has(sp.I) else 0
        width = sp.sqrt(sp.pi / (-c / sp.I * side if side else -c)) * sp.exp(-side * sp.I * sp.pi / 4)
        total += constant * width * sp.exp(start) * sp.exp(-(b**2) / (4 * c)).diff(b, power).subs(b, linear)
    return total
