"""What the paper draws from Theorem 1: the laws of the gaps a, b, c and c̃, and fast transfer at a fixed horizon."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Inequality, Law, RandomRate
from bigtheta.checks.transfer.cases import FIXED_HORIZON, FIXED_HORIZON_WIDE, ONE_STEP_ONE_EIGENSPACE
from bigtheta.checks.transfer.quantities import (
    a_n,
    b_n,
    c_n,
    c_tilde,
    eta_shift,
    gap,
    kappa,
    score_gap,
    sigma_eta,
    sigma_L,
)
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import T, n

_TWO_EIGENSPACES = "T is fixed, and b meets two eigenspaces of Σ or more"
_sigma_F = kappa * sigma_eta / T


def _half_normal(size: Expr, sigma: Expr, label: str) -> Law:
    mean, variance = sigma * sp.sqrt(2 / sp.pi), sigma**2 * (1 - 2 / sp.pi)
    return Law(sp.sqrt(n) * size, mean, variance, where=FIXED_HORIZON_WIDE, label=label)


def _squared_normal(price: Expr, label: str) -> Law:
    """n · price ⇒ κ_T G_η²/2, tested on its square root with the sign of η_n,T − η_∞,T."""
    root = sp.sign(eta_shift) * sp.sqrt(2 * n * price / kappa)
    return Law(root, 0, sigma_eta**2, normal=True, where=FIXED_HORIZON_WIDE, label=label)


_FAST = RandomRate(c_n / a_n, "o", 1, n, where=FIXED_HORIZON, label="fast transfer")

thm1_rates = Claim(
    "transfer/thm1.rates",
    "At fixed T, a and b are of size n^(−1/2), and c of size 1/n",
    [
        Inequality(sigma_L, ">", 0, where=FIXED_HORIZON),
        Inequality(_sigma_F, ">", 0, where=FIXED_HORIZON),
        _half_normal(a_n, sigma_L, "√n a ⇒ |G_L|"),
        _half_normal(b_n, sigma_eta, "√n b ⇒ |G_η|"),
        _squared_normal(c_n, "n c ⇒ κ_T G_η²/2"),
        _squared_normal(c_tilde, "n c̃ ⇒ κ_T G_η²/2"),
        _FAST,
    ],
    hypotheses=_TWO_EIGENSPACES,
    rests_on=["transfer/thm1", "transfer/lem9"],
)

thm1_unconditional = Claim(
    "transfer/thm1.unconditional",
    "At fixed T, transfer is fast whatever Σ and β₀ are",
    [_FAST, RandomRate(c_n / a_n, "o", 1, n, where=ONE_STEP_ONE_EIGENSPACE, label="b in one eigenspace")],
    hypotheses="T is fixed and b ≠ 0, as in the abstract and Section 1.1",
    rests_on=["transfer/thm1"],
    correction=Correction(
        "b must meet two eigenspaces of Σ, as Section 3 itself assumes. Take Σ = diag(1, ½), b = e₁ and T = 1, so that "
        "η_∞ = 1 and the loss there is 0. To first order a = A₁₂²/2 and c = (A₁₁ − 1)²/2, where A₁₂ and A₁₁ − 1 have "
        "variances 1/(2n) and 2/n. Both gaps are of size 1/n, and c/a tends to 4 times a ratio of two independent χ²₁ "
        "variables. Only the summary overstates: power-law targets are not affected.",
        [_FAST, *(RandomRate(x, "Theta", 1 / n, n, where=ONE_STEP_ONE_EIGENSPACE) for x in (a_n, c_n))],
        consequence="missing hypothesis",
    ),
)

eq13 = Claim(
    "transfer/eq13",
    "The score at η_∞,T is asymptotically normal",
    [Law(sp.sqrt(n) * score_gap, 0, _sigma_F**2, normal=True, where=FIXED_HORIZON_WIDE)],
    hypotheses="T is fixed; σ_F = κ_T σ_η/T",
    rests_on=["transfer/lem10"],
)

eq14 = Claim(
    "transfer/eq14",
    "The loss at η_∞,T is asymptotically normal",
    [Law(sp.sqrt(n) * gap, 0, sigma_L**2, normal=True, where=FIXED_HORIZON_WIDE)],
    hypotheses="T is fixed",
    rests_on=["transfer/lem10"],
)

rem2 = Claim(
    "transfer/rem2",
    "Conjecture: the same rates hold for neural networks",
    rests_on=["transfer/thm1.rates"],
    unchecked="It is a conjecture about almost any network and training procedure, under conditions left unstated.",
)
