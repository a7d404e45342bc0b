"""Scheme 1 on a grid of strengths, beside one linear solve for each strength. Times are for one task."""

from functools import partial

import numpy as np
from timing import Row, allocated, best

from bigtheta.numeric.continual.scheme import FEATURES, simulate_scheme


def solve_each(teachers, lams, *, n, features, runs):
    """Lemma C.1, with XᵀX and Xᵀy formed once a task. It draws its data too, but records no losses."""
    d = teachers.shape[1]
    rng, ridges = np.random.default_rng(0), [lam * d * np.eye(d) for lam in lams]
    for _ in range(runs):
        w = np.zeros((len(lams), d))
        for teacher in teachers:
            X = FEATURES[features](rng, (n, d))
            gram, moment = X.T @ X, X.T @ (X @ teacher + rng.standard_normal(n))
            for i, (lam, ridge) in enumerate(zip(lams, ridges, strict=True)):
                w[i] = np.linalg.solve(gram + ridge, moment + lam * d * w[i])


def row(n, d, strengths=64, *, T=10, runs=20, features="gaussian", goal=None, repeats=3):
    given = np.random.default_rng(0).normal(size=(T, d)) / np.sqrt(d), np.geomspace(1e-2, 1e3, strengths)
    ours = partial(simulate_scheme, *given, n=n, features=features, runs=runs, seed=0)
    peer = partial(solve_each, *given, n=n, features=features, runs=runs)
    times = [best(call, repeats) / (T * runs) for call in (ours, peer)]
    what = f"Scheme 1, a task, n = {n}, d = {d}, {strengths} λ"
    return Row(
        what, times[0], "one solve per λ", times[1], goal, f"{features}, T = {T}, runs = {runs}", allocated(ours)
    )


def rows():
    yield row(30, 50, goal=20, repeats=9)
    yield row(30, 50, features="rademacher")
    yield row(30, 50, T=200, runs=1)
    yield row(30, 50, 1)
    yield row(30, 50, 640, T=2)
    yield row(6, 10)
    yield row(77, 77, runs=5)
    yield row(60, 100, runs=5)
    yield row(300, 500, T=2, runs=1)
