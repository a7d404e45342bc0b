"""The kernels Φ_M and B_M (Eqs. 56 and 42), in closed form for symbolic M."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, lowest_terms
from bigtheta.symbolic.algebra.series import Expansion, expand
from bigtheta.symbolic.algebra.sums import summed
from bigtheta.symbolic.derivation import Derivation, Given, Named, Step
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
    Phi, B = Named(r"\Phi_{M}(x,y)", SUMS["Phi"]), Named(r"\mathcal{B}_{M}(x,y)", SUMS["B"])
    longer = Named(r"\Phi_{M+1}(x,y)", closed["Phi"].subs(M, M + 1))
    telescoping = sp.Sum(x ** (M + 1 - _i) * y**_i - x ** (M - _i) * y ** (_i + 1), (_i, 0, M))
    by_powers = sp.powsimp(sp.collect(sp.expand(sp.numer(closed["B"])), [y**M * x, y**M], sp.factor))
    steps = (
        Given(
            "Φ_M sums over the places of one letter E, with i letters D on one side and M − i on the other.",
            Phi,
            SUMS["Phi"],
        ),
        Step(
            "Multiplied by x − y, the sum telescopes.", (x - y) * Phi, x ** (M + 1) - y ** (M + 1), via=(telescoping,)
        ),
        Step("For x ≠ y, divide. So Φ_M is the divided difference of a power.", Phi, closed["Phi"]),
        Step("For x = y, all M + 1 terms are equal.", Named(r"\Phi_{M}(x,x)", SUMS["Phi"].subs(y, x)), diagonal["Phi"]),
        Given("B_M counts each term i + 1 times, which is what two letters E will need.", B, SUMS["B"]),
        Step("Differentiating Φ_{M+1} in y, term by term, brings down that factor.", B, sp.Derivative(longer, y)),
        Step("Differentiate the closed form instead, by the quotient rule.", B, by_powers / (x - y) ** 2),
        Step(
            "For x = y, the weights add up to a triangular number.",
            Named(r"\mathcal{B}_{M}(x,x)", SUMS["B"].subs(y, x)),
            diagonal["B"],
        ),
        *(
            Step(
                f"The closed form of {letter}_M tends to its value on the diagonal, so its singularity is removable.",
                Named(rf"{tex}_{{M}}(1,1+h)", closed[name].subs({x: 1, y: 1 + h})),
                diagonal[name].subs(x, 1),
                remainder=h,
            )
            for name, letter, tex in (("Phi", "Φ", r"\Phi"), ("B", "B", r"\mathcal{B}"))
        ),
    )
    setting = (
        "Expanding (D − ηE)^2T in E leaves sums over where the letters E stand among the letters D = I − ηΣ. In the "
        "eigenbasis of Σ these are geometric sums in two eigenvalues x and y of D."
    )
    results = closed | {f"{name}_diagonal": diagonal[name] for name in SUMS}
    return Derivation("The kernels Φ_M and B_M", steps, results, setting)


def kernel(name: str, degree: Expr, first: Expr, second: Expr) -> Expr:
    """`Phi` or `B` of that degree at two arguments, on the diagonal if they are the same."""
    return kernels()[f"{name}_diagonal" if first == second else name].xreplace({M: degree, x: first, y: second})


def kernel_expansion(name: str, order: int) -> Expansion:
    """`Phi` or `B` at (x, (1 + h) x), divided by x^M, through h^order."""
    return _near_diagonal(kernels()[name], order)


def _near_diagonal(closed: Expr, order: int) -> Expansion:
    return expand(closed.subs({x: 1, y: 1 + h}), h, at=0, order=order)  # the kernels are homogeneous of degree M
