"""The moments of P = λd (XᵀX + λd)⁻¹ as n, d → ∞, in a form that never subtracts close numbers.

Theorem 3 gives b = E P, a = E P² and c through D = √(l² + 2l(1+α) + (1−α)²), where l = λ/v_x. As printed they cancel:
c loses 60 digits at λ = 1e30. Three quantities in [0, 1] carry the same information,

    u = 1 − b,    b,    r = (α − u)/b,

and everything else is a product or quotient of their sums. As λ rises from 0 to ∞, u falls from α to 0 and r rises from
0 to α, except that r = 1 throughout when α = 1.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from bigtheta.numeric.precision import Context, Mpf, rounded


@dataclass(frozen=True)
class Resolvent:
    """The moments at one strength, at the precision of `ctx`."""

    ctx: Context
    alpha: Mpf
    u: Mpf
    b: Mpf
    r: Mpf

    @classmethod
    def at(cls, ctx: Context, exact_alpha: Fraction, ell: Mpf) -> Self:
        """At the scaled strength `ell` = λ/v_x, which may be 0 or ∞. α is exact, because 1 − α may be tiny."""
        alpha, rest = rounded(ctx, exact_alpha), rounded(ctx, 1 - exact_alpha)
        if not ell:
            return cls(ctx, alpha, u=alpha, b=rest, r=ctx.zero if rest else ctx.one)
        if ctx.isinf(ell):
            return cls(ctx, alpha, u=ctx.zero, b=ctx.one, r=alpha)
        lower_terms = 2 * ell * (1 + alpha) + rest * rest
        D = ctx.sqrt(ell * ell + lower_terms)
        u = 2 * alpha / (1 + alpha + ell + D)
        b = (rest + lower_terms / (D + ell)) / 2
        return cls(ctx, alpha, u=u, b=b, r=ell * u / (b * b))

    @property
    def a(self) -> Mpf:
        return self.alpha * self.b / (self.r + self.u)

    @property
    def one_minus_a(self) -> Mpf:
        return self.u * (self.r + self.alpha) / (self.r + self.u)

    @property
    def scaled_c(self) -> Mpf:
        """v_x c, which is infinite at α = 1, λ = 0."""
        return self.u * self.u / (self.b * (self.r + self.u)) if self.b else self.ctx.inf

    def floor(self, z: Mpf, S: Mpf) -> Mpf:
        """K, the limit of E‖w_T − w*‖² as T → ∞, for z = v_z/v_x and S = tr Σ.

        Each task shrinks that distance by the factor a, then adds v_z c + S E(1 − P)². K is the fixed point.
        """
        if not self.b:
            return self.ctx.inf if z else S
        return self.u * (z / self.b + S * (1 + self.r)) / (self.r + self.alpha)

    def a_power(self, T: int) -> tuple[Mpf, Mpf]:
        """a^T and 1 − a^T."""
        return self._power(self.a, self.one_minus_a, T)

    def b_power(self, T: int) -> tuple[Mpf, Mpf]:
        """b^T and 1 − b^T."""
        return self._power(self.b, self.u, T)

    def _power(self, x: Mpf, one_minus_x: Mpf, T: int) -> tuple[Mpf, Mpf]:
        ctx = self.ctx
        exponent = T * (ctx.log1p(-one_minus_x) if one_minus_x < x else ctx.ln(x))
        power = ctx.exp(exponent)
        return power, (1 - power if exponent < -1 else -ctx.expm1(exponent))
