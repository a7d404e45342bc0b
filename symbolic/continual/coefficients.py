"""The coefficients a, b, c and D of Theorem 3, from the Marchenko-Pastur equation."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.prover import POSITIVE, signs
from bigtheta.symbolic.algebra.ratio import lowest_terms
from bigtheta.symbolic.continual.symbols import ASPECT, alpha, ell, vx
from bigtheta.symbolic.derivation import Derivation, Step


@cache
def coefficients() -> Derivation:
    """b = E[P], a = E[P²] and c = tr E[P XᵀX P]/(λd)² for P = λd (XᵀX + λd)⁻¹, in terms of l = λ/v_x.

    The one input is the equation m = 1/(1 − 1/α − z − z m/α) for the Stieltjes transform m(z) of XᵀX/(n v_x).
    """
    x, mu = sp.symbols("b mu", positive=True)
    z = -ell / alpha
    m = -x / z
    equation = m * (1 - 1 / alpha - z - z * m / alpha) - 1
    quadratic = sp.Poly(lowest_terms(ell * equation), x).monic()
    _, linear, constant = quadratic.all_coeffs()
    D = sp.sqrt(sp.expand(linear**2 - 4 * constant))
    roots = [(-linear + D) / 2, (-linear - D) / 2]
    (b,) = (root for root in roots if signs(root, ASPECT) == POSITIVE)

    slope = (lowest_terms(D * D.diff(ell)) / D - linear.diff(ell)) / 2
    a = (-(linear - ell) + lowest_terms(D**2 - ell * D * D.diff(ell)) / D) / 2
    c = slope / vx
    P = ell / (mu + ell)
    steps = (
        Step(
            "P is −z times the resolvent at z = −l/α, so b = −z m(z), and the equation for m becomes a quadratic in b.",
            ell * equation,
            quadratic.as_expr(),
        ),
        Step("With D the root of its discriminant, this solves it.", quadratic.as_expr().subs(x, b), sp.S.Zero, ASPECT),
        Step("It is the positive root, as P is positive definite.", b, sp.S.Zero, ASPECT, ">"),
        Step("On an eigenvalue μ of XᵀX/(d v_x), P is l/(μ + l), and P² = P − l ∂P/∂l.", P**2, P - ell * P.diff(ell)),
        Step("So a = b − l b′.", a, b - ell * b.diff(ell), ASPECT),
        Step("The noise enters through P μ P/l², which is ∂P/∂l.", P * mu * P / ell**2, P.diff(ell)),
        Step("So c = b′/v_x.", c, b.diff(ell) / vx, ASPECT),
    )
    return Derivation("The coefficients a, b, c and D", steps, {"a": a, "b": b, "c": c, "D": D})
