"""A rigorous bracket for the optimal learning rate η_∞,T of the power-law model.

By Appendix F of "Fast Learning Rate Transfer for Gradient Descent in Sketched Linear Regression", η_∞,T is the zero of

    F_T(η) = W(η) − (η − 1)^m,    W(η) = Σ_{k≥2} k^−u (1 − η k^−α)^m,    u = α + β,    m = 2T − 1.

m is odd, so F_T falls strictly, and a certified change of sign encloses the one global minimiser of the loss.
"""

import math

from flint import arb

from bigtheta.numeric.brackets.balls import Bracket, ball, midpoint, precision, sign
from bigtheta.numeric.inputs import Number, horizon, real, show
from bigtheta.numeric.precision import checked_digits

MAX_DIGITS = 100
MAX_EXPONENT = 100
"""The largest α and β."""

MAX_SECANT_STEPS = 30


def eta_bracket(alpha: Number, beta: Number, T: Number, *, digits: int = 15) -> Bracket:
    """Enclose η_∞,T in a width of at most 10^−digits (2 − η_∞,T), which fixes the gap to the edge to `digits` too."""
    alpha = real("alpha", alpha, above=1, at_most=MAX_EXPONENT)
    beta = real("beta", beta, above=1, at_most=MAX_EXPONENT)
    m, digits = 2 * horizon(T) - 1, checked_digits(digits, at_most=MAX_DIGITS)
    bits = math.ceil(digits * math.log2(10)) + 20

    # Mode k is damped by e^−x, with x about 2m k^−α, and the mass of W in x follows a Gamma law of shape p.
    # That law has less than e^−t of its mass beyond `reach`. These estimates set the cost; no bound rests on them.
    p, t = float((alpha + beta - 1) / alpha), bits * math.log(2) + 15
    reach = math.ceil(p + math.sqrt(2 * p * t) + t)
    with precision(bits + 3 * reach + m.bit_length()):
        W = _UpperModes(ball(alpha), ball(alpha + beta), m, reach=reach, bits=bits)
        eta = midpoint(_approximate_root(W, bits))
        half_width = (2 - eta) / (4 * 10**digits)
        bracket = Bracket(eta - half_width, eta + half_width)
        if 0 < bracket.lower < bracket.upper < 2:
            signs = [sign(W(end) - (end - 1) ** m) for end in map(ball, bracket)]
            if signs == [1, -1]:
                return bracket
    raise ArithmeticError(f"no change of sign was certified at alpha = {show(alpha)}, beta = {show(beta)}, T = {T}")


class _UpperModes:
    """W(η) for 0 < η ≤ 2, as a ball. The number of terms does not grow with T.

    The modes k ≥ N are Σ_j C(m, j) (−η)^j ζ(u + jα, N), by the binomial theorem. Cut anywhere, the expansion of
    (1 − x)^m errs by at most its next term when 0 ≤ x ≤ 1, and so does this series. Its terms reach e^(2m N^−α) times
    the first, so N is where that exponent falls to `reach`. The modes k < N are added downwards until the rest is
    negligible.
    """

    def __init__(self, alpha: arb, u: arb, m: int, *, reach: int, bits: int) -> None:
        self.alpha, self.u, self.m = alpha, u, m
        self.tolerance = arb(2) ** -bits
        self.N = max(2, math.ceil(midpoint((arb(2 * m) / reach) ** (1 / alpha))))
        self.series: list[arb] = []
        binomial, negligible = arb(1), self.tolerance * arb(-reach).exp() * u.zeta(arb(self.N))
        while not self.series or self.series[-1] * 2 ** len(self.series) > negligible:
            j = len(self.series)
            self.series.append(binomial * (u + j * alpha).zeta(arb(self.N)))
            binomial *= arb(m - j) / (j + 1)

    def __call__(self, eta: arb) -> arb:
        alpha, u, m = self.alpha, self.u, self.m
        total = _up_to(self.series[-1])
        for coefficient in reversed(self.series[:-1]):
            total = coefficient - eta * total
        # While k^−α is above this the terms rise with k, so those up to k sum to less than k times the last.
        peak = u / (eta * (m * alpha + u))
        for k in range(self.N - 1, 1, -1):
            eigenvalue = arb(k) ** -alpha
            term = arb(k) ** -u * (m * (-eta * eigenvalue).log1p()).exp()
            if eigenvalue > peak and not k * term > self.tolerance * total:
                return total + _up_to(k * term)
            total += term
        return total


def _up_to(bound: arb) -> arb:
    """A ball that holds every number no larger in size than `bound`."""
    return bound.union(-bound)


def _approximate_root(W: _UpperModes, bits: int) -> arb:
    """The secant method on 1 + W(η)^(1/m) − η. W^(1/m) is an ℓ^m norm, convex with a slope between −½ and 0."""

    def residual(eta: arb) -> arb:
        return (1 + (W(eta).log() / W.m).exp() - eta).mid()

    previous = arb(2)
    step = previous_residual = residual(previous)
    for _ in range(MAX_SECANT_STEPS):
        eta = (previous + step).mid()
        if abs(step) < (2 - eta) * arb(2) ** (10 - bits):
            break
        current_residual = residual(eta)
        step = (step * current_residual / (previous_residual - current_residual)).mid()
        previous, previous_residual = eta, current_residual
    return eta
