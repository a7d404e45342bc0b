"""Lemma C.1 and Eqs. 1, 2 and 7 to 10: the iterates of Scheme 1, with every entry of every matrix a symbol."""

from collections.abc import Callable

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Widening
from bigtheta.checks.continual.notation import quantity
from bigtheta.checks.continual.quantities import d
from bigtheta.checks.domain import Where
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.scheme import contraction, expected_error, generic, step
from bigtheta.symbolic.continual.symbols import lam, vx, vz

n = sp.Symbol("n", positive=True, integer=True)
X = sp.MatrixSymbol("X", n, d)
y, z = (sp.MatrixSymbol(name, n, 1) for name in "yz")
previous, own, target = (sp.MatrixSymbol(name, d, 1) for name in ("w_prev", "w_own", "w_i"))
_ANY_DATA = "λ > 0 and any data, at the sizes listed; w_prev is the last iterate, and w_own the current task's teacher"


def _any(*matrices: Expr, sizes: tuple[tuple[int, int], ...] = ((1, 2), (2, 2), (2, 1))) -> Where:
    """The matrices filled with symbols, at each size (n, d). Only a thorough run goes past the first."""
    rows = [
        (*size, *(generic(M.name, *sp.Tuple(*M.shape).xreplace({n: size[0], d: size[1]})) for M in matrices))
        for size in sizes
    ]
    return {(n, d, *matrices): Widening(rows[:1], rows[1:])}


def _of_matrices(name: str, build: Callable[..., Expr], *arguments: Expr) -> Expr:
    """A quantity that is known once its matrices have entries."""
    return quantity(name, *arguments, exact=lambda *at: None if sp.Tuple(*at).has(sp.MatrixSymbol) else build(*at))


def _error(target: Expr, start: Expr, *tasks: Expr) -> Expr:
    """w_t − target, where each task is three arguments: its features, its label noise and its teacher."""
    w = start
    for X, z, teacher in zip(tasks[::3], tasks[1::3], tasks[2::3], strict=True):
        w = step(X, X * teacher + z, w)
    return w - target


_gap = sp.MatrixSymbol("e", d, 1)
_test_error = _of_matrices("test_error", lambda n, gap: expected_error(n, gap), n, _gap)

eq1 = Claim(
    "continual/eq1",
    "The test error is a distance to the teacher",
    [Identity(_test_error, vx * n * sp.Trace(_gap.T * _gap) + vz * d, where=_any(_gap))],
    hypotheses="fresh features and label noise; e = w − w_i*",
    correction=Correction(
        "v_z d must be v_z n: the noise has one entry for each sample. With one sample in two dimensions and w = w_i*, "
        "the error is E z² = v_z, not 2v_z. The term does not depend on w, and nothing uses it.",
        [Identity(_test_error, vx * n * sp.Trace(_gap.T * _gap) + vz * n, where=_any(_gap))],
        consequence="slip",
    ),
)

_inverse, P = (X.T * X + lam * d * sp.Identity(d)).inverse(), contraction(X)

lemC_1 = Claim(
    "continual/lemC.1",
    "One step of the scheme in closed form",
    [
        Identity(
            _of_matrices("argmin", step, X, y, previous),
            _inverse * (X.T * y + lam * d * previous),
            where=_any(X, y, previous),
        )
    ],
    hypotheses=_ANY_DATA,
)

error = _of_matrices("error", _error, target, previous, X, z, own)
"""w_t − w_i*."""
_ONE_STEP = _any(X, z, previous, own, target)

eq2 = Claim(
    "continual/eq2",
    "The error after one step",
    [Identity(error, _inverse * (X.T * z + lam * d * (previous - target) + X.T * X * (own - target)), where=_ONE_STEP)],
    hypotheses=_ANY_DATA,
    rests_on=["continual/lemC.1"],
)

eq7 = Claim(
    "continual/eq7",
    "The error after one step, through P",
    [Identity(error, P * (previous - target) + P * (X.T * z + X.T * X * (own - target)) / (lam * d), where=_ONE_STEP)],
    hypotheses=f"{_ANY_DATA}. X_t in the first line is read as X_k",
    rests_on=["continual/eq2"],
)

eq8 = Claim(
    "continual/eq8",
    "The error on the current task",
    [Identity(error(own, previous, X, z, own), P * (previous - own) + P * X.T * z / (lam * d), where=_ONE_STEP)],
    hypotheses=_ANY_DATA,
    rests_on=["continual/eq7"],
)

eq9 = Claim(
    "continual/eq9",
    "The error on an earlier task",
    [Identity(error, P * (previous - target) + P * X.T * z / (lam * d) + own - target, where=_ONE_STEP)],
    hypotheses=_ANY_DATA,
    rests_on=["continual/eq8"],
    correction=Correction(
        "P_t must act on w_{t−1} − w_t*, not on w_{t−1} − w_i*. With X_t = 0 we have P_t = I and w_t = w_{t−1}, and "
        "Eq. 9 would say that w_t* = w_i*. Eq. 10 is what the right recursion gives, so nothing changes.",
        [Identity(error, P * (previous - own) + P * X.T * z / (lam * d) + own - target, where=_ONE_STEP)],
        consequence="slip",
    ),
)


def _unrolled(t: int) -> Identity:
    start = sp.MatrixSymbol("w0", d, 1)
    Xs, zs, ws = (
        [sp.MatrixSymbol(f"{name}{k + 1}", *M.shape) for k in range(t)] for name, M in (("X", X), ("z", z), ("w", own))
    )
    S = [sp.MatMul(*map(contraction, reversed(Xs[k:]))) for k in range(t)]
    noise = [sp.MatMul(1 / (lam * d), S[k], Xs[k].T, zs[k]) for k in range(t)]
    drift = [sp.MatMul(S[k], [start, *ws][k] - ws[k]) for k in range(t)]
    tasks = [M for task in zip(Xs, zs, ws, strict=True) for M in task]
    return Identity(
        _of_matrices("error", _error, target, start, *tasks),
        sp.MatAdd(*noise, *drift, ws[-1] - target),
        where=_any(target, start, *tasks, sizes=((1, 2),)),
    )


eq10 = Claim(
    "continual/eq10",
    "The error, unrolled to the start",
    [_unrolled(3)],
    hypotheses="λ > 0 and any data for three tasks, at the size listed: the smallest at which the P_t do not commute",
    rests_on=["continual/eq9"],
)
