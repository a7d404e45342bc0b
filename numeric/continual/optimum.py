"""The strength that minimises the risk under i.i.d. teachers.

Write z = v_z/v_x, W = ‖w*‖², S = tr Σ, and ′ for the derivative in u = 1 − b, which falls as λ rises. The risk is
R = K (1 − a^T) + W a^T − 2S (1 − b^T)/T + S with K of `Resolvent.floor`, so

    R′ = [K′ (1 − a^T) + p K] − [p W + 2S b^(T−1)],    p = −(a^T)′,

a cost of learning faster less a gain, both positive. R′ changes sign at most once (notes/continual.md has the proof),
so a bracketed root is the global minimum.
"""

from collections.abc import Callable
from fractions import Fraction

from bigtheta.numeric.continual.resolvent import Resolvent
from bigtheta.numeric.precision import Context, Mpf, context, rounded

GUARD_DIGITS = 12
"""At the root, log λ and the exponent of a^T are below 1e6 for any input that can be read."""


def scaled_optimum(alpha: Fraction, z: Fraction, W: Fraction, S: Fraction, T: int, digits: int) -> Mpf:
    """λ*/v_x in [0, ∞], in the context of `digits + GUARD_DIGITS`."""
    ctx = context(digits + GUARD_DIGITS)
    if not (z or W or S):
        raise ValueError("vz = signal = teacher_var = 0: the risk is 0 for every lam; one of them must be above 0")
    if not (W or S):
        return ctx.inf  # the start is the teacher, and learning only adds noise
    if T == 1:
        return rounded(ctx, z / (W + S))  # ridge regression, whose best strength is noise over signal
    if not (z or S):
        return ctx.zero  # R = W a^T

    noise, signal, spread = (rounded(ctx, value) for value in (z, W, S))

    def imbalance(log_ell: Mpf) -> Mpf:
        cost, gain = _slope(Resolvent.at(ctx, alpha, ctx.exp(log_ell)), noise, signal, spread, T)
        # log(gain/cost) grows like T/λ below the root; asinh makes that nearly linear in log λ.
        return ctx.asinh(ctx.ln(gain / cost))

    # Theorem 6, changed so that it is positive for every T and right when the noise dominates.
    ratio = 2 * alpha * (T * W + S) / (z + S * (1 + alpha))
    guess = rounded(ctx, 2 * alpha * T) / ctx.log1p(rounded(ctx, ratio))
    return ctx.exp(_rising_root(ctx, imbalance, ctx.ln(guess), tolerance=ctx.mpf(10) ** -(digits + 2)))


def _slope(P: Resolvent, z: Mpf, W: Mpf, S: Mpf, T: int) -> tuple[Mpf, Mpf]:
    """The two brackets of R′, for 0 < λ < ∞."""
    alpha, u, b, r = P.alpha, P.u, P.b, P.r
    a_T, one_minus_a_T = P.a_power(T)
    b_T, _ = P.b_power(T)
    p = 2 * T * a_T * r / (b * (r + u))
    floor_slope = 2 * (alpha * z / (b * b) + S * (r * r + alpha)) / (r + alpha) ** 2
    return floor_slope * one_minus_a_T + p * P.floor(z, S), p * W + 2 * S * b_T / b


def _rising_root(ctx: Context, f: Callable[[Mpf], Mpf], guess: Mpf, *, tolerance: Mpf) -> Mpf:
    """The point where f turns from negative to positive: doubling steps bracket it, the Pegasus method closes in.

    The search ends on a sign change within `tolerance`, never on a small residual as mpmath's solvers do.
    """
    x, fx = guess, f(guess)
    step = ctx.mpf(-0.25 if fx > 0 else 0.25)
    other, f_other = x, fx
    while fx * f_other > 0:
        other, f_other = x, fx
        x, step = x + step, 2 * step
        fx = f(x)
    while fx and abs(other - x) > tolerance:
        step = (other - x) * fx / (fx - f_other)
        new = x + (step if abs(step) > tolerance / 2 else ctx.sign(step) * tolerance / 2)
        f_new = f(new)
        if f_new * fx < 0:
            other, f_other = x, fx
        else:
            f_other *= fx / (fx + f_new)
        x, fx = new, f_new
    return x
