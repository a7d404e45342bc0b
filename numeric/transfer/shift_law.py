"""The law of η_n,T − η_∞,T at large width n: the normal law of Theorem 1, with its mean to order 1/n."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import scipy

from bigtheta.numeric.inputs import real
from bigtheta.numeric.precision import Mpf
from bigtheta.numeric.transfer import double_sums
from bigtheta.numeric.transfer.spectrum import Spectrum

LEAST_WIDTH = 30
MAX_MEAN, MAX_DEVIATION = 0.01, 0.1
"""The expansion is not used where its mean or its deviation exceeds these shares of η_∞,T."""


@dataclass(frozen=True)
class ShiftLaw:
    """N(mu/n, sigma²/n)."""

    eta: float
    mu: float
    sigma: float

    @classmethod
    def of(cls, spectrum: Spectrum, T: int) -> "ShiftLaw":
        """Expand L′_n(η + δ) = 0 to second order in A_n − Σ, and take the mean:

            mu = −(B′ − V′/2κ + L‴ V/2κ²)/κ,

        where L_n has the mean L + B/n with B = η² Q_T/2 (Lemma 19), and L′_n has the variance V/n with V = T² σ_F².
        Theorem 1 has no need of mu, but it grows with tr Σ, and so rules a flat spectrum up to large widths.
        """
        sigma, kappa = spectrum.sigma_eta(T, digits=8), spectrum.curvature(T)
        eta = real("eta", spectrum.eta_opt(T))
        step = Fraction(1, 1000 * T) * eta

        def slope(function: Callable[[Fraction], Mpf]) -> Mpf:
            return (function(eta + step) - function(eta - step)) / float(2 * step)

        B1 = slope(lambda x: spectrum.bias_coefficient(T, x, digits=8) * float(x) * float(x) / 2)
        V1 = slope(lambda x: T * T * spectrum._double_sum(double_sums.score_variance, T, x, 8))
        mu = -(B1 - V1 / (2 * kappa) + spectrum.loss_derivative(eta, T, 3, digits=8) * sigma**2 / 2) / kappa
        return cls(float(eta), float(mu), float(sigma))

    @property
    def least_width(self) -> float:
        return max(LEAST_WIDTH, abs(self.mu) / (MAX_MEAN * self.eta), (self.sigma / (MAX_DEVIATION * self.eta)) ** 2)

    def chance(self, n: float, low: float, high: float) -> float:
        """That the shift lies between `low` and `high`."""
        mean, deviation = self.mu / n, self.sigma / math.sqrt(n)
        return float(scipy.special.ndtr((high - mean) / deviation) - scipy.special.ndtr((low - mean) / deviation))

    def distance(self, n: float, confidence: float) -> float:
        """The distance that the shift stays within with this probability."""
        most = 2 * (abs(self.mu) / n + self.sigma / math.sqrt(n) * float(scipy.special.ndtri((1 + confidence) / 2)))
        return most * float(scipy.optimize.brentq(lambda x: self.chance(n, -x * most, x * most) - confidence, 0, 1))
