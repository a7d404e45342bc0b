"""The periodic function of log x that the poles off the real axis add to a sum over a geometric spectrum.

It is an infinite Fourier series. Where only its size and its lack of a limit matter, one cosine stands in for it.
"""

from dataclasses import replace
from functools import lru_cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Asymptotics, Remainder, Term
from bigtheta.symbolic.summation.mellin import transform
from bigtheta.symbolic.summation.opaque import Sum
from bigtheta.symbolic.summation.orders import ONE, ZERO
from bigtheta.symbolic.summation.shapes import Shape, monomials

_m = sp.Symbol("m_", integer=True, positive=True)
_HARMONICS = 12


class re(sp.re):  # type: ignore[misc]
    """A real part that sympy leaves as it is."""

    @classmethod
    def eval(cls, arg: Expr) -> None:
        return None


def ripple(h: Expr, rate: Expr, log_scale: Expr, x: Expr, facts: Facts) -> Expr:
    """What Poisson's formula adds to ∫ h du when K·u runs over the powers of exp(rate); failing that, a bound."""
    frequency = 2 * sp.pi * sp.I * _m / rate
    parts = [transform(Shape.of(term, facts), facts, frequency) for term in monomials(h, facts)]
    if None in parts or not (amplitude := sp.Add(*parts)).free_symbols | log_scale.free_symbols <= {_m, x}:
        return Remainder.of(ONE)
    return ZERO if amplitude == 0 else Sum(2 * re(amplitude * sp.exp(frequency * log_scale)), (_m, 1, sp.oo))


def is_ripple(expr: Expr) -> bool:
    return isinstance(expr, sp.Sum) and expr.variables == [_m]


def stand_ins(expr: Expr, x: Expr) -> dict[Expr, tuple[Expr, Expr]]:
    """For each ripple in `expr`, a bound on it and a cosine of log x, independent of the others."""
    ripples = sorted(filter(is_ripple, expr.atoms(sp.Sum)), key=str)
    return {wave: (_bound(wave, x), sp.cos(sp.sqrt(sp.prime(100 + i)) * sp.log(x))) for i, wave in enumerate(ripples)}


def with_stand_ins(expr: Expr, x: Expr) -> Expr:
    """`expr` with a larger oscillation in place of each ripple, for `side`."""
    return expr.xreplace({wave: size * cosine for wave, (size, cosine) in stand_ins(expr, x).items()})


def up_to_ripple(found: Asymptotics) -> Asymptotics:
    """Without the terms after the first ripple, which numbers could confirm only by summing all of it."""
    for i, term in enumerate(found.terms[:-1], 1):
        if any(map(is_ripple, term.coefficient.atoms(sp.Sum))):
            return replace(found, terms=found.terms[:i], remainder=found.terms[i].scale)
    return found


def truncated(found: Asymptotics, x: Expr) -> Asymptotics:
    """With the first harmonics of each ripple only, so that it can be evaluated."""

    def written(wave: Expr) -> Expr:
        (harmonic,) = wave.atoms(sp.re)
        amplitude, turn = harmonic.args[0].as_independent(x, as_Add=False)
        angle = sp.Add(*(factor.exp for factor in sp.Mul.make_args(turn))) / sp.I
        parts = ((amplitude.subs(_m, m).evalf(40).as_real_imag(), angle.subs(_m, m)) for m in range(1, _HARMONICS))
        return sp.Add(*(2 * (sp.Rational(a) * sp.cos(t) - sp.Rational(b) * sp.sin(t)) for (a, b), t in parts))

    return replace(found, terms=tuple(Term(t.coefficient.replace(is_ripple, written), t.scale) for t in found.terms))


@lru_cache(maxsize=64)
def _bound(wave: Expr, x: Expr) -> Expr:
    (harmonic,) = wave.atoms(sp.re)
    amplitude = 2 * harmonic.args[0].as_independent(x, as_Add=False)[0]
    sizes: list[Expr] = []
    for m in range(1, _HARMONICS):
        sizes.append(abs(amplitude.subs(_m, m).evalf(15)))
        if m > 1 and sizes[-1] < sum(sizes) / 1000:
            return sp.Rational(str((sp.Add(*sizes) * 1.01).evalf(3)))
    raise Unsupported("a log-periodic term is too rough to bound")
