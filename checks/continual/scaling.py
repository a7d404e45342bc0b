"""Theorems 6 and 7: the optimal strength, and the limit of strong regularization."""

import sympy as sp

from bigtheta.checks import Claim, Identity, Inequality, Rate, Series
from bigtheta.checks.continual.cases import IID_TEACHERS, NOISY_MODELS
from bigtheta.checks.continual.quantities import G, G_limit, distance, in_lambda, lambda_enclosed, lambda_opt
from bigtheta.symbolic.continual.optimum import optimal_strength
from bigtheta.symbolic.continual.risk import iid_risk
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, lam, vx, vz

THEOREM_6 = 2 * vx * alpha * T / sp.log(4 * alpha * T * W * vx / (vz + vx * S * (1 + alpha)))

thm6 = Claim(
    "continual/thm6",
    "The optimal strength grows like T/ln T",
    [
        Rate(lambda_opt, "Theta", T / sp.log(T), T, where=NOISY_MODELS),
        Rate(
            lambda_opt / THEOREM_6 - 1,
            "O",
            1 / sp.sqrt(T),
            T,
            where=NOISY_MODELS,
            report={},
            label="within ε of the formula from T = O(1/ε²) on",
        ),
        Inequality(
            sp.Derivative(in_lambda(G), lam),
            ">",
            0,
            where={**ASPECT, vz: 0, S: 0, W: sp.Interval.open(0, sp.oo)},
            label="without noise the risk rises with λ, so λ* = 0",
        ),
        Identity(
            lambda_opt,
            lambda_enclosed,
            where={**NOISY_MODELS, T: [2, 1000, 10**30]},
            label="the optimum lies in a rigorous bracket",
        ),
    ],
    hypotheses=f"{IID_TEACHERS}; W > 0. λ* minimises the corrected risk of Corollary 4",
    rests_on=[
        f"continual/{name}"
        for name in ("cor4", "lemD.3", "lemD.16", "lemD.18", "lemE.3", "lemE.4", "eq32", "eq39", "thm6.proof")
    ],
    derivations=[optimal_strength],
)

thm7 = Claim(
    "continual/thm7",
    "With endless tasks, stronger regularization is always better",
    [
        Inequality(sp.Derivative(in_lambda(G_limit), lam), "<=", 0, where=ASPECT, label="monotone in λ"),
        Series(in_lambda(distance), 0, 1 / lam, lam, where=ASPECT, label="the iterates reach the mean teacher"),
    ],
    hypotheses=f"{IID_TEACHERS}; T → ∞ first, and then λ → ∞ (footnote 5)",
    rests_on=["continual/corE.1", *(f"continual/lemD.{k}" for k in (2, 3, 4, 7, 19, 20))],
    derivations=[iid_risk],
)
