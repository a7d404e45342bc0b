"""Eqs. 3 to 6 and footnote 2: the Marchenko-Pastur law, from which the coefficients come."""

from typing import Any

import numpy as np
import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Law, Widening
from bigtheta.checks.continual.notation import quantity
from bigtheta.checks.continual.quantities import GAUSSIAN, RADEMACHER, UNIFORM, a, b, d, features
from bigtheta.numeric.continual.scheme import simulate_scheme
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.symbols import ASPECT, alpha

z = sp.Symbol("z", negative=True)
_LEFT_OF_SPECTRUM = "n, d → ∞ with n/d → α in (0, 1]; z < 0, which is where the paper uses it"
_m = b(alpha, -alpha * z) / -z
"""The Stieltjes transform, since P is −z times the resolvent at l = −αz."""
_NUMERATOR = -(1 - 1 / alpha - z) + sp.sqrt((1 - 1 / alpha - z) ** 2 - 4 * z / alpha)
_EQ_4 = _NUMERATOR / (-2 * z / alpha)


def _quadratic_form(alpha: Any, z: Any, d: int, law: str, *, draws: int, seed: int) -> Any:
    """uᵀQ(z)u for a unit vector u. One noiseless step from u, on a teacher at zero, leads to Pu."""
    u, n = np.full(d, d**-0.5), int(alpha * d)
    runs = simulate_scheme(np.zeros((1, d)), [-alpha * z], n=n, vz=0, features=law, start=u, runs=draws, seed=seed)
    return runs.iterates[:, 0] @ u / float(-z)


_DESIGNS = Widening([("0.25", -1, 100, UNIFORM)], [(1, -2, 60, RADEMACHER), ("0.5", "-0.5", 100, GAUSSIAN)])

eq3 = Claim(
    "continual/eq3",
    "The resolvent's deterministic equivalent",
    [
        Law(
            quantity("uQu", alpha, z, d, features, random=_quadratic_form),
            _m,
            where={(alpha, z, d, features): _DESIGNS},
        )
    ],
    hypotheses=f"{_LEFT_OF_SPECTRUM}. A cited theorem: we test the mean of uᵀQu for a unit vector u",
)

eq4 = Claim(
    "continual/eq4",
    "The Stieltjes transform in closed form",
    [
        Identity(_m, _EQ_4, where=ASPECT, label="Eqs. 4 and 5"),
        Identity(a(alpha, -alpha * z), z**2 * sp.Derivative(_EQ_4, z), where=ASPECT, label="Eq. 6"),
    ],
    hypotheses=_LEFT_OF_SPECTRUM,
    rests_on=["continual/eq3"],
    derivations=[coefficients],
)

thm3_proof = Claim(
    "continual/thm3.proof",
    "The resolvent in the sketch of Theorem 3's proof",
    [Identity(_m, _NUMERATOR / (-2 * alpha / z), where=ASPECT)],
    hypotheses=_LEFT_OF_SPECTRUM,
    rests_on=["continual/eq3"],
    correction=Correction(
        "The denominator −2α/z must be −2z/α, as in Eq. 4. At α = 1 and z = −½ the sketch gives ¼ for 1, and as "
        "z → −∞ it grows, where a resolvent must vanish. The full proof uses Eq. 4; the slip may belong to our copy.",
        [Identity(_m, _EQ_4, where=ASPECT)],
        consequence="slip",
    ),
)

_x, _order = sp.Symbol("x", real=True), sp.Symbol("k", positive=True, integer=True)


def _moment(name: str, density: Expr, edge: Expr) -> Expr:
    def exact(order: Expr) -> Expr | None:
        return sp.integrate(_x**order * density, (_x, -edge, edge), meijerg=edge == sp.oo) if order.is_Integer else None

    return quantity(name, _order, exact=exact)


_normal = _moment("normal_moment", sp.exp(-(_x**2) / 2) / sp.sqrt(2 * sp.pi), sp.oo)
_uniform = _moment("uniform_moment", 1 / sp.sqrt(12), sp.sqrt(3))

footnote2 = Claim(
    "continual/footnote2",
    "Normal and uniform features fit the same model",
    [
        *(Identity(moment(k), value) for moment in (_normal, _uniform) for k, value in ((1, 0), (2, 1))),
        Identity(_normal(6), 15, label="a finite moment past the fourth"),
        Identity(_uniform(6), "27/7", label="a finite moment past the fourth"),
    ],
    hypotheses="N(0, 1) and Unif[−√3, √3]; the model asks for mean 0, one variance, and a finite (4 + ε)th moment",
)
