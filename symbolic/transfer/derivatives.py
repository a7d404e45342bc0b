"""Q_L, Q_F and N_T as derivatives of the exact loss with respect to the covariance."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.derivation import Derivation, Step
from bigtheta.symbolic.transfer.kernels import kernel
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
    steps = []
    for horizon in (1, 2):
        loss = exact_loss(moved, sp.Matrix([b_i, b_j]), eta, horizon)
        for name, function in (("Q_L", loss), ("Q_F", -loss.diff(eta) / horizon)):
            for suffix, entry, weight in (("", t, 2 * b_i * b_j), ("_diagonal", e, b_i**2)):
                steps.append(
                    Step(
                        f"At T = {horizon}, moving one entry of a 2 × 2 covariance gives {name + suffix}.",
                        function.diff(entry).subs({t: 0, e: 0}),
                        weight * results[name + suffix].subs(T, horizon),
                    )
                )
    for name, f in (("Q_L", (1 - eta * lam_i) ** (2 * T) / 2), ("Q_F", lam_i * (1 - eta * lam_i) ** (2 * T - 1))):
        steps += [
            Step(
                f"For every T, {name} is the divided difference of the function that is applied to the covariance.",
                results[name],
                (f - f.subs(lam_i, lam_j)) / (lam_i - lam_j),
            ),
            Step("On the diagonal it is the derivative.", results[name + "_diagonal"], f.diff(lam_i)),
        ]
    return Derivation("Q_L, Q_F and N_T as derivatives of the loss", tuple(steps), results)
