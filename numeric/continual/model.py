"""The risk of Scheme 1 in "Optimal L2 Regularization in High-dimensional Continual Linear Regression", as d → ∞."""

from dataclasses import dataclass
from fractions import Fraction

from numpy.typing import ArrayLike

from bigtheta.numeric.continual.arguments import strength
from bigtheta.numeric.continual.optimum import scaled_optimum
from bigtheta.numeric.continual.resolvent import Resolvent
from bigtheta.numeric.continual.sequence import TeacherPath
from bigtheta.numeric.inputs import Number, horizon, real
from bigtheta.numeric.precision import Mpf, checked_digits, context, exported, rounded

GUARD_DIGITS = 10


@dataclass(frozen=True, init=False)
class Continual:
    """Tasks of n samples in d dimensions, n/d → α, learned one after another from w₀ = 0.

    Features have variance `vx` and label noise `vz`. Teachers are i.i.d. with mean w* and covariance Σ:
    `signal` = ‖w*‖² and `teacher_var` = tr Σ. Wherever a strength `lam` is taken, 0 and ∞ mean the limits.

    >>> tasks = Continual(alpha="0.6")
    >>> round(float(tasks.lambda_opt(T=10)), 6)
    3.826621
    """

    alpha: Fraction
    vx: Fraction
    vz: Fraction
    signal: Fraction
    teacher_var: Fraction

    def __init__(
        self, alpha: Number, vx: Number = 1, vz: Number = 1, signal: Number = 1, teacher_var: Number = 1
    ) -> None:
        object.__setattr__(self, "alpha", real("alpha", alpha, above=0, at_most=1))
        object.__setattr__(self, "vx", real("vx", vx, above=0))
        for name, value in (("vz", vz), ("signal", signal), ("teacher_var", teacher_var)):
            object.__setattr__(self, name, real(name, value, at_least=0))

    def coefficients(self, lam: Number, *, digits: int = 15) -> tuple[Mpf, Mpf, Mpf]:
        """a, b and c of Theorem 3. c is infinite at α = 1, λ = 0."""
        P = self._resolvent(lam, digits)
        return exported(P.a), exported(P.b), exported(P.scaled_c / rounded(P.ctx, self.vx))

    def risk(self, lam: Number, T: Number, *, digits: int = 15) -> Mpf:
        """E G_T, the mean squared distance from w_T to the T teachers seen:

            v_z c (1 − a^T)/(1 − a) + a^T ‖w*‖² + 2 tr Σ [(1 − b)/(1 − a) + (b^T − 1)/T + a^T (2b − a − 1)/(2 − 2a)].

        This is Corollary 4 with b^T in place of its 2b^T, which counts a term twice. It holds at T = 1 too.
        """
        T = horizon(T)
        excess = self._excess(lam, T, digits)
        return exported(excess + rounded(excess.context, self.teacher_var * (T - 1) / T))

    def excess_risk(self, lam: Number, T: Number, *, digits: int = 15) -> Mpf:
        """The risk less tr Σ (1 − 1/T), the loss of the best vector of all: the average w̄ of the T teachers.

        It equals E‖w_T − w̄‖², and keeps its digits however small it is beside tr Σ.
        """
        return exported(self._excess(lam, horizon(T), digits))

    def risk_limit(self, lam: Number, *, digits: int = 15) -> Mpf:
        """The limit of the risk as T → ∞ (Appendix E.2). λ → ∞ is taken last, as in Theorem 7, and gives tr Σ."""
        P = self._resolvent(lam, digits)
        return exported(self._floor(P) + rounded(P.ctx, self.teacher_var))

    def excess_limit(self, lam: Number, *, digits: int = 15) -> Mpf:
        """`risk_limit` less tr Σ, which is Theorem 7's limit of E‖w_T − w*‖² as T → ∞."""
        return exported(self._floor(self._resolvent(lam, digits)))

    def lambda_opt(self, T: Number, *, digits: int = 15) -> Mpf:
        """λ*, the only minimiser of the risk on [0, ∞].

        It is ∞ exactly when signal = teacher_var = 0, and 0 exactly when vz = 0 and either teacher_var = 0 or T = 1.
        With all three zero the risk is constant, and the question is refused.
        """
        z = self.vz / self.vx
        ell = scaled_optimum(self.alpha, z, self.signal, self.teacher_var, horizon(T), checked_digits(digits))
        return exported(ell * rounded(ell.context, self.vx))

    def sequence_risk(self, lam: Number, teachers: ArrayLike, start: ArrayLike | None = None) -> float:
        """Theorem 3 for the teachers in the rows of a (T, d) array; `signal` and `teacher_var` play no part."""
        P = self._resolvent(lam, 17)
        noise = P.scaled_c * rounded(P.ctx, self.vz / self.vx) if self.vz else 0
        return TeacherPath(teachers, start).risk(*map(float, (P.ctx.ln(P.a), P.ctx.ln(P.b), P.a - P.b**2, noise)))

    def _resolvent(self, lam: Number, digits: int, *, extra: int = 0) -> Resolvent:
        ctx = context(checked_digits(digits) + GUARD_DIGITS + extra)
        exact = strength(lam)
        return Resolvent.at(ctx, self.alpha, rounded(ctx, exact / self.vx) if isinstance(exact, Fraction) else ctx.inf)

    def _floor(self, P: Resolvent) -> Mpf:
        return P.floor(rounded(P.ctx, self.vz / self.vx), rounded(P.ctx, self.teacher_var))

    def _excess(self, lam: Number, T: int, digits: int) -> Mpf:
        """K (1 − a^T) + ‖w*‖² a^T + tr Σ (2b^T − 1)/T, with K of `Resolvent.floor`.

        For T ≥ 2 the sum is at least tr Σ/(16T), so its one negative term costs about a digit. A power magnifies the
        error of its base T times, hence the extra digits.
        """
        P = self._resolvent(lam, digits, extra=len(str(T)))
        z, W, S = (rounded(P.ctx, value) for value in (self.vz / self.vx, self.signal, self.teacher_var))
        if T == 1:
            return P.a * (W + S) + (z * P.scaled_c if z else 0)
        a_T, one_minus_a_T = P.a_power(T)
        b_T, one_minus_b_T = P.b_power(T)
        return P.floor(z, S) * one_minus_a_T + W * a_T + S * (b_T - one_minus_b_T) / T
