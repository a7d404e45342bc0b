"""The power-law sum W = Σ_{k≥2} f(k), f(k) = k^-u (1 − η k^-α)^m, at a cost that does not grow with m.

By the Abel–Plana formula the sum from N on is its integral plus a correction that depends only on f near N, provided
that the factor (1 − η k^-α)^m changes by less than e^2π from one k to the next. For large m this is so while f is
still negligible, and W is a beta function. Otherwise the first terms are added one by one, and the Euler–Maclaurin
series gives the correction.
"""

import functools
import itertools
import math
from operator import mul

import gmpy2
import mpmath
from gmpy2 import mpfr, mpq, mpz

from bigtheta.numeric.transfer.arithmetic import Mpfr, Mpq, inverse_power, working


def power_sum(alpha: Mpq, u: Mpq, m: int, eta: Mpq, digits: float) -> Mpfr:
    """W with relative error 10^-digits if η ≤ 2. For larger η, W / (η − 1)^m with that absolute error."""
    with working(digits, m):
        tolerance = gmpy2.exp10(-digits - 2)
        one = mpfr(1)
        unit = max(one, mpfr(eta - 1))
        a, minus_u, rate, p = mpfr(alpha), mpfr(-u), mpfr(eta), mpfr((u - 1) / alpha)
        eigenvalue, weight, power = inverse_power(alpha), inverse_power(u), mpz(m)

        def is_smooth(k: int, y: Mpfr, limit: float) -> bool:
            """Whether log (1 − y)^m changes by at most `limit` for each step in k."""
            return not 0.5 < y < 2 and bool(a * m * y <= limit * k * abs(1 - y))

        start = _first_that_counts(float(alpha), float(u), m, float(eta), digits) if eta <= 2.5 else 2
        if start > 2 and is_smooth(start, rate * eigenvalue(start), 5):
            log_beta = gmpy2.lngamma(p) + gmpy2.lngamma(m + 1) - gmpy2.lngamma(m + 1 + p)
            return gmpy2.exp(log_beta - p * gmpy2.log(rate) - m * gmpy2.log(unit)) / a

        total, attempt, stable = mpfr(0), int(0.8 * digits) + 4, eta <= 2
        for k in itertools.count(start):
            y = rate * eigenvalue(k)
            f = weight(k) * (one - y if stable else (one - y) / unit) ** power
            if k >= attempt or k % 8 == 0:
                allowed = tolerance * (total + f if stable else 1)
                if weight(k) * (max(one, y - one) / unit) ** power * (one + k / (a * p)) <= allowed:
                    break
            if k >= attempt and is_smooth(k, y, 1.5):
                integral = f * k / a * _integral(p, m, y, tolerance)
                allowed += tolerance * integral if stable else 0
                correction = _correction(a, minus_u, m, y, k, allowed / abs(f), int(digits) + 16)
                if correction is not None:
                    return total + integral + f * correction
                attempt = k + k // 2
            total += f
        return total


def _first_that_counts(alpha: float, u: float, m: int, eta: float, digits: float) -> int:
    """An index up to which the terms are negligible beside the largest one.

    With z = m η k^-α, a term is at most k^-u e^-z, which peaks at z = u/α.
    """
    if m * eta <= digits:
        return 2
    log_peak = max(math.log(4), math.log(m * eta * alpha / u) / alpha)
    log_peak = math.log(math.ceil(math.exp(log_peak)))
    depth = (u + 1) * log_peak - m * math.log1p(-eta * math.exp(-alpha * log_peak)) + (digits + 3) * math.log(10)
    z = depth
    for _ in range(6):  # falls towards the root of u log k + z = depth, so every iterate is safe
        z = depth - u / alpha * max(0, math.log(m * eta / z))
    return max(2, int((m * eta / z) ** (1 / alpha)))


def _integral(p: Mpfr, m: int, y: Mpfr, tolerance: Mpfr) -> Mpfr:
    """∫₀¹ v^(p−1) (1 − yv)^m dv / (1 − y)^m, by parts again and again: for y < 1 all terms are positive."""
    odds = y / (1 - y)
    total = term = 1 / p
    for i in range(m):
        ratio = (m - i) * odds / (p + (i + 1))
        term *= ratio
        total += term
        if abs(term) < tolerance * abs(total) and abs(ratio) < 0.5:
            break
    return total


def _correction(alpha: Mpfr, minus_u: Mpfr, m: int, y: Mpfr, N: int, tolerance: Mpfr, order: int) -> Mpfr | None:
    """(Σ_{k≥N} f − ∫_N^∞ f) / f(N) by Euler–Maclaurin, or None if it is not within tolerance by the given order.

    The Taylor coefficients of F(t) = f(N + Nt) / f(N) follow from (1 + t) F′ = h − u F, where h solves
    ((1 + t)^α / y − 1) h = m α F. The binomial series ends if α is whole, and the cost is then linear in the order.
    """
    drive, binomial = m * alpha * y / (1 - y), 1 / (y - 1)
    binomials: list[Mpfr] = []  # those of (1 + t)^α / (y − 1), from the first power on
    h: list[Mpfr] = []
    F, unit = mpfr(1), mpfr(N)
    total, last = mpfr(0.5), gmpy2.inf()
    for n in range(1, order):
        h.append(sum(map(mul, binomials, reversed(h)), drive * F))
        F = gmpy2.fma(minus_u - (n - 1), F, h[-1]) / n
        if binomial and (binomial := binomial * (alpha - (n - 1)) / n):
            binomials.append(binomial)
        if n % 2:
            unit /= N * N
            term = _bernoulli_over_index(n + 1) * F * unit
            total -= term
            size = abs(term)
            if size < tolerance and last < 100 * tolerance:  # one term alone can be small by chance
                return total
            last = size
    return None


@functools.cache
def _bernoulli_over_index(n: int) -> Mpq:
    numerator, denominator = mpmath.bernfrac(n)
    return mpq(numerator, denominator * n)
