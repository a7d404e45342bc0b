"""The optimal learning rate η_∞,T: the root of F(η) = Σ b_k² λ_k (1 − ηλ_k)^m, m = 2T − 1.

Write F = P − N, where N collects the modes that overshoot (ηλ_k > 1). Newton's method on F itself gains only a factor
e in F at each step. But P^(1/m) and N^(1/m) are norms of vectors that are linear in η, so their difference is nearly
linear for every T, and exactly so for T = 1 or two modes. That is the function whose root is sought here.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import gmpy2
from gmpy2 import mpfr, mpq

from bigtheta.numeric.transfer.arithmetic import Mpfr, Mpq, working

Parts: TypeAlias = Callable[[int, int, Mpq, float], tuple[Mpfr, Mpfr]]
"""(j, m, η, digits) ↦ log Σ b_k² λ_k^j |1 − ηλ_k|^m over the modes with ηλ_k ≤ 1, and over the others."""

MAX_STEPS = 500


class Optimum(NamedTuple):
    """A learning rate, and a bound on its distance from η_∞,T."""

    eta: Mpq
    error: Mpq


def solve(parts: Parts, T: int, top: Mpq, bottom: Mpq, digits: float) -> Optimum:
    """The η at which P and N agree to `digits` digits; F's modes have eigenvalues from `bottom` to `top`.

    So the error is about 10^-digits / T: small enough for the powers (1 − ηλ_k)^2T to keep their digits.
    """
    if top == bottom:
        return Optimum(1 / top, mpq(0))
    m = 2 * T - 1
    low, high = 1 / top, (1 / bottom if bottom else None)
    eta, accuracy, slope = 2 / (top + bottom), min(digits, 15), None
    strides = [gmpy2.inf()] * 2
    with working(digits, m):
        for _ in range(MAX_STEPS):
            log_p, log_n = parts(1, m, eta, accuracy)
            mismatch = log_n - log_p
            noise = gmpy2.exp10(-accuracy)
            if abs(mismatch) > 3 * noise:
                low, high = (low, eta) if mismatch > 0 else (eta, high)
            elif accuracy == digits and slope is not None:
                return Optimum(eta - mpq(mismatch / slope), mpq(2 * noise / slope))

            known = min(accuracy, max(0.0, -float(gmpy2.log10(abs(mismatch)))))
            slope_accuracy = min(accuracy, max(10, accuracy - known + 2))
            log_dp, log_dn = parts(2, m - 1, eta, slope_accuracy)
            fall, rise = gmpy2.exp(log_dp - log_p), gmpy2.exp(log_dn - log_n)
            slope = m * (fall + rise)
            step = -gmpy2.expm1(mismatch / m) / (rise * gmpy2.exp(mismatch / m) + fall)
            step *= 1 - 4 * gmpy2.exp10(-slope_accuracy)  # rounding must not carry it past a root at the bracket's end

            proposal = eta + mpq(step)
            stalled = known < 1 and abs(step) > strides[-2] / 2
            if high is not None and (stalled or not low < proposal < high) and abs(mismatch) > 3 * noise:
                proposal = _bisect(low, high, 1 / top)
            strides.append(abs(proposal - eta))
            eta, accuracy = proposal, min(digits, max(accuracy, 4 * known + 4))
    raise ValueError(f"the optimal learning rate did not settle to {digits:.0f} digits in {MAX_STEPS} steps")


def _bisect(low: Mpq, high: Mpq, origin: Mpq) -> Mpq:
    """A point inside the bracket; the distance from `origin` may have any size, so a wide one is halved in its log."""
    near, far = low - origin, high - origin
    if 0 < 4 * near < far:
        return origin + mpq(gmpy2.sqrt(mpfr(near * far)))
    return (low + high) / 2
