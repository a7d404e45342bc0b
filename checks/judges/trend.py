"""What a positive sequence does in the limit, from its logarithms on a grid that is geometric in log x.

This is numerical evidence about the range examined. Each answer needs the behaviour to have settled there, and
whatever has not settled is left open.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from itertools import pairwise

import flint
import numpy as np
from numpy.polynomial.polynomial import polyfit

from bigtheta.checks.evaluation import Ball
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.fit import Array, window_exponents

_POINTS, _SHRINK = 9, 0.85
BITS = 1000
"""The precision at which to keep the logarithms."""
_NOISE = 1e-9
"""The least accuracy of the logarithms."""
_LEAST_POWER, _LEAST_LOG_POWER = 0.005, 0.2
"""Smaller exponents can be mimicked, out to 1e100, by ratios that converge, such as 1 + 1/log log x."""


class Trend(Enum):
    VANISHES = auto()
    CONVERGES = auto()
    """To a limit that is not zero."""
    GROWS = auto()
    UNSETTLED = auto()


@dataclass(frozen=True)
class Exponents:
    """p and q of x^p log^q x, with their drift between windows."""

    values: Array
    errors: Array
    settling: bool
    """Whether the drift shrinks as x grows. If it does not, another regime may be taking over."""


def grid(upto: float) -> list[int]:
    """Whole numbers up to `upto`, odd and even, and on no lattice of powers."""
    top = Decimal(str(upto))
    return [max(2, int(top ** Decimal(_SHRINK**j))) - j % 2 for j in reversed(range(_POINTS))]


def floats(sizes: Sequence[int], logarithms: Sequence[Ball]) -> tuple[Array, Array]:
    return np.array([math.log(size) for size in sizes]), np.array([float(value) for value in logarithms])


def exponents(log_x: Array, log_y: Array) -> Exponents:
    first, middle, last = window_exponents(log_x, log_y)
    floor = np.array([1e3, 1e5 * log_x[-1] / 230]) * (_NOISE + 1e-14 * np.abs(log_y).max()) * 30 / log_x[-1]
    drift = np.abs(last - middle)
    return Exponents(last, drift + floor / 1e3, bool(np.all(drift <= np.abs(middle - first) + floor)))


def trend(sizes: Sequence[int], logarithms: Sequence[Ball]) -> Trend:
    log_x, log_y = floats(sizes, logarithms)
    steps = np.diff(log_y)[-4:]
    powers = steps / np.diff(log_x)[-4:]
    if np.all(powers[1:] * np.sign(powers[0]) > np.maximum(1.1 * np.abs(powers[:-1]), 10)):  # faster than any power
        return Trend.GROWS if powers[0] > 0 else Trend.VANISHES
    fit = exponents(log_x, log_y)
    (p, q), (dp, dq) = fit.values, fit.errors
    no_power = abs(p) <= 3 * dp + _NOISE
    if _new_term_rises(sizes, logarithms, in_logarithm=no_power):
        return Trend.UNSETTLED
    # Steps that shrink at least as 1/log x does have a finite sum.
    shrinking = np.all(np.abs(steps[1:]) <= (_SHRINK + 0.02) * np.abs(steps[:-1]) + _NOISE)
    if shrinking and no_power and abs(q) <= 3 * dq + 1e-4:
        return Trend.CONVERGES
    if fit.settling and abs(p) > max(_LEAST_POWER, 10 * dp) and powers[-1] * p > 0:
        return Trend.GROWS if p > 0 else Trend.VANISHES
    if fit.settling and no_power and abs(q) > max(_LEAST_LOG_POWER, 10 * dq) and powers[-1] * q > 0:
        return Trend.GROWS if q > 0 else Trend.VANISHES
    return Trend.UNSETTLED


def far_trend(logarithms: Sequence[float]) -> Trend:
    """The same from three values so far out that even log log log x has moved between them."""
    first, second = np.diff(logarithms)
    if abs(second) < _NOISE:
        return Trend.CONVERGES
    if first * second > 0 and min(abs(first), abs(second)) > 0.05:
        return Trend.GROWS if second > 0 else Trend.VANISHES
    return Trend.UNSETTLED


def limit(log_x: Array, log_y: Array) -> tuple[float, float]:
    """The limit of log y where it converges, and its error: the last value, or its extrapolation in 1/log x."""
    steps = np.diff(log_y)
    plain = float(log_y[-1]), float(abs(steps[-1]) / (1 - _SHRINK - 0.02) + _NOISE)
    inverse = log_x[-1] / log_x
    first, middle, last = (polyfit(inverse[k : k + 5], log_y[k : k + 5], 4)[0] for k in (0, 2, 4))
    drift = max(abs(last - middle), abs(middle - first) / 5)  # the second guards against agreement by chance
    return min(plain, (float(last), float(drift + 1e3 * _NOISE)), key=lambda pair: pair[1])


def _new_term_rises(sizes: Sequence[int], logarithms: Sequence[Ball], *, in_logarithm: bool) -> bool:
    """Whether the local power of x, or of log x, changes faster and faster, in whatever digit.

    That is how a term shows that is still small at the end of the range, and will take over beyond it.
    """
    with balls.precision(BITS):
        scale = [flint.arb(size).log().log() if in_logarithm else flint.arb(size).log() for size in sizes]
        powers = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in pairwise(zip(scale, logarithms, strict=True))]
        *earlier, last = (abs(second - first) for first, second in pairwise(powers[-4:]))
        return all(last > change for change in earlier)
