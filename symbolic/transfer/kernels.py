"""The kernels Φ_M and B_M (Eqs. 56 and 42), in closed form for symbolic M."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, lowest_terms
from bigtheta.symbolic.algebra.series import Expansion, expand
from bigtheta.symbolic.algebra.sums import summed
from bigtheta.symbolic.derivation import Derivation, Step
from bigtheta.symbolic.transfer.symbols import M, x, y

_i = sp.Symbol("i", nonnegative=True, integer=True)
SUMS = {
    "Phi": sp.Sum(x ** (M - _i) * y**_i, (_i, 0, M)),
    "B": sp.Sum((_i + 1) * x ** (M - _i) * y**_i, (_i, 0, M)),
}
h = sp.Symbol("h", positive=True)
"""The relative distance from the diagonal: y = (1 + h) x."""


@cache
def kernels() -> Derivation:
    """`Phi` and `B` for x ≠ y, and `Phi_diagonal` and `B_diagonal` for x = y."""
    closed = {name: lowest_terms(sp.expand_power_exp(summed(total))) for name, total in SUMS.items()}
    closed = {name: sp.powsimp(form) for name, form in closed.items()}
    diagonal = {name: sp.factor(summed(total.subs(y, x))) for name, total in SUMS.items()}
    steps = (
        Step("Multiplied by x − y, the sum telescopes.", SUMS["Phi"], closed["Phi"]),
        Step("B_M is the derivative of Φ_{M+1} in y.", SUMS["B"], closed["Phi"].subs(M, M + 1).diff(y)),
        Step("Carry the derivative out.", closed["Phi"].subs(M, M + 1).diff(y), closed["B"]),
        *(
            Step(
                f"The closed form of {name} tends to its value on the diagonal, so its singularity is removable.",
                x**M * _near_diagonal(closed[name], 0).as_expr(),
                diagonal[name],
            )
            for name in SUMS
        ),
    )
    return Derivation("The kernels Φ_M and B_M", steps, closed | {f"{name}_diagonal": diagonal[name] for name in SUMS})


def kernel(name: str, degree: Expr, first: Expr, second: Expr) -> Expr:
    """`Phi` or `B` of that degree at two arguments, on the diagonal if they are the same."""
    return kernels()[f"{name}_diagonal" if first == second else name].xreplace({M: degree, x: first, y: second})


def kernel_expansion(name: str, order: int) -> Expansion:
    """`Phi` or `B` at (x, (1 + h) x), divided by x^M, through h^order."""
    return _near_diagonal(kernels()[name], order)


def _near_diagonal(closed: Expr, order: int) -> Expansion:
    return expand(closed.subs({x: 1, y: 1 + h}), h, at=0, order=order)  # the kernels are homogeneous of degree M
