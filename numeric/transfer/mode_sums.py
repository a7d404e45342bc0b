"""Sums over a finite spectrum, in which each term gets the cheapest arithmetic that suffices.

A pass in doubles gives every term and an estimate of its error. Only the terms whose error would show in the result
are done again from the exact entries: at 15 digits the few largest, at 1,000 digits all that are not negligible.
"""

import math

import gmpy2
import numpy as np
from gmpy2 import mpfr

from bigtheta.numeric.transfer.arithmetic import (
    DOUBLE,
    LOG_ZERO,
    ROUNDOFF,
    Arithmetic,
    Array,
    Mpfr,
    Mpq,
    log_abs,
    log_add,
)
from bigtheta.numeric.transfer.decay import Decay
from bigtheta.numeric.transfer.modes import Modes, Side

FEW = 16
"""So few modes are always summed exactly."""


def log_sum(modes: Modes, side: Side, j: int, m: int, eta: Mpq, digits: float) -> Mpfr:
    """log Σ b² λ^j |r|^m over one side, within 10^-digits."""
    if len(side.modes) <= FEW:
        return _exact_log_sum(modes, side.modes, j, m, eta)
    mantissa, exponent = modes.rough_coefficients(side.modes, j)
    power = float(m) * side.log_r
    # Each mode's own rounding errors add in quadrature; `bias` allows for what all modes may have in common.
    noise = ROUNDOFF * (4 + j + 2 * float(m) * side.gain + 2 * abs(power))
    unit = int(exponent[np.argmax(power - 4 * noise + exponent * math.log(2))])
    offset = (exponent - unit) * math.log(2)
    noise += 2 * ROUNDOFF * abs(offset)
    bias = ROUNDOFF * (2 + abs(offset) / 4 + abs(power) * (1 / 4 if m < 2**53 else 1))

    size = power + offset + np.log(mantissa)
    shift = float((size - 4 * noise).max())
    least = np.exp(np.maximum(size - 4 * noise - shift, -700))
    log_share = size + 4 * noise - shift - math.log(least.sum())
    log_tolerance = -digits * math.log(10)
    redo = log_share + 2 * np.log(8 * noise) > 2 * log_tolerance
    if math.log(least @ bias / least.sum()) > log_tolerance - math.log(2):
        redo |= (np.log(2 * bias) > log_tolerance) & (log_share + np.log(4 * len(bias) * bias) > log_tolerance)

    rest = float((mantissa * np.exp(np.where(redo, -np.inf, power + offset - shift))).sum())
    log_rest = gmpy2.log(rest) + shift + unit * gmpy2.const_log2() if rest else mpfr(LOG_ZERO)
    return log_add(_exact_log_sum(modes, side.modes[redo], j, m, eta), log_rest)


def decay(modes: Modes, side: Side, j: int, weighted: bool, eta: Mpq, reach: int, xp: Arithmetic) -> Decay:
    """One side of the sum Σ b² λ^j r^n, or Σ λ^j r^n, as a function of n ≤ `reach`."""
    leader = modes.residual(int(side.modes[0]), eta)
    top = log_abs(leader)

    def exact_rates(chosen: Array) -> Array:
        return xp.array([top - log_abs(modes.residual(mode, eta)) for mode in chosen.tolist()])

    if xp is DOUBLE:
        mantissa, exponent = modes.rough_coefficients(side.modes, j, weighted)
        log_weight = np.log(mantissa) + exponent * math.log(2)
        rate = (float(top) - side.log_r) + float(top - float(top))
        # An error in a rate is multiplied by n for as long as the mode is alive. The modes ahead of it live longer,
        # and dilute it: independent errors add in quadrature.
        dilution = np.exp((log_weight - np.logaddexp.accumulate(log_weight)) / 2)
        error = ROUNDOFF * (side.gain + abs(side.log_r)) * np.maximum(dilution, 0.01)
        lifetime = 30 + np.maximum(log_weight - log_weight[0], 0)
        redo = (error * reach > 1e-12) & (error * lifetime > 1e-12 * rate) | (side.gain > 1e9) | (rate <= 0)
        rate[redo] = exact_rates(side.modes[redo])
    else:
        log_weight = xp.array([gmpy2.log(modes.coefficient(mode, j, weighted)) for mode in side.modes.tolist()])
        rate = exact_rates(side.modes)
    return Decay(leader < 0, top, rate, log_weight, xp.array([1]).repeat(len(rate)))


def _exact_log_sum(modes: Modes, chosen: Array, j: int, m: int, eta: Mpq) -> Mpfr:
    if not len(chosen):
        return mpfr(LOG_ZERO)
    leader = mpfr(modes.residual(int(chosen[0]), eta))
    unit = leader or mpfr(1)
    terms = [(modes.residual(mode, eta) / unit) ** m * modes.coefficient(mode, j) for mode in chosen.tolist()]
    return log_abs(gmpy2.fsum(terms)) + m * log_abs(unit)
