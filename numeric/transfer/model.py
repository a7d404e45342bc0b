"""What every infinite-width model computes, from the few sums that each provides in its own way.

Statement numbers are those of *Fast Learning Rate Transfer for Gradient Descent in Sketched Linear Regression*.
Throughout, λ_k are the eigenvalues of Σ, b_k² the target's weights, r_k = 1 − ηλ_k, and S_j(m) = Σ b_k² λ_k^j r_k^m.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NoReturn

import gmpy2
from gmpy2 import mpfr, mpq

from bigtheta.numeric.inputs import Number, horizon, real, show, whole
from bigtheta.numeric.precision import Mpf, checked_digits, context, exported, rounded
from bigtheta.numeric.transfer import double_sums
from bigtheta.numeric.transfer.arithmetic import Arithmetic, Mpfr, Mpq, from_log, working
from bigtheta.numeric.transfer.decay import Measure
from bigtheta.numeric.transfer.optimum import Optimum, solve

MAX_ORDER = 20
MAX_CANCELLATION = 2500
"""Digits that may be lost to cancellation before a result is refused."""
CACHED_OPTIMA = 1024


class Model(ABC):
    """Gradient descent at infinite width. Results are `mpmath.mpf` with relative error at most 10^(1 − digits)."""

    _max_double_sum_rate: int | None = None

    def loss(self, eta: Number, T: Number, *, digits: Number = 15) -> Mpf:
        """L_∞,T(η) = ½ Σ b_k² (1 − ηλ_k)^2T, for any η ≥ 0."""
        return exported(self._derivative(0, _rate(eta), horizon(T), checked_digits(digits)))

    def loss_derivative(self, eta: Number, T: Number, order: Number = 1, *, digits: Number = 15) -> Mpf:
        """The derivative of L_∞,T in η of the given order. It keeps its digits near a root."""
        order = whole("order", order, at_least=1, at_most=MAX_ORDER)
        return exported(self._derivative(order, _rate(eta), horizon(T), checked_digits(digits)))

    def eta_opt(self, T: Number, *, digits: Number = 15) -> Mpf:
        """η_∞,T, the minimiser of the loss over η ≥ 0. It carries log₁₀ T more digits, for the gap to the edge."""
        T, digits = horizon(T), checked_digits(digits)
        eta, error = self._optimum(T, digits)
        resolved = _log10(eta / error) if error else digits + math.log10(T)
        return exported(rounded(context(math.ceil(resolved) + 5), eta))

    def edge_gap(self, T: Number, *, digits: Number = 15) -> Mpf:
        """2/λ_max − η_∞,T. It can be negative if the target's weight on the top eigenvalue is small or zero."""
        T, digits = horizon(T), checked_digits(digits)

        def gap(accuracy: float) -> tuple[Mpf, Mpf]:
            eta, error = self._optimum(T, accuracy)
            return rounded(context(digits), 2 / self._largest - eta), rounded(context(digits), error)

        return exported(_resolve("edge_gap", gap, digits, lambda: self._vanishes(1, 2 * T - 1, 2 / self._largest)))

    def loss_opt(self, T: Number, *, digits: Number = 15) -> Mpf:
        """L_∞,T(η_∞,T)."""
        T, digits = horizon(T), checked_digits(digits)
        return exported(self._derivative(0, self._optimum(T, digits).eta, T, digits))

    def curvature(self, T: Number, *, digits: Number = 15) -> Mpf:
        """κ_T = L″_∞,T(η_∞,T)."""
        return exported(self._curvature(horizon(T), checked_digits(digits)))

    def bias_coefficient(self, T: Number, eta: Number | None = None, *, digits: Number = 12) -> Mpf:
        """Q_T(η) of Lemma 19: width n raises the mean loss by η² Q_T / 2n. By default η = η_∞,T."""
        return exported(self._double_sum(double_sums.bias, horizon(T), eta, double_sums.checked(digits)))

    def fluctuation_norm(self, T: Number, eta: Number | None = None, *, digits: Number = 12) -> Mpf:
        """H_T = ‖N_T‖_F of Eq. 55: at width n the loss has variance H_T² / 2n. By default η = η_∞,T."""
        return exported(self._double_sum(double_sums.fluctuation, horizon(T), eta, double_sums.checked(digits)) ** 0.5)

    def sigma_loss(self, T: Number, *, digits: Number = 12) -> Mpf:
        """The limiting standard deviation of √n times the tuned loss (Theorem 1). It equals H_T / √2."""
        square = self._double_sum(double_sums.fluctuation, horizon(T), None, double_sums.checked(digits))
        return exported((square / 2) ** 0.5)

    def sigma_eta(self, T: Number, *, digits: Number = 12) -> Mpf:
        """The limiting standard deviation of √n η_n,T (Theorem 1): σ_F / |F′| = T σ_F / κ_T."""
        T, digits = horizon(T), double_sums.checked(digits)
        curvature = self._curvature(T, digits + 3)
        if not curvature:
            raise ValueError(
                f"sigma_eta is undefined at T = {show(T)}: the target lies in one eigenspace of Σ, "
                "so the curvature is 0 unless T = 1"
            )
        return exported(T * self._double_sum(double_sums.score_variance, T, None, digits) ** 0.5 / curvature)

    @abstractmethod
    def _parts(self, j: int, m: int, eta: Mpq, digits: float) -> tuple[Mpfr, Mpfr]:
        """log P and log N, each within 10^-digits, such that S_j(m) = P + (−1)^m N."""

    @abstractmethod
    def _measure(self, j: int, weighted: bool, eta: Mpq, reach: int, digits: float, xp: Arithmetic) -> Measure:
        """The function S_j(n) of n ≤ `reach`; with 1 in place of b_k² unless `weighted`."""

    @property
    @abstractmethod
    def _largest(self) -> Mpq:
        """λ_max."""

    @property
    @abstractmethod
    def _support(self) -> tuple[Mpq, Mpq]:
        """The supremum and the infimum of the positive eigenvalues on which the target has weight."""

    def _vanishes(self, j: int, m: int, eta: Mpq) -> bool:
        """Whether S_j(m) is known to be exactly zero, which no precision could show."""
        return False

    def _sum(self, j: int, m: int, eta: Mpq, digits: float) -> tuple[Mpf, Mpf]:
        """S_j(m), and a bound on its error."""
        ctx = context(math.ceil(digits) + 3)
        P, N = (from_log(ctx, log) for log in self._parts(j, m, eta, digits))
        size = P + N
        return P - N if m % 2 else size, ctx.ldexp(size, -int(digits * math.log2(10) + 0.5))

    def _derivative(self, order: int, eta: Mpq, T: int, digits: int) -> Mpf:
        m = 2 * T - order
        if m < 0:
            return context(digits).zero
        total = _resolve(
            "the derivative", lambda d: self._sum(order, m, eta, d), digits, lambda: self._vanishes(order, m, eta)
        )
        return (-1) ** order * math.perm(2 * T, order) * total / 2

    def _curvature(self, T: int, digits: int) -> Mpf:
        def curvature(accuracy: float) -> tuple[Mpf, Mpf]:
            eta, uncertainty = self._optimum(T, accuracy)
            value, error = self._sum(2, 2 * T - 2, eta, accuracy)
            if T > 1:
                slope, slack = self._sum(3, 2 * T - 3, eta, 3)
                error += (2 * T - 2) * (abs(slope) + slack) * rounded(context(3), uncertainty)
            return value, error

        return T * (2 * T - 1) * _resolve("curvature", curvature, digits, lambda: False)

    def _double_sum(self, formula: double_sums.Formula, T: int, eta: Number | None, digits: int) -> Mpf:
        given = None if eta is None else Optimum(_rate(eta, at_most=self._max_double_sum_rate), mpq(0))
        sums = double_sums.Sums(self._sum, self._measure)
        return double_sums.settle(formula, sums, T, lambda accuracy: given or self._optimum(T, accuracy), digits)

    @cached_property
    def _optima(self) -> dict[tuple[int, float], Optimum]:
        return {}

    def _optimum(self, T: int, digits: float) -> Optimum:
        key = T, max(digits, 15)
        optimum = self._optima.get(key)
        if optimum is None:
            if len(self._optima) >= CACHED_OPTIMA:
                self._optima.clear()
            optimum = self._optima[key] = solve(self._parts, T, *self._support, key[1])
        return optimum

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: make a new one")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)


def _rate(eta: Number, *, at_most: int | None = None) -> Mpq:
    return mpq(real("eta", eta, at_least=0, at_most=at_most))


def _log10(x: Mpq) -> float:
    with working(5):
        return float(gmpy2.log10(mpfr(x)))


def _resolve(name: str, estimate: Callable[[float], tuple[Mpf, Mpf]], digits: int, is_zero: Callable[[], bool]) -> Mpf:
    """Raise the accuracy of `estimate`, which gives a value and its error, until the value has `digits` digits."""
    accuracy = digits
    while True:
        value, error = estimate(accuracy)
        allowed = abs(value) * 7 / 10**digits
        if error <= allowed:
            return value
        if accuracy == digits and is_zero():
            return 0 * value
        if accuracy >= digits + MAX_CANCELLATION:
            raise ValueError(f"{name} cannot be told from 0: more than {MAX_CANCELLATION} digits cancel")
        missing = math.ceil(context(3).log10(error / allowed)) + 1 if error < abs(value) else max(accuracy, 15)
        accuracy = min(accuracy + missing, digits + MAX_CANCELLATION)
