"""A rigorous bracket for the optimal strength λ* of continual regression, from the square roots of Theorem 3.

Those formulas cancel badly. Balls show when they have, and the precision is then doubled.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb

from bigtheta.numeric.brackets.balls import Bracket, ball, midpoint, precision, sign
from bigtheta.numeric.inputs import Number, horizon, real
from bigtheta.numeric.precision import checked_digits

MAX_BITS = 2**16


def lambda_bracket(
    alpha: Number, vx: Number, vz: Number, signal: Number, teacher_var: Number, T: Number, *, digits: int = 15
) -> Bracket:
    """Enclose λ* in a relative width of at most 10^−digits.

    What is certified: the corrected risk of Corollary 4 falls at the lower end and rises at the upper end, so a local
    minimiser lies between them. That it is the global one is proved by hand, in notes/continual.md.
    """
    alpha, vx = real("alpha", alpha, above=0, at_most=1), real("vx", vx, above=0)
    vz, W = real("vz", vz, at_least=0), real("signal", signal, at_least=0)
    S, T, digits = real("teacher_var", teacher_var, at_least=0), horizon(T), checked_digits(digits)
    if not (W or S):
        raise ValueError("signal = teacher_var = 0: the risk never rises with lam; one of them must be above 0")
    if not vz and (not S or T == 1):
        raise ValueError("vz = 0: with one teacher the best lam is 0, where no sign changes; vz must be above 0")

    def slope(ell: Fraction) -> arb:
        return _risk_slope(ball(ell), ball(alpha), ball(vz / vx), ball(W), ball(S), T)

    lower, upper = _enclose(slope, digits)
    return Bracket(lower * vx, upper * vx)


def _risk_slope(ell: arb, alpha: arb, z: arb, W: arb, S: arb, T: int) -> arb:
    """The derivative in l = λ/v_x, with z = v_z/v_x and c scaled by v_x, of

    z c (1 − a^T)/(1 − a) + W a^T + 2S [(1 − b)/(1 − a) + (b^T − 1)/T + a^T (2b − a − 1)/(2 − 2a)].
    """
    D = (ell * ell + 2 * ell * (1 + alpha) + (1 - alpha) * (1 - alpha)).sqrt()
    dD = (ell + 1 + alpha) / D
    a, da = (1 - alpha + (ell * (1 + alpha) + (1 - alpha) * (1 - alpha)) / D) / 2, 2 * alpha * ell / (D * D * D)
    b, db = (1 - alpha - ell + D) / 2, (dD - 1) / 2
    c, dc = (dD - 1) / 2, -2 * alpha / (D * D * D)
    a_T, b_T = (T * a.log()).exp(), (T * b.log()).exp()
    da_T, db_T = T * a_T * da / a, T * b_T * db / b

    # All that is divided by 1 − a, and its derivative.
    top = z * c * (1 - a_T) + S * (2 - 2 * b + a_T * (2 * b - a - 1))
    dtop = z * (dc * (1 - a_T) - c * da_T) + S * (-2 * db + da_T * (2 * b - a - 1) + a_T * (2 * db - da))
    return (dtop + top * da / (1 - a)) / (1 - a) + W * da_T + 2 * S * db_T / T


def _enclose(slope: Callable[[Fraction], arb], digits: int) -> Bracket:
    """Two close positive points, with `slope` certainly negative at the lower and positive at the upper."""
    bits = 64
    nudge = 1 + Fraction(1, 10 ** (digits + 2))
    lower: Fraction | None = None
    upper: Fraction | None = None
    guesses: list[Fraction] = []
    while lower is None or upper is None or (upper - lower) * 10**digits > lower:
        halving = not guesses
        point = _next_point(lower, upper) if halving else guesses.pop()
        while True:
            with precision(bits):
                side = sign(slope(point))
            if side:
                break
            bits, point = 2 * bits, point * nudge  # no precision would help if the point were the root itself
            if bits > MAX_BITS:
                raise ValueError(f"the parameters are too extreme: a bracket would need more than {MAX_BITS} bits")
        lower, upper = (point, upper) if side < 0 else (lower, point)
        if lower and upper:
            guesses = _around_secant(slope, lower, upper, bits, digits) if halving else guesses
            guesses = [guess for guess in guesses if lower < guess < upper]
    return Bracket(lower, upper)


def _around_secant(
    slope: Callable[[Fraction], arb], lower: Fraction, upper: Fraction, bits: int, digits: int
) -> list[Fraction]:
    """Two points that are likely to enclose the root, with half as many bits again. Only their signs are trusted."""
    known = _exponent(lower / (upper - lower))
    if known < 16:
        return []
    with precision(bits + 2 * known):
        left, right = slope(lower), slope(upper)
        root = ball(lower) + ball(upper - lower) * left / (left - right)
    margin = Fraction(2) ** (_exponent(lower) - min(3 * known // 2, _exponent(Fraction(10**digits)) + 3))
    return [midpoint(root) - margin, midpoint(root) + margin] if root.is_finite() else []


def _next_point(lower: Fraction | None, upper: Fraction | None) -> Fraction:
    """Double the exponent until both ends are known, then halve its range, then halve the interval."""
    if lower is None:
        return Fraction(1) if upper is None else Fraction(2) ** (2 * _exponent(upper) - 1)
    if upper is None:
        return Fraction(2) ** (2 * _exponent(lower) + 1)
    if upper > 8 * lower:
        return Fraction(2) ** ((_exponent(lower) + _exponent(upper)) // 2)
    return (lower + upper) / 2


def _exponent(value: Fraction) -> int:
    return round(math.log2(value.numerator) - math.log2(value.denominator))
