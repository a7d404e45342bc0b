"""The coefficients a, b, c and D of Theorem 3, from the Marchenko-Pastur equation."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.prover import POSITIVE, signs
from bigtheta.symbolic.algebra.ratio import lowest_terms
from bigtheta.symbolic.continual.symbols import ASPECT, alpha, ell, vx
from bigtheta.symbolic.derivation import Derivation, Given, Named, Step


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
    named_a, named_b, named_D, named_P = Named("a", a), Named("b", b), Named("D", D), Named("P", P)
    named_m, named_z = Named("m", m), Named("z", z)
    denominator = 1 - 1 / alpha - named_z - named_z * named_m / alpha
    steps = (
        Given("The Marchenko-Pastur equation, which we cite, fixes m.", named_m, 1 / denominator),
        Step(
            "P is −z times the resolvent at z = −l/α, so b = −z m. Put m = αb/l in the equation: this quadratic is 0.",
            ell * (named_m * denominator - 1),
            x**2 + linear * x + constant,
        ),
        Step("Call its discriminant D².", named_D**2, (ell + 1 + alpha) ** 2 - 4 * alpha, via=(linear**2 + 4 * ell,)),
        Step("The larger root of the quadratic is b.", named_b, (named_D - linear) / 2, ASPECT),
        Step("Indeed it solves the quadratic.", named_b**2 + linear * named_b + constant, sp.S.Zero, ASPECT),
        Step("And it is positive, as P is. The other root is −l/b.", named_b, sp.S.Zero, ASPECT, ">"),
        Step(
            "On an eigenvector of XᵀX/(d v_x) with eigenvalue μ, P is l/(μ + l). Its square comes from its derivative.",
            named_P**2,
            named_P - ell * sp.Derivative(named_P, ell),
            via=(P**2,),
        ),
        Step(
            "Average over the eigenvalues. D has the derivative (l + 1 + α)/D.",
            named_a,
            (1 - alpha + (ell * (1 + alpha) + (1 - alpha) ** 2) / named_D) / 2,
            ASPECT,
            via=(named_b - ell * sp.Derivative(named_b, ell),),
        ),
        Step(
            "The label noise reaches the iterate through the matrix P Xᵀ/(λd). On that eigenvector, its variance is "
            "then v_z/(d v_x) times this.",
            named_P**2 * mu / ell**2,
            sp.Derivative(named_P, ell),
        ),
        Step(
            "Sum over the d eigenvalues, and divide by v_z.",
            Named("c", c),
            (ell + 1 + alpha - named_D) / (2 * vx * named_D),
            ASPECT,
            via=(sp.Derivative(named_b, ell) / vx,),
        ),
    )
    setting = (
        "A task multiplies the error by P = λd (XᵀX + λd I)⁻¹. We want E[P] = b I, E[P²] = a I, and the squared "
        "error v_z c that label noise adds, in terms of l = λ/v_x. All follow from m, the mean eigenvalue of the "
        "resolvent (XᵀX/(n v_x) − z I)⁻¹."
    )
    return Derivation("The coefficients a, b, c and D", steps, {"a": a, "b": b, "c": c, "D": D}, setting)
