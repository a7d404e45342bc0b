"""Beyond the paper: the error of Theorem 6's formula, the cost of the recipe, and why λ* is unique."""

import sympy as sp

from bigtheta.checks import Claim, Identity, Inequality, Rate, Widening
from bigtheta.checks.continual.cases import IID_TEACHERS, NOISY_MODELS
from bigtheta.checks.continual.quantities import G, a, excess_risk, in_lambda, lambda_opt, near_optimum
from bigtheta.checks.continual.scaling import THEOREM_6
from bigtheta.symbolic.continual.optimum import optimal_strength
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, ell, lam, vx, vz

_K = vz / vx + S * (1 + alpha)
_LOG = sp.log(4 * alpha * T * W / _K)
_NOISY = f"{IID_TEACHERS}; W > 0 and K = v_z/v_x + S(1 + α) > 0"

_MANY = Widening([("0.6", 1, 1, 1, 1), (1, 4, "0.5", 2, "0.3"), ("0.9", 3, 0, "0.2", 1)], [("0.05", 10, 10, 5, 2)])
_ONE = Widening([("0.25", "0.5", 2, 1), (1, 4, "0.5", 2)], [(1, 1, "0.01", 1)])

sharp_lambda = Claim(
    "continual/sharp.lambda",
    "The error of Theorem 6's formula",
    [
        Rate(
            lambda_opt / THEOREM_6 - 1,
            "~",
            -2 * S * sp.sqrt(alpha / (W * _K * T)) / _LOG,
            T,
            where={(alpha, vx, vz, W, S): _MANY},
            derived=near_optimum("error"),
            label="many teachers",
        ),
        Rate(
            lambda_opt / THEOREM_6 - 1,
            "~",
            -(3 + alpha) * _LOG / (4 * alpha * T),
            T,
            where={(alpha, vx, vz, W): _ONE, S: 0},
            derived=near_optimum("single_error"),
            label="one teacher",
        ),
    ],
    hypotheses=_NOISY,
    rests_on=["continual/thm6"],
    derivations=[optimal_strength],
)

_TUNED = lambda_opt.xreplace({T: 10})
_RECIPE = {lam: _TUNED * T / 10}

sharp_recipe = Claim(
    "continual/sharp.recipe",
    "Scaling λ linearly leaves a floor that λ* removes",
    [
        *(
            Rate(
                excess_risk.xreplace({lam: strength}),
                "~",
                _K * sp.log(T) / (4 * alpha * T),
                T,
                where=NOISY_MODELS,
                derived=near_optimum("excess"),
                report={},
                label=label,
            )
            for label, strength in (("at λ*", lambda_opt), ("at Theorem 6's formula", THEOREM_6))
        ),
        Rate(
            excess_risk.xreplace(_RECIPE),
            "~",
            W * sp.exp(-20 * alpha * vx / _TUNED),
            T,
            where=NOISY_MODELS,
            derived=in_lambda(near_optimum("floor")).xreplace(_RECIPE),
            report={},
            label="at λ*(10) T/10",
        ),
    ],
    hypotheses=f"{_NOISY}. The excess is the risk less S(1 − 1/T), which no learner avoids",
    rests_on=["continual/recipe"],
    derivations=[optimal_strength],
)

_PULL = sp.Derivative(a**T, ell)
_NOISE, _TEACHERS = (-sp.Derivative(G.xreplace({W: 0, vz: z, S: s}), ell) / _PULL for z, s in ((1, 0), (0, 1)))
_STEP = (T + 1) * _TEACHERS.xreplace({T: T + 1}) - T * _TEACHERS

sharp_unique = Claim(
    "continual/sharp.unique",
    "The risk has only one local minimum in λ",
    [
        Identity(sp.Derivative(G, ell), _PULL * (W - vz * _NOISE - S * _TEACHERS), where=ASPECT, label="the slope"),
        Inequality(_PULL, ">", 0, where=ASPECT),
        Inequality(sp.Derivative(_NOISE, ell), "<", 0, where=ASPECT, label="the weight of v_z falls"),
        Identity(_TEACHERS, -1, where={**ASPECT, T: 1}, label="the weight of S is constant for one task"),
        Inequality(sp.Derivative(_STEP, ell), "<", 0, where=ASPECT, label="and falls for more, by induction on T"),
    ],
    hypotheses=f"{IID_TEACHERS}; v_z, W and S are not all 0. The slope is a positive factor times a bracket that "
    "rises with λ or is a positive constant, so it changes sign at most once",
    rests_on=["continual/cor4"],
)
