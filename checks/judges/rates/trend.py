"""What a smooth ratio does in the limit, from its logarithms on a ladder.

This is numerical evidence about the range examined. Each answer needs the behaviour to have settled there, and
whatever has not settled is left open.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.polynomial.polynomial import polyfit

from bigtheta.checks.judges.rates.behaviour import Trend
from bigtheta.checks.judges.rates.ladder import BITS, SHRINK, Track
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.fit import Array, window_exponents

NOISE = 1e-9
"""The least accuracy of the logarithms."""
_LEAST_POWER, _LEAST_LOG_POWER = 0.005, 0.2
"""Smaller exponents can be mimicked, out to 1e100, by ratios that converge, such as 1 + 1/log log x."""


@dataclass(frozen=True)
class Exponents:
    """p and q of x^p log^q x, with their drift between windows."""

    values: Array
    errors: Array
    settling: bool
    """Whether the drift shrinks as x grows. If it does not, another regime may be taking over."""


@dataclass(frozen=True)
class Course:
    """A trend, with what was measured of it."""

    trend: Trend
    exponents: Exponents | None = None
    limit: tuple[float, float] = (0.0, np.inf)
    """Of the logarithm, with its error; for an oscillation, its centre and half its width."""


def exponents(track: Track) -> Exponents:
    log_x, log_y = track.x, track.y
    first, middle, last = window_exponents(log_x, log_y)
    floor = np.array([1e3, 1e5 * log_x[-1] / 230]) * (NOISE + 1e-14 * np.abs(log_y).max()) * 30 / log_x[-1]
    drift = np.abs(last - middle)
    return Exponents(last, drift + floor / 1e3, bool(np.all(drift <= np.abs(middle - first) + floor)))


def course(track: Track) -> Course:
    if fast := beyond_powers(track, least=10):
        return Course(fast)
    steps = np.diff(track.y)[-4:]
    fit = exponents(track)
    (p, q), (dp, dq) = fit.values, fit.errors
    no_power = abs(p) <= 3 * dp + NOISE
    if _new_term_rises(track, in_logarithm=no_power):
        return Course(Trend.UNSETTLED)
    # Steps that shrink at least as 1/log x does have a finite sum.
    shrinking = np.all(np.abs(steps[1:]) <= (SHRINK + 0.02) * np.abs(steps[:-1]) + NOISE)
    if shrinking and no_power and abs(q) <= 3 * dq + 1e-4:
        return Course(Trend.CONVERGES, fit, _limit(track))
    return Course(drifting(fit, steps[-1]), fit)


def drifting(fit: Exponents, last_step: float) -> Trend:
    """Growth or decay, where an exponent is clear of its error and the values already move its way."""
    (p, q), (dp, dq) = fit.values, fit.errors
    if fit.settling and abs(p) > max(_LEAST_POWER, 10 * dp) and last_step * p > 0:
        return Trend.GROWS if p > 0 else Trend.VANISHES
    if fit.settling and abs(p) <= 3 * dp + NOISE and abs(q) > max(_LEAST_LOG_POWER, 10 * dq) and last_step * q > 0:
        return Trend.GROWS if q > 0 else Trend.VANISHES
    return Trend.UNSETTLED


def beyond_powers(track: Track, *, least: float) -> Trend | None:
    """The trend of a ratio whose local power is above `least` and keeps rising; None for any other."""
    powers = np.diff(track.y)[-4:] / np.diff(track.x)[-4:]
    if not np.all(powers[1:] * np.sign(powers[0]) > np.maximum(1.1 * np.abs(powers[:-1]), least)):
        return None
    earlier, last = np.diff(np.diff(np.log(np.abs(track.y[-4:]))) / np.diff(track.x[-4:]))
    if last < -1e-10 and last < 1.3 * earlier < 0:  # it loses pace faster and faster, so it may turn round
        return Trend.UNSETTLED
    return Trend.GROWS if powers[0] > 0 else Trend.VANISHES


def ripples(track: Track) -> bool:
    """Whether the last steps turn round, in whatever digit, or fail to shrink while they are below the noise."""
    with balls.precision(BITS):
        steps = [second - first for first, second in pairwise(track.logarithms[-6:])]
        turns = any(first * second < 0 for first, second in pairwise(steps))
        return turns or any(NOISE > abs(second) > abs(first) for first, second in pairwise(steps))


def _limit(track: Track) -> tuple[float, float]:
    """The last value, or its extrapolation in 1/log x."""
    log_y, inverse = track.y, track.x[-1] / track.x
    plain = float(log_y[-1]), float(abs(log_y[-1] - log_y[-2]) / (1 - SHRINK - 0.02) + NOISE)
    first, middle, last = (polyfit(inverse[k : k + 5], log_y[k : k + 5], 4)[0] for k in (0, 2, 4))
    drift = max(abs(last - middle), abs(middle - first) / 5)  # the second guards against agreement by chance
    return min(plain, (float(last), float(drift + 1e3 * NOISE)), key=lambda pair: pair[1])


def _new_term_rises(track: Track, *, in_logarithm: bool) -> bool:
    """Whether the local power of x, or of log x, changes faster and faster, in whatever digit.

    That is how a term shows that is still small at the end of the range, and will take over beyond it.
    """
    with balls.precision(BITS):
        scale = [value.log() if in_logarithm else value for value in track.scale]
        points = zip(scale, track.logarithms, strict=True)
        powers = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in pairwise(points)]
        *earlier, last = (abs(second - first) for first, second in pairwise(powers[-4:]))
        return all(last > change for change in earlier)
