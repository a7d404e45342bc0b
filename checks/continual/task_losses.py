"""Eqs. 23 to 31, Corollary E.1, Remark E.2 and Lemma E.3: the loss on one task, and the risk after endless tasks."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality, Series
from bigtheta.checks.continual.cases import ABOVE_ZERO, IID_TEACHERS, SEVERAL_TASKS
from bigtheta.checks.continual.notation import formula
from bigtheta.checks.continual.quantities import WITH_COEFFICIENTS, D, G_limit, a, b, d_lambda, f, in_lambda
from bigtheta.symbolic.continual.risk import iid_risk
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, ell, lam, vx, vz
from bigtheta.symbolic.continual.task_loss import i, task_loss

L = formula("L", lambda: task_loss()["loss"].xreplace(WITH_COEFFICIENTS), alpha, vx, vz, W, S, ell, T, i)
"""E‖w_T − w_i*‖²."""
L_limit = formula("L_limit", lambda: task_loss()["limit"].xreplace(WITH_COEFFICIENTS), alpha, vx, vz, S, ell)

_LAST = (
    (a**T - 2 * a ** (T - 1) * b) * S
    + a**T * W
    + f * (1 - a**T) / (1 - a)
    + 2 * S * (a * (1 - a ** (T - 1)) / (1 - a) - b * a * (1 - a ** (T - 2)) / (1 - a))
)
_EARLIER = _LAST + 2 * S + 2 * (b ** (T - i + 1) - b ** (T - i) - b) * S

eq23 = Claim(
    "continual/eq23",
    "The loss on the last task",
    [Identity(L, _LAST, where={**SEVERAL_TASKS, i: T})],
    hypotheses=f"{IID_TEACHERS}; T > 1",
    rests_on=["continual/thm3"],
    derivations=[task_loss],
)

eq24 = Claim(
    "continual/eq24",
    "The loss on a task in the middle",
    [Identity(L, _EARLIER, where={**ASPECT, T: sp.Interval(3, sp.oo), i: sp.Interval.open(1, T)})],
    hypotheses=f"{IID_TEACHERS}; 1 < i < T",
    rests_on=["continual/thm3"],
    derivations=[task_loss],
)

eq25 = Claim(
    "continual/eq25",
    "The loss on the first task",
    [Identity(L, _EARLIER + 2 * b**T * S, where={**SEVERAL_TASKS, i: 1})],
    hypotheses=f"{IID_TEACHERS}; T > 1",
    rests_on=["continual/thm3"],
    derivations=[task_loss],
    correction=Correction(
        "The lone term 2b^T tr Σ must go, since the last bracket already holds it: Eq. 24 is right for i = 1 too. As "
        "λ → ∞ the learner stays at 0, so its loss is W + S, where Eq. 25 gives W + 3S. This is the source of the "
        "2b^T in Eq. 26, which is Corollary 4, and in Eqs. 38, 39, 41 and 49.",
        [
            Identity(L, _EARLIER, where={**SEVERAL_TASKS, i: 1}),
            Series(L, W + S, 1 / ell, ell, where={**SEVERAL_TASKS, i: 1}),
        ],
        consequence="changes a result",
    ),
)

_root = sp.sqrt(lam**2 + 2 * lam * vx * (1 + alpha) + vx**2 * (1 - alpha) ** 2)
_LIMIT = in_lambda(2 * S * (1 - b) / (1 - a) + vz / (2 * vx) * ((vx * (1 + alpha) + lam) / _root - 1) / (1 - a))

corE_1 = Claim(
    "continual/corE.1",
    "The risk after endless tasks",
    [
        Identity(in_lambda(G_limit), _LIMIT, where=ASPECT, label="Eq. 28"),
        Identity(in_lambda(L_limit), _LIMIT, where=ASPECT, label="Eq. 27: the same for one fixed task"),
    ],
    hypotheses=f"{IID_TEACHERS}; λ > 0 is fixed, so that a^T and b^T vanish",
    rests_on=["continual/cor4", "continual/eq24", "continual/lemD.2"],
    derivations=[iid_risk, task_loss],
)

_N, _GAP = (1 + alpha) * ell + (1 - alpha) ** 2, 1 + alpha + ell - D
_NOISE_SLOPE = -vz / vx**2 * alpha * _GAP / ((1 - a) ** 2 * D**3)

remE_2 = Claim(
    "continual/remE.2",
    "With any noise, the limiting risk falls strictly in λ",
    [
        Inequality(d_lambda(G_limit), "<", 0, where={**ASPECT, vz: ABOVE_ZERO}),
        Inequality(d_lambda(G_limit), "<", 0, where={**ASPECT, S: ABOVE_ZERO}),
        Identity(
            in_lambda(1 - a) ** 2 * d_lambda((1 - b) / (1 - a)),
            in_lambda(-_N * _GAP**2 / (4 * vx * D**3)),
            where=ASPECT,
            label="Eq. 29",
        ),
        Identity(d_lambda(f / (1 - a)), in_lambda(_NOISE_SLOPE), where=ASPECT, label="Eq. 30"),
        Inequality(_NOISE_SLOPE, "<=", 0, where=ASPECT, label="Eq. 31"),
    ],
    hypotheses=f"{IID_TEACHERS}; v_z > 0 or S > 0. The ∝ of Eq. 29 stands for a factor (1 − a)²",
    rests_on=["continual/thm7", "continual/corE.1", "continual/lemD.3", "continual/lemD.4"],
)

_SLOPE = _NOISE_SLOPE - S * _N / (2 * vx) * _GAP**2 / ((1 - a) ** 2 * D**3)
_LEADING = -(vz / vx + S * (alpha + 1)) / (2 * vx * ell**2)

lemE_3 = Claim(
    "continual/lemE.3",
    "The slope of the limiting risk at large λ",
    [
        Series(sp.Derivative(G_limit, ell), _LEADING, ell**-3, ell, where=ASPECT),
        Identity(sp.Derivative(G_limit, ell), _SLOPE, where=ASPECT, label="Eq. 37"),
    ],
    hypotheses=IID_TEACHERS,
    rests_on=["continual/remE.2", "continual/lemD.18", "continual/lemD.21"],
    correction=Correction(
        "Both right sides are derivatives in λ, not in l = λ/v_x, so as printed they are off by a factor v_x. With "
        "S = 0 the limit is (v_z/v_x)/(l + D) ≈ v_z/(2 v_x l), whose slope in l is −v_z/(2 v_x l²), not "
        "−v_z/(2 v_x² l²). The proof of Theorem 6 quotes the lemma with d/dλ, and Lemma E.4 needs only the order, so "
        "no result changes.",
        [
            Series(d_lambda(G_limit), in_lambda(_LEADING), lam**-3, lam, where=ASPECT),
            Identity(d_lambda(G_limit), in_lambda(_SLOPE), where=ASPECT, label="Eq. 37"),
        ],
        consequence="slip",
    ),
)
