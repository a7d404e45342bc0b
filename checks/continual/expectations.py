"""Eq. 12, Example 1 and footnotes 3 and 10: the expected loss on one task, and special cases of Theorem 3."""

from itertools import product

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Series, Widening
from bigtheta.checks.continual.cases import ABOVE_ZERO, HIGH_DIMENSIONAL
from bigtheta.checks.continual.notation import formula, quantity
from bigtheta.checks.continual.quantities import WITH_COEFFICIENTS, d
from bigtheta.checks.continual.risk import line_gram, teacher
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.risk import a, b, c, iid_risk, recursion, theorem3
from bigtheta.symbolic.continual.scheme import mean_overlap, mean_power
from bigtheta.symbolic.continual.symbols import OVERPARAMETERISED, S, T, W, alpha, ell, lam, vx, vz

t, i, k, j = sp.symbols("t i k j", positive=True, integer=True)
w = teacher


def _loss(t: Expr, i: Expr) -> Expr | None:
    return recursion(line_gram, int(t), i) if t.is_Integer else None


def _back(k: Expr) -> Expr:
    return w(k - 1) - w(k)


eq12 = Claim(
    "continual/eq12",
    "The expected loss on one task",
    [
        Identity(
            quantity("L_unrolled", t, i, exact=_loss),
            a**t * _back(1) ** 2
            + vz * c * (1 - a**t) / (1 - a)
            + 2 * sp.Sum(a ** (t - k + 1) * b ** (k - 1) * _back(k) * _back(1), (k, 2, t))
            + 2 * b**t * (w(t) - w(i)) * _back(1)
            + sp.Sum(a ** (t - sp.Max(k, j) + 1) * b ** abs(k - j) * _back(k) * _back(j), (k, 2, t), (j, 2, t))
            + 2 * sp.Sum(b ** (t - k + 1) * (w(t) - w(i)) * _back(k), (k, 2, t))
            + (w(t) - w(i)) ** 2,
            where={(t, i): Widening([(3, 1), (3, 2), (4, 4), (1, 2)], [(6, 3), (2, 5)])},
            label="Eqs. 11 and 12",
        )
    ],
    hypotheses="any a, b and c. Teachers on one line are the general case, as both sides are linear in inner products",
    rests_on=["continual/eq4", "continual/eq10", "continual/footnote10"],
)

_positions = sp.symbols("w_1:5", real=True)
_w = quantity("w", i, *_positions, exact=lambda i, *at: (0, *at)[i] if i.is_Integer else None)


def _from_zero(i: Expr) -> Expr:
    return _w(i, *_positions)


def _theorem3(tasks: Expr) -> Expr:
    return theorem3(lambda i, j: _from_zero(i) * _from_zero(j), tasks)


def _risk(tasks: Expr, *at: Expr) -> Expr:
    return _theorem3(tasks).xreplace(WITH_COEFFICIENTS).xreplace(dict(zip(_ARGUMENTS, at, strict=True)))


_ARGUMENTS = (alpha, vx, vz, ell, *_positions)
_G = quantity("G_from_zero", T, *_ARGUMENTS, exact=_risk)
_NOISELESS = (1 - alpha) ** T / T * sp.Sum(_from_zero(i) ** 2, (i, 1, T)) + sp.Sum(
    (1 - alpha) ** (T - i) * alpha * (_from_zero(k) - _from_zero(i)) ** 2, (k, 1, T), (i, 1, T)
) / T
_FEW = {vx: 1, T: Widening([3, 1], [2, 4])}

ex1 = Claim(
    "continual/ex1",
    "Without regularization, the result of Lin et al.",
    [
        Series(
            _G, _NOISELESS + vz * (1 - (1 - alpha) ** T) / (1 - alpha), ell, ell, 0, where={**_FEW, **OVERPARAMETERISED}
        ),
        Series(d / (d - alpha * d - 1), 1 / (1 - alpha), 1 / d, d, where=OVERPARAMETERISED, label="the noise floor"),
        Series(_G, _NOISELESS, sp.sqrt(ell), ell, 0, where={**_FEW, alpha: 1, vz: 0}, label="α = 1 without noise"),
    ],
    hypotheses=f"{HIGH_DIMENSIONAL}; w₀ = 0, v_x = 1 and λ → 0. With label noise α < 1, as Section 4 says: "
    "d/(d − n − 1) needs d > n + 1, and at α = 1 both it and Theorem 3's limit are infinite",
    rests_on=["continual/thm3", "continual/eq12"],
)


def _skewed_risk(tasks: Expr) -> Expr:
    """Teacher t is √W + √S s_t or √W − √S/s_t, with the odds that make its mean √W and its variance S."""
    skews, total = sp.symbols(f"s_1:{tasks + 1}", positive=True), sp.S.Zero
    risk = _theorem3(tasks)
    for draw in product(*(((s, 1 / (1 + s**2)), (-1 / s, s**2 / (1 + s**2))) for s in skews)):
        teachers = {w: sp.sqrt(W) + sp.sqrt(S) * value for w, (value, _) in zip(_positions, draw, strict=False)}
        total += sp.prod(chance for _, chance in draw) * risk.xreplace(teachers)
    return total


footnote3 = Claim(
    "continual/footnote3",
    "Independent teachers need only share two moments",
    [
        Identity(
            quantity("G_skewed", T, exact=_skewed_risk),
            formula("G_iid", lambda: iid_risk()["risk"], T),
            where={T: Widening([2], [3]), W: ABOVE_ZERO, S: ABOVE_ZERO},
        )
    ],
    hypotheses="any a, b and c; each teacher has its own two-point law, of any skewness. Judged on the corrected risk",
    rests_on=["continual/thm3"],
)

designs = sp.Symbol("designs")
"""The values that the one row of X takes, all equally likely."""
_ANISOTROPIC = sp.Tuple((1, 0), (1, 1))
_RADEMACHER = sp.Tuple(*((1, *signs) for signs in product((1, -1), repeat=2)))
"""Entries ±1 in three dimensions, up to the sign of the row, on which P does not depend."""


def _rows(designs: Expr) -> list[Expr]:
    return [sp.ImmutableMatrix([list(row)]) for row in designs]


def _two_cases(designs: Expr, lam: Expr, t: Expr, k: Expr, j: Expr) -> Expr:
    first, second = (mean_power(_rows(designs), lam, power) for power in (1, 2))
    return second ** (t - k + 1) * first ** (k - j) if k > j else first ** (j - k) * second ** (t - j + 1)


_overlap = quantity("E_SS", designs, lam, t, k, j, exact=lambda X, *at: mean_overlap(_rows(X), *at))
_product = quantity("product_of_means", designs, lam, t, k, j, exact=_two_cases)
_TIMES = {lam: ["1/2", 3], (t, k, j): Widening([(3, 2, 1), (2, 1, 2)], [(3, 1, 3), (3, 1, 1)])}

footnote10 = Claim(
    "continual/footnote10",
    "The mean of a product of contractions",
    [Identity(_overlap, _product, where={designs: [_RADEMACHER, _ANISOTROPIC], **_TIMES})],
    hypotheses="independent P_t of one law, which the footnote's general identity does not take to be isotropic; "
    "j is its k′",
    correction=Correction(
        "The identity needs E[P²] to be a multiple of I: otherwise E[P E[P²] P] is not E[P²]². Let X be the row (1, 0) "
        "or (1, 1), equally likely, with λd = 1, so that P is diag(½, 1) or [[2, −1], [−1, 2]]/3. For (t, k, k′) = "
        "(3, 2, 1) the first entry is 0.1770, where the footnote gives 0.1672. In the paper's setting E[P²] = aI, and "
        "the form that the proof uses is right.",
        [Identity(_overlap, _product, where={designs: [_RADEMACHER], **_TIMES})],
        consequence="missing hypothesis",
    ),
)
