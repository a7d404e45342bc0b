"""The source–capacity model of Assumption 1, with infinitely many modes."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq

from bigtheta.numeric.inputs import MAX_HORIZON, Number, real, whole
from bigtheta.numeric.precision import Mpf, checked_digits, context, exported
from bigtheta.numeric.transfer.arithmetic import LOG_ZERO, Arithmetic, Mpfr, Mpq, log_abs, log_add, to_mpf, working
from bigtheta.numeric.transfer.decay import Decay, Measure
from bigtheta.numeric.transfer.entries import MAX_MODES, Powers, literal
from bigtheta.numeric.transfer.model import Model
from bigtheta.numeric.transfer.power_sum import power_sum
from bigtheta.numeric.transfer.rules import power_rule
from bigtheta.numeric.transfer.spectrum import Spectrum

if TYPE_CHECKING:
    from bigtheta.numeric.transfer.draws import Draws

MAX_EXPONENT = 1000
"""The largest α or β."""


class PowerLaw(Model):
    """λ_k = k^-α and b_k² = k^-β for k = 1, 2, …, with α, β > 1.

    >>> float(PowerLaw(alpha=2, beta="1.25").eta_opt(T=10))  # doctest: +ELLIPSIS
    1.777838546835...
    """

    alpha: Fraction
    beta: Fraction

    def __init__(self, alpha: Number, beta: Number) -> None:
        for name, value in (("alpha", alpha), ("beta", beta)):
            self.__dict__[name] = real(name, value, above=1, at_most=MAX_EXPONENT)

    @property
    def rho(self) -> Fraction:
        """ρ = (β − 1)/α: the tuned loss falls like T^-ρ."""
        return (self.beta - 1) / self.alpha

    @property
    def s(self) -> Fraction:
        """s = (α − 1)/α: tr Σ(I − ηΣ)^T falls like T^-s."""
        return (self.alpha - 1) / self.alpha

    def tail_sum(self, u: Number, m: Number, eta: Number, *, digits: Number = 15) -> Mpf:
        """W_u(m; η) = Σ_{k≥2} k^-u (1 − η k^-α)^m of Lemma 8, for 0 ≤ η ≤ 2."""
        u = real("u", u, above=1, at_most=100 * MAX_EXPONENT)
        m = whole("m", m, at_least=0, at_most=10 * MAX_HORIZON)
        eta, digits = real("eta", eta, at_least=0, at_most=2), checked_digits(digits)
        return exported(+to_mpf(context(digits), power_sum(mpq(self.alpha), mpq(u), m, mpq(eta), digits)))

    def truncate(self, d: Number) -> Spectrum:
        """The first d modes. They stay exact: k^-α is not rounded to a double."""
        d = whole("d", d, at_least=1, at_most=MAX_MODES)
        return Spectrum(Powers(self.alpha, d), Powers(self.beta, d))

    def simulate(
        self, n: Number, T: Number, draws: Number = 256, seed: Number = 0, bounds: Sequence[Number] | None = None
    ) -> "Draws":
        """Draw sketches of width n, with no truncation, and tune the rate of each over η ≥ 0, or within `bounds`."""
        from bigtheta.numeric.transfer.simulation import simulate_power_law  # the sums need no scipy

        eta_opt = float(self.eta_opt(T))
        return simulate_power_law(
            self.alpha, self.beta, eta_opt=eta_opt, n=n, T=T, draws=draws, seed=seed, bounds=bounds
        )

    _max_double_sum_rate = 2
    _largest = mpq(1)
    _support = mpq(1), mpq(0)

    def _parts(self, j: int, m: int, eta: Mpq, digits: float) -> tuple[Mpfr, Mpfr]:
        alpha = mpq(self.alpha)
        tail = power_sum(alpha, mpq(self.beta) + j * alpha, m, eta, digits)
        with working(digits, m):
            first, nothing = m * log_abs(1 - eta), mpfr(LOG_ZERO)
            if eta <= 1:
                return log_add(gmpy2.log(tail), first), nothing
            if eta <= 2:
                return gmpy2.log(tail), first
            # Past the edge the first mode outweighs all those of the other sign.
            return nothing, first + gmpy2.log1p(-tail if m % 2 else tail)

    def _measure(self, j: int, weighted: bool, eta: Mpq, reach: int, digits: float, xp: Arithmetic) -> Measure:
        alpha = xp.number(mpq(self.alpha))
        p = mpq(weighted * self.beta + j * self.alpha - 1) / mpq(self.alpha)
        log_k, log_weight = power_rule(alpha, xp.number(p), float(gmpy2.log1p(reach * eta)), digits, xp)
        below_one = 1 - xp.number(10 ** (-digits - 2))  # for α near 1, 2 · 2^-α may round to 1
        rate = -xp.log1p(-np.minimum(xp.number(eta) * xp.exp(-alpha * log_k), below_one))
        zero, one = xp.array([0]), xp.array([1])
        return [
            Decay(eta > 1, log_abs(1 - eta), zero, zero, one),
            Decay(False, mpfr(0), rate, log_weight, one.repeat(len(rate))),
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PowerLaw) and (self.alpha, self.beta) == (other.alpha, other.beta)

    def __hash__(self) -> int:
        return hash((self.alpha, self.beta))

    def __reduce__(self) -> tuple[Any, ...]:
        return PowerLaw, (self.alpha, self.beta)

    def __repr__(self) -> str:
        return f"PowerLaw(alpha={literal(self.alpha)}, beta={literal(self.beta)})"
