"""Theorem 3 and Corollary 4: the expected loss in closed form."""

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Law, Widening
from bigtheta.checks.continual.cases import HIGH_DIMENSIONAL, IID_TEACHERS, NOISY_MODELS, SEVERAL_TASKS
from bigtheta.checks.continual.notation import quantity
from bigtheta.checks.continual.quantities import (
    GAUSSIAN,
    RADEMACHER,
    UNIFORM,
    WITH_COEFFICIENTS,
    G,
    a,
    b,
    c,
    d,
    features,
    in_lambda,
    path,
    risk,
    simulated_iid,
    simulated_sequence,
)
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual import risk as general
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, lam, vx, vz

# The loss is linear in the teachers' inner products, so teachers on one line, at free positions, are the general case.
teacher = quantity("w", T, exact=lambda i: sp.Symbol(f"w_{i}", real=True) if i.is_Integer else None)


def line_gram(i: Expr, j: Expr) -> Expr:
    return teacher(i) * teacher(j)


def _unrolled(T: Expr) -> Expr | None:
    return (
        sum(general.recursion(line_gram, int(T), sp.Integer(i)) for i in range(1, T + 1)) / T if T.is_Integer else None
    )


def _on_path(path: Expr, *model: Expr) -> Expr | None:
    if not isinstance(path, sp.Tuple):
        return None
    position = quantity("w", T, exact=lambda i: (0, *path)[i] if i.is_Integer else None)
    printed = general.theorem3(lambda i, j: position(i) * position(j), sp.Integer(len(path)))
    return in_lambda(printed.xreplace(WITH_COEFFICIENTS)).xreplace(dict(zip((alpha, vx, vz, lam), model, strict=True)))


_root = sp.sqrt(lam**2 + 2 * lam * vx * (1 + alpha) + vx**2 * (1 - alpha) ** 2)
_RUNS = Widening(
    [("0.5", 2, "0.5", 1, sp.Tuple(1, -1, 2), GAUSSIAN), (1, "0.5", 1, 2, sp.Tuple(2, 1), UNIFORM)],
    [("0.25", 3, 2, "0.5", sp.Tuple(1, 1, 0, -1), RADEMACHER)],
)

thm3 = Claim(
    "continual/thm3",
    "The expected loss for any sequence of teachers",
    [
        Identity(in_lambda(a), (1 - alpha + (lam * (1 + alpha) + vx * (1 - alpha) ** 2) / _root) / 2, where=ASPECT),
        Identity(in_lambda(b), (1 - alpha - lam / vx + _root / vx) / 2, where=ASPECT),
        Identity(in_lambda(c), ((vx * (1 + alpha) + lam) / _root - 1) / (2 * vx), where=ASPECT),
        Identity(
            quantity("G_unrolled", T, exact=_unrolled),
            general.theorem3(line_gram, T),
            where={T: Widening([1, 2, 3, 4], [6])},
            label="against the recursion of Scheme 1, for any teachers and any a, b, c",
        ),
        Law(
            simulated_sequence,
            quantity("G_on_path", path, alpha, vx, vz, lam, exact=_on_path),
            where={(alpha, vx, vz, lam, path, features): _RUNS, d: [80]},
            label="against Scheme 1, run literally",
        ),
    ],
    hypotheses=f"{HIGH_DIMENSIONAL}; i.i.d. features of variance v_x, and label noise of variance v_z",
    rests_on=["continual/eq4", "continual/eq12"],
    derivations=[coefficients],
)


def corollary4(seen: Expr) -> Expr:
    """The risk with `seen`/T as the term that comes from averaging over the tasks seen."""
    variance = (1 - b) / (1 - a) + seen / T + a**T * (-a + 2 * b - 1) / (2 * (1 - a))
    return vz * c * (1 - a**T) / (1 - a) + a**T * W + 2 * S * variance


_PRINTED, _CORRECTED = corollary4(2 * b**T - 1), corollary4(b**T - 1)
_TWO_TASKS = {(alpha, vx, vz, W, S, lam, T, d, features): [("0.5", 1, 1, 1, 1, 1, 2, 80, GAUSSIAN)]}

cor4 = Claim(
    "continual/cor4",
    "The expected loss for i.i.d. teachers",
    [Identity(G, _PRINTED, where=SEVERAL_TASKS), Law(simulated_iid, in_lambda(_PRINTED), where=_TWO_TASKS)],
    hypotheses=f"{IID_TEACHERS}; T > 1",
    rests_on=["continual/thm3", "continual/eq23", "continual/eq24", "continual/eq25"],
    derivations=[general.iid_risk],
    correction=Correction(
        "(2b^T − 1)/T must be (b^T − 1)/T: Eq. 25 counts the first teacher's overlap with w_T twice. The risk and λ* "
        "change at small T. The limit T → ∞, Lemma 5 and Theorems 6 and 7 stand.",
        [
            Identity(G, _CORRECTED, where=SEVERAL_TASKS),
            Law(simulated_iid, in_lambda(_CORRECTED), where=_TWO_TASKS),
            Identity(
                risk,
                in_lambda(_CORRECTED),
                where={**NOISY_MODELS, lam: ["0.1", 50], T: [2, 100]},
                label="by the numerical library",
            ),
        ],
        consequence="changes a result",
    ),
)
