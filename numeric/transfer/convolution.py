"""Double sums over modes, as one sum over time.

The paper's kernels are sums of x^n y^(M−n), so a double sum over modes is a convolution Σ_n (n + 1) A(n) B(M − n) of
two single sums A(n) = Σ_k a_k r_k^n, r_k = 1 − ηλ_k, as in Eq. 32. One rule in n serves every pair of modes. No
kernel matrix is formed, and no difference r_j − r_k is ever divided by.
"""

import itertools
import math

import gmpy2
import numpy as np

from bigtheta.numeric.transfer.arithmetic import DOUBLE, LOG_ZERO, ROUNDOFF, Arithmetic, Array, Mpfr, log_abs, working
from bigtheta.numeric.transfer.decay import Logs, Measure, evaluate
from bigtheta.numeric.transfer.rules import geometric_rule


def convolve(A: Measure, B: Measure, M: int, total: int, digits: float, xp: Arithmetic) -> tuple[Mpfr, float]:
    """log Σ_{n=0}^M (n + 1) A(n) B(total − n) for an even total ≥ M, and a bound on its rounding error.

    The sum must be positive. Call it within a `working` precision of `digits` digits.
    """
    rule = geometric_rule(M, digits, xp)
    top = max(decay.top for decay in A + B)
    times = np.array([rule.n, rule.rest + xp.number(total - M)])
    weights = (rule.n + 1) * [rule.plain if a.negative == b.negative else rule.alternating for a in A for b in B]
    if xp is not DOUBLE:
        counting = _counting(A, B, times.astype(float), weights.astype(float), top, digits)
        times, weights = times[:, counting], weights[:, counting]
    used = weights != 0
    level, rest = (logs[used] for logs in _products(A, B, times, top, digits, xp))
    peak = np.argmax(level + rest)
    terms = weights[used] * xp.exp((level - level[peak]) + (rest - rest[peak]))
    value = terms.sum()
    with working(digits, total):
        result = log_abs(gmpy2.mpfr(value)) + rest[peak] + level[peak] + total * top
    if xp is not DOUBLE:
        return result, 0.0
    # Errors in the weights and nodes move every term alike; those of single terms add in quadrature.
    shared = sum(max(abs(decay.log_weight).max() for decay in measure) for measure in (A, B)) + math.log(total + 1)
    separate = np.linalg.norm(terms / value * (abs(rest) + 8)) if rest[peak] > LOG_ZERO / 2 else 0
    return result, float(ROUNDOFF * (shared + 3 * separate))


def _products(A: Measure, B: Measure, times: Array, unit: Mpfr, digits: float, xp: Arithmetic) -> Logs:
    """log a(n) b(n′) for the columns (n, n′) of `times`, with a row for each a in A and b in B."""
    firsts = [evaluate(a, times[0], unit, digits, xp) for a in A]
    seconds = [evaluate(b, times[1], unit, digits, xp) for b in B]
    pairs = list(itertools.product(firsts, seconds))
    return Logs(np.array([a.level + b.level for a, b in pairs]), np.array([a.rest + b.rest for a, b in pairs]))


def _counting(A: Measure, B: Measure, times: Array, weights: Array, unit: Mpfr, digits: float) -> Array:
    """The nodes with a term that may show in `digits` digits, by a pass in doubles. At large T most have none."""
    level, rest = _products([a.rough() for a in A], [b.rough() for b in B], times, unit, 12, DOUBLE)
    with np.errstate(divide="ignore"):
        size, slack = level + rest + np.log(abs(weights)), 1e-9 * (abs(level) + abs(rest))
    least = (size - slack).max() - (digits + 2) * math.log(10) - math.log(size.size)
    return np.asarray((size + slack >= least).any(axis=0))
