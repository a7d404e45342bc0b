"""Lemma E.4, Eqs. 49 to 51, the end of Theorem 6's proof, footnote 4 and the recipe: where λ* lies."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality, Rate, Series
from bigtheta.checks.continual.cases import ABOVE_ZERO, IID_TEACHERS, NOISY_MODELS, SEVERAL_TASKS
from bigtheta.checks.continual.quantities import LEADING, G, G_limit, lambda_opt
from bigtheta.checks.continual.scaling import THEOREM_6
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.optimum import optimal_strength
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, ell, vx, vz

rho, epsilon, k = sp.symbols("rho epsilon k", real=True)
_NOISY = f"{IID_TEACHERS}; W > 0, and S > 0 or v_z > 0"

lemE_4 = Claim(
    "continual/lemE.4",
    "The optimal strength is nearly linear in T",
    [
        Rate(lambda_opt, "O", T, T, where=NOISY_MODELS, derived=LEADING),
        Rate(lambda_opt, "Omega", T**rho, T, where={**NOISY_MODELS, rho: ["0.5", "0.99"]}, derived=LEADING, report={}),
    ],
    hypotheses=f"{_NOISY}. λ* minimises the corrected risk of Corollary 4",
    rests_on=[f"continual/{name}" for name in ("corE.1", "remE.2", "lemE.3", "eq39", "eq42", "lemD.18", "lemD.19")],
    derivations=[optimal_strength],
)

_BOTH_NOISES = {(alpha, vx, vz, W, S): [("0.6", 1, 1, 1, 1), (1, 4, "0.5", 2, "0.3")]}


def _H(q: Expr, teachers: int = 8) -> Expr:
    return sp.exp(-q) * 4 * alpha * T * W / vz + teachers * alpha * S / vz * sp.exp(-q / 2)


def _leading_terms(teachers: int) -> Rate:
    """The slope in ψ = λ/T of the risk less its limit, against Eq. 49, at q = 2αv_x/ψ = k ln T."""
    psi = ell * vx / T
    g = vz * vx / (2 * T * psi**2) * _H(2 * alpha * vx / psi, teachers)
    where = {**_BOTH_NOISES, k: [1, 3], ell: 2 * alpha * T / (k * sp.log(T))}
    return Rate(T / vx * sp.Derivative(G - G_limit, ell), "~", g, T, where=where, upto=1e40, report={})


eq49 = Claim(
    "continual/eq49",
    "The leading terms of the slope for λ near T/ln T",
    [_leading_terms(8)],
    hypotheses=f"{IID_TEACHERS}; W, v_z > 0. g stands for the slope in ψ of the risk less its limit, at q = k ln T",
    rests_on=[f"continual/eq{number}" for number in (39, 43, 44, 45)],
    correction=Correction(
        "8α tr Σ must be 4α tr Σ: the term is the slope of 2S b^T/T, and the error is inherited from Eq. 25. It leads "
        "only for q > 2 ln T, and the root is near q = ln T, so Theorem 6 stands.",
        [_leading_terms(4)],
        consequence="slip",
    ),
)

_g = -(1 / vx + S * (alpha + 1) / vz)
_X = 4 * alpha * T * W / (-vz * _g)
_Q = sp.log(_X)

eq50 = Claim(
    "continual/eq50",
    "The slope changes sign within ε of the root",
    [
        Rate(
            _H(_Q / (1 + shift)) + _g - (-_g * _X ** (shift / (1 + shift)) + _g),
            "o",
            1,
            T,
            where={**_BOTH_NOISES, epsilon: ["0.01", "0.5"]},
            report={},
            label=label,
        )
        for label, shift in (("Eq. 50", epsilon), ("Eq. 51", -epsilon))
    ],
    hypotheses=f"{IID_TEACHERS}; W, v_z > 0 and 0 < ε < 1, with H as printed in Eq. 49",
    rests_on=["continual/eq49", "continual/lemE.3"],
)

_CONVERTED = 2 * alpha * vx * T / sp.log(4 * alpha * T * W / (vz + S * (alpha + 1)))
_POSITIVE = {**SEVERAL_TASKS, W: ABOVE_ZERO, vz: ABOVE_ZERO}

thm6_proof = Claim(
    "continual/thm6.proof",
    "From the root q* back to λ*",
    [
        Identity(2 * alpha * vx * T / _Q, _CONVERTED, where=_POSITIVE, label="λ = 2αv_x T/q*"),
        Rate(lambda_opt / _CONVERTED - 1, "O", 1 / sp.sqrt(T), T, where=NOISY_MODELS, report={}, label="T₀ = O(1/ε²)"),
    ],
    hypotheses=f"{_NOISY}. The last bound on λ* in the proof, with the T₀ that is then claimed for it",
    rests_on=["continual/eq50"],
    correction=Correction(
        "Inside the logarithm v_z must be v_z/v_x, as in q* and in the theorem itself, which is right. With S = 0, "
        "q* = ln(4αTW v_x/v_z), and the proof writes ln(4αTW/v_z). That bound still holds for large T, but its error "
        "is of order 1/ln T, so T₀ would be exponential in 1/ε.",
        [Identity(2 * alpha * vx * T / _Q, THEOREM_6, where=_POSITIVE)],
        consequence="slip",
    ),
)

footnote4 = Claim(
    "continual/footnote4",
    "With a zero mean teacher it is best not to learn",
    [Inequality(G, ">=", S, where={**SEVERAL_TASKS, W: 0}, label="no λ beats λ = ∞, whose risk is S")],
    hypotheses=f"{IID_TEACHERS}; W = 0. 'λ* → ∞' is read for each T, like the 'λ* → 0' of Theorem 6",
    rests_on=["continual/cor4"],
    correction=Correction(
        "For a given T it needs tr Σ = 0. Otherwise λ* is finite, because the risk is measured on the teachers seen, "
        "whose average is not 0. At α = v_x = S = 1, v_z = 0, T = 2 and λ = ½, a = 1/3, b = ½ and the risk is 25/36, "
        "below the 1 of λ = ∞. If the footnote means a limit as T → ∞, it is right: λ* grows like T. Theorem 6 "
        "excludes this case, and is not affected.",
        [
            Inequality(sp.Derivative(G, ell), "<", 0, where={**ASPECT, W: 0, S: 0, vz: ABOVE_ZERO}),
            Series(G, S - 2 * alpha * S / ell, ell**-2, ell, where={**ASPECT, W: 0}),
            Rate(lambda_opt, "Theta", T, T, where={(alpha, vx, vz, S): [("0.6", 1, 1, 1), (1, 4, 0, "0.3")], W: 0}),
        ],
        consequence="missing hypothesis",
    ),
)

recipe = Claim(
    "continual/recipe",
    "Tune λ on a few tasks, then scale it with T",
    [
        Rate(lambda_opt, "O", T, T, where=NOISY_MODELS, derived=LEADING, report={}),
        Rate(lambda_opt, "Omega", T / sp.log(T), T, where=NOISY_MODELS, derived=LEADING, label="footnote a"),
        Rate(
            lambda_opt.xreplace({T: 100 * T}),
            "~",
            100 * lambda_opt,
            T,
            where=NOISY_MODELS,
            upto=1e97,
            derived=100 * LEADING,
            report={},
            label="a hundred times the tasks, a hundred times the strength",
        ),
    ],
    hypotheses=f"{_NOISY}. Read as 'λ* is linear in T up to logarithms', for the linear model alone. What the advice "
    "costs from a fixed short horizon is in continual/sharp.recipe",
    rests_on=["continual/thm6"],
    derivations=[optimal_strength],
)
