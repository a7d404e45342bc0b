"""Equations 55, 56 and 60 to 62: the entries of N_T, the kernel of the first-order fluctuation."""

import sympy as sp

from bigtheta.checks import POWER, Claim, Identity, Inequality, Rate, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.cases import EVERY_REGIME, SOURCE_CAPACITY, power_laws
from bigtheta.checks.transfer.quantities import W, edge_gap, eta_opt, model, rho, top_mode
from bigtheta.checks.transfer.word_quantities import when_whole
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer import kernels
from bigtheta.symbolic.transfer.derivatives import derivatives, exact_loss
from bigtheta.symbolic.transfer.symbols import M, T, alpha, beta, eta, x, y

i, j, k = sp.symbols("i j k", positive=True, integer=True)
_r, _m = sp.symbols("r m", nonnegative=True, integer=True)
_M1 = 2 * T - 1
_half_alpha, _half_beta = sp.symbols("half_alpha half_beta", positive=True)
_HORIZONS: Where = {T: Widening([1, 2, 3], [4]), alpha: 2 * _half_alpha, beta: 2 * _half_beta}
"""Any α and β, written so that √λ_k and b_k are whole powers."""


def _entry(row: int, column: int, steps: int) -> Expr:
    """V₁ = tr(E_n M) is the linear part of twice the loss, so M is its gradient; only modes i and j take part."""
    modes, t = [*map(sp.Integer, sorted({row, column}))], sp.Dummy(real=True)
    direction = sp.ones(1) if row == column else sp.Matrix([[0, 1], [1, 0]]) / 2
    moved = sp.diag(*(mode**-alpha for mode in modes)) + t * direction
    loss = exact_loss(moved, sp.Matrix([mode ** (-beta / 2) for mode in modes]), eta, steps)
    return sp.Integer(row * column) ** (-alpha / 2) * 2 * loss.diff(t).xreplace({t: 0})


N = when_whole("N", _entry, [i, j, T], alpha, beta, eta)
"""Entry (i, j) of Σ^½ M Σ^½, by differentiating gradient descent."""


def _residual(mode: Expr) -> Expr:
    return 1 - eta * mode**-alpha


def _Phi(degree: Expr, first: Expr, second: Expr) -> Expr:
    return sp.Sum(first ** (degree - _r) * second**_r, (_r, 0, degree))


eq55 = Claim(
    "transfer/eq55",
    "The entries of N_T are weighted values of Φ",
    [
        Identity(
            N,
            -eta * (i * j) ** (-(alpha + beta) / 2) * _Phi(_M1, _residual(i), _residual(j)),
            where={**_HORIZONS, (i, j): [(1, 1), (1, 2), (3, 2), (3, 3)]},
        )
    ],
    hypotheses=f"{SOURCE_CAPACITY}; b_k > 0; checked for every η, and so at η_∞,T",
    derivations=[derivatives],
)

eq56 = Claim(
    "transfer/eq56",
    "The kernel Φ_M in closed form",
    [
        Identity(_Phi(M, x, y), (x ** (M + 1) - y ** (M + 1)) / (x - y), label="x ≠ y"),
        Identity(_Phi(M, x, x), (M + 1) * x**M, label="x = y"),
    ],
    derivations=[kernels.kernels],
)

eq60 = Claim(
    "transfer/eq60",
    "The top entry of N_T has size T^−ρ",
    [
        Identity(N(1, 1, T, alpha, beta, eta), 2 * T * eta * (eta - 1) ** _M1, where=_HORIZONS, label="the entry"),
        Rate(2 * T * (2 - edge_gap) * top_mode(_M1), "Theta", T**-rho, T, where=EVERY_REGIME, report={"rho": -POWER}),
    ],
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem11", "transfer/eq55", "transfer/eq56"],
)

_cross = (_residual(k) ** (2 * T) - (eta - 1) ** (2 * T)) / (eta - 1 + _residual(k))

eq61 = Claim(
    "transfer/eq61",
    "The entries of N_T between the top mode and the tail",
    [
        Identity(
            N(1, k, T, alpha, beta, eta) ** 2,
            (eta * k ** (-(alpha + beta) / 2) * _cross) ** 2,
            where={**_HORIZONS, k: [2, 3, 10]},
        )
    ],
    hypotheses=f"{SOURCE_CAPACITY}; both sides are squared; checked for every η, and so at η_∞,T",
    rests_on=["transfer/eq55", "transfer/eq56"],
)

_u = alpha + beta
# ‖Σ u_{M−r} ⊗ u_r‖² is a sum over r and r′ in which only m = r + r′ matters, as ⟨u_r, u_r′⟩ = W_{α+β}(r + r′).
_tail_block = eta_opt * sp.sqrt(
    sp.Sum(
        (_M1 + 1 - abs(_M1 - _m)) * W(model, _u, _m, eta_opt) * W(model, _u, 2 * _M1 - _m, eta_opt), (_m, 0, 2 * _M1)
    )
)
# r_k^2m ≤ e exp(−(m + 1) k^−α), and a sum with one peak is at most its integral plus its largest term.
_C_TAIL = 2 * sp.E * (sp.gamma(rho + 1) / alpha + (_u / (sp.E * alpha)) ** (_u / alpha))

eq62 = Claim(
    "transfer/eq62",
    "The tail block of N_T is bounded by a convolution",
    [
        Inequality(
            _tail_block,
            "<=",
            _C_TAIL * sp.Sum(((_r + 1) * (_M1 - _r + 1)) ** (-(rho + 1) / 2), (_r, 0, _M1)),
            where={**power_laws([(2, "1.25"), (2, 3), ("1.5", 4)], [("1.1", "1.05")]), T: Widening([1, 5], [30])},
        )
    ],
    hypotheses=f"{SOURCE_CAPACITY}; C is twice the constant that the integral in the proof of Lemma 8 gives",
    rests_on=["transfer/lem8", "transfer/eq55"],
)
