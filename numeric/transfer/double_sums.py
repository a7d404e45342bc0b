"""The double sums Q_T, H_T² and σ_F², and the control of their error.

Each is written with the single sums S_j(m) = Σ b_k² λ_k^j r_k^m and one convolution, in a form whose terms are no
larger than the result: nothing of order T cancels.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from bigtheta.numeric.inputs import Number, show
from bigtheta.numeric.precision import Mpf, checked_digits, context, rounded
from bigtheta.numeric.transfer.arithmetic import DOUBLE, LOG_ZERO, MULTIPLE, Arithmetic, Mpq, from_log, working
from bigtheta.numeric.transfer.convolution import convolve
from bigtheta.numeric.transfer.decay import Measure
from bigtheta.numeric.transfer.optimum import Optimum

MAX_DIGITS = 30
DOUBLE_DIGITS = 12
"""Up to here doubles are tried first."""


class Sums(NamedTuple):
    """A model's `_sum` and `_measure`."""

    single: Callable[[int, int, Mpq, float], tuple[Mpf, Mpf]]
    measure: Callable[[int, bool, Mpq, int, float, Arithmetic], Measure]


@dataclass
class Evaluation:
    """The sums of a model at one η and one accuracy. `rounding` collects the relative error that doubles may add."""

    sums: Sums
    rate: Mpq
    digits: float
    xp: Arithmetic
    rounding: float = 0.0

    @property
    def eta(self) -> Mpf:
        return rounded(context(math.ceil(self.digits)), self.rate)

    def S(self, j: int, m: int) -> Mpf:
        return self.sums.single(j, m, self.rate, self.digits)[0]

    def convolution(self, j: int, M: int, total: int, *, weighted: bool = True) -> Mpf:
        """Σ_{n=0}^M (n + 1) S_1(n) S_j(total − n); unless `weighted`, S_j has 1 in place of b_k²."""
        with working(self.digits, total), np.errstate(under="ignore", over="ignore"):
            first = second = self.sums.measure(1, True, self.rate, total, self.digits, self.xp)
            if (j, weighted) != (1, True):
                second = self.sums.measure(j, weighted, self.rate, total, self.digits, self.xp)
            log = LOG_ZERO
            if first:
                with working(self.digits):
                    log, self.rounding = convolve(first, second, M, total, self.digits, self.xp)
        return from_log(context(math.ceil(self.digits)), log)


Formula: TypeAlias = Callable[[Evaluation, int], list[Mpf]]
"""The terms of a double sum at horizon T."""


def bias(at: Evaluation, T: int) -> list[Mpf]:
    """Q_T, by Eqs. 31 and 32."""
    M = 2 * T - 2
    return [math.comb(2 * T, 2) * at.S(2, M), at.convolution(1, M, M, weighted=False)]


def fluctuation(at: Evaluation, T: int) -> list[Mpf]:
    """H_T² = η² Σ_ij μ_i μ_j Φ_m(r_i, r_j)², where μ_k = b_k² λ_k and m = 2T − 1 (Eq. 55).

    In Φ_m(x, y)² the monomial x^n y^(2m−n) occurs n + 1 times for n ≤ m, and the other half is the mirror image.
    """
    m = 2 * T - 1
    return [2 * at.eta**2 * at.convolution(1, m, 2 * m), -(m + 1) * (at.eta * at.S(1, m)) ** 2]


def score_variance(at: Evaluation, T: int) -> list[Mpf]:
    """σ_F² = 2 Σ_ij μ_i μ_j K(r_i, r_j)², where K = Φ_m − Φ_(m−1) is the kernel of Q_F (Eq. 9).

    With C(x, y) = (1 − y)² Σ_{n<m} (n + 1) x^n y^(2m−2−n), summing the geometric series shows that
    K² = C(x, y) + C(y, x) + (xy)^m − m (1 − xy)(xy)^(m−1). The factors 1 − r_k = ηλ_k turn S_1 into S_2 and S_3.
    """
    m = 2 * T - 1
    shifted = at.eta * at.S(2, m - 1)
    return [
        4 * at.eta**2 * at.convolution(3, m - 1, 2 * m - 2),
        2 * at.S(1, m) ** 2,
        -4 * m * shifted * at.S(1, m - 1),
        2 * m * shifted**2,
    ]


def checked(digits: Number) -> int:
    """The digits asked of a double sum."""
    return checked_digits(digits, at_most=MAX_DIGITS)


def settle(formula: Formula, sums: Sums, T: int, optimum: Callable[[float], Optimum], digits: int) -> Mpf:
    """A double sum, once a coarse and a fine evaluation agree.

    They share no quadrature, and the coarse one is made at the far end of the uncertainty in η. So their difference
    estimates both errors. The rounding error of doubles is bounded separately, because the two may share it.
    """
    attempts = [(digits + extra, MULTIPLE) for extra in (0, 8, 24)]
    if digits <= DOUBLE_DIGITS:
        attempts.insert(0, (DOUBLE_DIGITS, DOUBLE))
    for accuracy, xp in attempts:
        eta, uncertainty = optimum(accuracy + 3)
        coarse, fine = Evaluation(sums, eta + uncertainty, accuracy, xp), Evaluation(sums, eta, accuracy + 1.5, xp)
        terms = formula(fine, T)
        value = sum(terms)
        error = abs(value - sum(formula(coarse, T))) + fine.rounding * sum(map(abs, terms))
        if error <= abs(value) * 5 / 10**digits:
            return value
    raise ValueError(f"digits = {digits}: the double sum at T = {show(T)} does not settle that far; ask for fewer")
