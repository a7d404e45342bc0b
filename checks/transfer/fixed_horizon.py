"""Theorem 1: limit laws at a fixed horizon."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Inequality, Law, RandomRate
from bigtheta.checks.domain import Where
from bigtheta.checks.forms import Part
from bigtheta.checks.transfer.cases import FIXED_HORIZON, FIXED_HORIZON_WIDE, ONE_EIGENSPACE
from bigtheta.checks.transfer.quantities import a_n, b_n, c_n, eta_shift, kappa, loss_shift, sigma_eta, sigma_L
from bigtheta.symbolic.transfer.derivatives import derivatives
from bigtheta.symbolic.transfer.symbols import n

_LIMIT_LAWS = [
    Law(sp.sqrt(n) * eta_shift, 0, sigma_eta**2, normal=True, where=FIXED_HORIZON_WIDE, label="η, by Eq. 12"),
    Law(sp.sqrt(n) * loss_shift, 0, sigma_L**2, normal=True, where=FIXED_HORIZON_WIDE, label="tuned loss"),
]


def _root_n_consistent(where: Where) -> list[Part]:
    return [
        RandomRate(eta_shift, "O", 1 / sp.sqrt(n), n, where=where),
        Inequality(kappa, ">", 0, where=where, label="the variance divides by F′ = −κ_T/T"),
    ]


thm1 = Claim(
    "transfer/thm1",
    "At fixed T, the tuned rate and loss are asymptotically normal",
    [*_root_n_consistent(FIXED_HORIZON), *_LIMIT_LAWS, *_root_n_consistent(ONE_EIGENSPACE)],
    hypotheses="Σ is trace class with ‖Σ‖ = 1, b ≠ 0, and T is fixed",
    rests_on=["transfer/lem9", "transfer/lem10", "transfer/eq13", "transfer/eq14"],
    derivations=[derivatives],
    correction=Correction(
        "b must meet two eigenspaces of Σ. With Σ = diag(1, ½) and b = e₁ the loss is ½(1 − η)^2T, flat at its minimum "
        "for T ≥ 2, and at T = 2 the tuned rate converges like n^(−1/3). Power-law targets are not affected, but fast "
        "transfer is not unconditional.",
        [
            *_root_n_consistent(FIXED_HORIZON),
            *_LIMIT_LAWS,
            RandomRate(a_n, "Theta", 1 / sp.sqrt(n), n, where=FIXED_HORIZON),
            RandomRate(b_n, "Theta", 1 / sp.sqrt(n), n, where=FIXED_HORIZON),
            RandomRate(c_n, "Theta", 1 / n, n, where=FIXED_HORIZON),
            RandomRate(eta_shift, "Theta", n ** sp.Rational(-1, 3), n, where=ONE_EIGENSPACE, label="the exception"),
        ],
        consequence="missing hypothesis",
    ),
)
