"""Q_L, Q_F and N_T as derivatives of the exact loss with respect to the covariance."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.derivation import Derivation, Given, Named, Step
from bigtheta.symbolic.transfer.kernels import kernel, kernels
from bigtheta.symbolic.transfer.symbols import T, eta, lam_i, lam_j


def exact_loss(A: Expr, b: Expr, rate: Expr, steps: int) -> Expr:
    """½ ⟨b, (I − ηA)^2T b⟩ for an explicit symmetric matrix A (Eq. 5)."""
    for _ in range(steps):
        b = b - rate * A * b
    return b.dot(b) / 2


@cache
def derivatives() -> Derivation:
    """Entry (i, j) in the eigenbasis of Σ, divided by b_i b_j: `Q_L`, `Q_F` and `N`, and each with `_diagonal`."""
    results: dict[str, Expr] = {}
    for suffix, other in (("", lam_j), ("_diagonal", lam_i)):
        # One factor of (D − ηE)^2T is −ηE, with powers of D on either side: that sum over positions is Φ.
        Q_L = -eta / 2 * kernel("Phi", 2 * T - 1, 1 - eta * lam_i, 1 - eta * other)
        results |= {
            "Q_L" + suffix: Q_L,
            "Q_F" + suffix: -Q_L.diff(eta) / T,
            "N" + suffix: 2 * sp.sqrt(lam_i * other) * Q_L,
        }

    b_i, b_j, t, e = sp.symbols("b_i b_j t e", real=True)
    moved = sp.Matrix([[lam_i + e, t], [t, lam_j]])
    named = {
        f"Q_{name}{suffix}": Named(f"(Q_{{{name}}})_{{{place}}}", results[f"Q_{name}{suffix}"])
        for name in "LF"
        for suffix, place in (("", "ij"), ("_diagonal", "ii"))
    }
    loss_mode, score_mode = (1 - eta * lam_i) ** (2 * T) / 2, lam_i * (1 - eta * lam_i) ** (2 * T - 1)
    Phi = Named(r"\Phi_{2T-1}(r_{i},r_{j})", kernel("Phi", 2 * T - 1, 1 - eta * lam_i, 1 - eta * lam_j))

    def divided(f: Expr) -> Expr:
        return (f - f.subs(lam_i, lam_j)) / (lam_i - lam_j)

    steps: list[Step] = [
        Given(
            "To first order, one of the 2T factors of (D − ηE)^2T is −ηE. In entry (i, j) the powers of D on its two "
            "sides are powers of r_i and r_j, and their sum over its places is Φ.",
            named["Q_L"],
            -eta * Phi / 2,
        ),
        Step(
            "By the closed form of Φ, that is the divided difference of the function applied to the covariance.",
            named["Q_L"],
            divided(loss_mode),
        ),
        Step("On the diagonal it is the derivative.", named["Q_L_diagonal"], sp.powsimp(loss_mode.diff(lam_i))),
        Step(
            "The score is the slope of the loss over −T. So Q_F is a divided difference too.",
            named["Q_F"],
            divided(score_mode),
            via=(-sp.Derivative(named["Q_L"], eta) / T,),
        ),
        Step("And on the diagonal, a derivative.", named["Q_F_diagonal"], sp.powsimp(score_mode.diff(lam_i))),
        Given(
            "Entry (i, j) of E is of size √(λ_i λ_j/n). N_T is 2Q_L with that size put in, so that "
            "V_1 has the variance 2‖N_T‖²/n.",
            Named("(N_{T})_{ij}"),
            2 * sp.sqrt(lam_i * lam_j) * named["Q_L"],
        ),
    ]
    for horizon in (1, 2):
        loss = exact_loss(moved, sp.Matrix([b_i, b_j]), eta, horizon)
        for name, function in (("L", loss), ("F", -loss.diff(eta) / horizon)):
            linear = 2 * b_i * b_j * t * named[f"Q_{name}"] + b_i**2 * e * named[f"Q_{name}_diagonal"]
            change = sum(entry * function.diff(entry).subs({t: 0, e: 0}) for entry in (t, e))
            steps.append(
                Step(
                    f"As a check at T = {horizon}, add t off the diagonal of a 2 × 2 covariance and e to entry (i, i), "
                    f"and differentiate {name} itself.",
                    Named(rf"\mathrm{{d}}{name}", change),
                    linear.subs(T, horizon),
                )
            )
    setting = (
        "With E = A_n − Σ, the loss moves by tr(Q_L E) and the score by tr(Q_F E), to first order. Entries are taken "
        "in the eigenbasis of Σ and divided by b_i b_j, and r_i = 1 − ηλ_i."
    )
    return Derivation("Q_L, Q_F and N_T as derivatives of the loss", tuple(steps), results, setting, (kernels,))
