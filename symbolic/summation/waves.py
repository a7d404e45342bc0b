"""The periodic function of log x that the poles off the real axis add to a sum over a geometric spectrum.

It is an infinite Fourier series. Where only its size and its lack of a limit matter, one cosine stands in for it.
"""

from functools import lru_cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.mellin import Shape, flat, monomials, transform
from bigtheta.symbolic.summation.opaque import Sum
from bigtheta.symbolic.summation.orders import ZERO

_m = sp.Symbol("m_", integer=True, positive=True)
_HARMONICS = 12


def ripple(h: Expr, rate: Expr, log_scale: Expr, facts: Facts) -> Expr:
    """What Poisson's formula adds to ∫ h du when K·u runs over the powers of exp(rate)."""
    frequency = 2 * sp.pi * sp.I * _m / rate
    parts = [transform(Shape.of(term, facts), facts, frequency) for term in monomials(h, facts)]
    if None in parts:
        raise Unsupported("the Mellin transform of the term is not known")
    if (amplitude := sp.Add(*parts)) == 0:
        return ZERO
    if amplitude.free_symbols != {_m}:
        raise Unsupported("the size of a log-periodic term depends on a parameter")
    return Sum(_real(2 * amplitude * sp.exp(frequency * log_scale)), (_m, 1, sp.oo))


def _real(z: Expr) -> Expr:
    return (z + z.subs(sp.I, -sp.I)) / 2


def is_ripple(expr: Expr) -> bool:
    return isinstance(expr, sp.Sum) and expr.variables == [_m]


def stand_ins(expr: Expr, x: Expr) -> dict[Expr, tuple[Expr, Expr]]:
    """For each ripple in `expr`, a bound on it and a cosine of log x, independent of the others."""
    ripples = sorted(filter(is_ripple, expr.atoms(sp.Sum)), key=str)
    return {wave: (_bound(wave, x), sp.cos(sp.sqrt(sp.prime(100 + i)) * sp.log(x))) for i, wave in enumerate(ripples)}


def with_stand_ins(expr: Expr, x: Expr) -> Expr:
    """`expr` with a larger oscillation in place of each ripple, for `spread`."""
    return expr.xreplace({wave: size * cosine for wave, (size, cosine) in stand_ins(expr, x).items()})


@lru_cache(maxsize=64)
def _bound(wave: Expr, x: Expr) -> Expr:
    parts = [part.as_independent(x, as_Add=False)[0] for part in sp.Add.make_args(flat(wave.function))]
    sizes: list[Expr] = []
    for m in range(1, _HARMONICS):
        sizes.append(sum(abs(part.subs(_m, m).evalf(15)) for part in parts))
        if m > 1 and sizes[-1] < sum(sizes) / 1000:
            return sp.Rational(str((sum(sizes) * 1.01).evalf(3)))
    raise Unsupported("a log-periodic term is too rough to bound")
