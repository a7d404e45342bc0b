"""The arithmetic behind the sums: MPFR numbers in a local context, and arrays of them or of doubles.

Powers such as (1/3)^(10^100) leave even MPFR's range, so sums travel as logarithms and become mpmath numbers, whose
exponents are unbounded, only at the end.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import gmpy2
import mpmath
import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.precision import Context, Mpf

Mpfr: TypeAlias = Any
"""A `gmpy2.mpfr`; operations on it round to the innermost `working` precision."""
Mpq: TypeAlias = Any
"""A `gmpy2.mpq`, an exact rational."""
Array: TypeAlias = NDArray[Any]
"""Doubles, or `gmpy2` numbers as objects."""

ROUNDOFF = 2.0**-53

LOG_ZERO = -1e150
"""Stands for log 0. It is finite, so that 0 · LOG_ZERO gives 0⁰ = 1, and far below the logarithm of any true value."""


def working(digits: float, power: int = 1) -> Any:
    """A local MPFR context in which a number keeps `digits` digits, and ten more, after being raised to `power`."""
    return gmpy2.context(precision=math.ceil((digits + 10) * math.log2(10)) + power.bit_length())


def log_abs(x: Mpfr | Mpq) -> Mpfr:
    """log |x|, or LOG_ZERO."""
    return gmpy2.log(abs(x)) if x else gmpy2.mpfr(LOG_ZERO)


def log_add(x: Mpfr, y: Mpfr) -> Mpfr:
    """log(e^x + e^y)."""
    return max(x, y) + gmpy2.log1p(gmpy2.exp(-abs(x - y)))


def inverse_power(exponent: Mpq) -> Callable[[int], Mpfr]:
    """k ↦ k^-exponent, at the working precision."""
    if exponent.denominator == 1 and exponent <= 100:
        one, power = gmpy2.mpfr(1), int(exponent)
        return lambda k: one / k**power
    precision, negated = gmpy2.get_context().precision, gmpy2.mpfr(-exponent)
    return lambda k: gmpy2.exp(negated * _log(k, precision))


@lru_cache(maxsize=1)
def _log(k: int, precision: int) -> Mpfr:
    """log k at the working `precision`. It is most of the cost of a mode's eigenvalue and weight, which share it."""
    return gmpy2.log(k)


def from_log(ctx: Context, log: Mpfr) -> Mpf:
    """e^log as an mpmath number of `ctx`."""
    if abs(log) < 10**6:  # within MPFR's range, where it is several times faster
        return to_mpf(ctx, gmpy2.context(precision=ctx.prec).exp(log))
    return ctx.exp(to_mpf(ctx, log)) if log > LOG_ZERO / 2 else ctx.zero


def to_mpf(ctx: Context, x: Mpfr) -> Mpf:
    """The same number, with every bit, as an mpmath number of `ctx`."""
    mantissa, exponent = x.as_mantissa_exp()
    return ctx.make_mpf(mpmath.libmp.from_man_exp(mantissa, int(exponent)))


def frozen(array: Array) -> Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


@dataclass(frozen=True)
class Arithmetic:
    """Elementwise functions, so that one formula serves both doubles and MPFR numbers."""

    number: Callable[[Any], Any]
    array: Callable[[Any], Array]
    exp: Callable[[Any], Any]
    log: Callable[[Any], Any]
    log1p: Callable[[Any], Any]


def _each(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    elementwise: Callable[[Any], Any] = np.frompyfunc(function, 1, 1)
    return elementwise


DOUBLE = Arithmetic(float, lambda values: np.asarray(values, dtype=float), np.exp, np.log, np.log1p)
MULTIPLE = Arithmetic(gmpy2.mpfr, _each(gmpy2.mpfr), _each(gmpy2.exp), _each(gmpy2.log), _each(gmpy2.log1p))
