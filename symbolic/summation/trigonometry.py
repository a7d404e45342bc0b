"""A term with sines and cosines as a sum of single waves, and the real part of what comes of them."""

from dataclasses import replace

import sympy as sp
from sympy.simplify.fu import TR8

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.summation.orders import ONE, ZERO
from bigtheta.symbolic.summation.problem import Problem
from bigtheta.symbolic.summation.shapes import flat


def waves_of(term: Expr, waves: list[Expr]) -> dict[Expr, Expr]:
    """A polynomial in `waves` as a sum: the factor of 1 and of each single sine or cosine."""
    names = {wave: sp.Dummy(real=True) for wave in waves}
    hidden = term.xreplace(names)
    if not waves or not hidden.is_polynomial(*names.values()) or term.has(sp.I):
        raise Unsupported("the term oscillates, and is no polynomial in sines and cosines")
    parts: dict[Expr, Expr] = {}
    for degrees, amplitude in sp.Poly(hidden, *names.values(), domain=sp.EX).terms():
        wave = sp.Mul(*(w**degree for w, degree in zip(waves, degrees, strict=True)))
        for _ in range(sum(degrees)):
            wave = sp.expand_mul(TR8(wave), deep=False)
        for part in sp.Add.make_args(flat(wave)):
            constant, single = part.as_independent(sp.sin, sp.cos, as_Add=False)
            if single != 1 and not isinstance(single, sp.sin | sp.cos):
                raise Unsupported("the term oscillates ever faster")
            parts[single] = parts.get(single, ZERO) + constant * amplitude
    return parts


def harmonics(problem: Problem) -> list[Problem]:
    """Problems whose real parts add up to this one, each with at most one factor exp(i·phase)."""
    waves = problem.term.atoms(sp.sin, sp.cos)
    moving = [
        wave for wave in waves if wave.has(problem.index) and (wave.has(problem.x, sp.log) or not problem.discrete)
    ]
    parts = waves_of(problem.term, moving)
    turned = {sp.cos: lambda z: sp.exp(sp.I * z), sp.sin: lambda z: sp.exp(sp.I * (z - sp.pi / 2), evaluate=False)}
    return [replace(problem, term=a if w == 1 else a * turned[w.func](w.args[0])) for w, a in parts.items()]


def _rectangular(number: Expr) -> Expr:
    """a + ib, with the same a and b for two conjugate values of Γ."""
    side = 1
    if isinstance(number, sp.gamma):
        real, imaginary = number.args[0].as_real_imag()
        side, number = sp.sign(imaginary), sp.gamma(real + sp.I * abs(imaginary))
    return sp.re(number) + side * sp.I * sp.im(number)


def real_part(expr: Expr) -> Expr:
    """Of a sum of terms in which i occurs only as a factor and in exponentials."""
    total = ZERO
    for term in sp.Add.make_args(flat(expr)):
        size, angle, number = ONE, ZERO, ONE
        for factor in sp.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if factor == sp.I or (base == -1 and not exponent.is_Integer) or base == sp.I:
                angle += sp.pi * (sp.S.Half if factor == sp.I else exponent / (2 if base == sp.I else 1))
            elif exponent.has(sp.I) and base.is_positive:
                real, imaginary = flat(exponent).as_independent(sp.I, as_Add=True)
                size, angle = size * base**real, angle + flat(imaginary / sp.I) * sp.log(base)
            elif factor.has(sp.I) and factor.is_number:
                number *= _rectangular(factor)
            else:
                size *= factor
        if size.has(sp.I):
            raise Unsupported("the real part of an oscillatory integral cannot be taken")
        parts = [(part, sp.I in sp.Mul.make_args(part)) for part in sp.Add.make_args(flat(number))]
        total += size * sp.Add(*(part * (sp.I * sp.sin(angle) if odd else sp.cos(angle)) for part, odd in parts))
    return total
