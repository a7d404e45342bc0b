"""Scheme 1 on a grid of strengths, beside one linear solve for each strength."""

import numpy as np
from timing import best

from bigtheta.numeric.continual.scheme import simulate_scheme

N, D, T = 30, 50, 10
LAMS = np.geomspace(1e-2, 1e3, 64)
TEACHERS = np.random.default_rng(0).normal(size=(T, D)) / np.sqrt(D)


def solve_each(runs):
    """Lemma C.1, with XᵀX and Xᵀy formed once a task. It draws its data too, but records no losses."""
    rng, ridges = np.random.default_rng(0), [lam * D * np.eye(D) for lam in LAMS]
    for _ in range(runs):
        w = np.zeros((len(LAMS), D))
        for teacher in TEACHERS:
            X = rng.standard_normal((N, D))
            gram, moment = X.T @ X, X.T @ (X @ teacher + rng.standard_normal(N))
            for i, (lam, ridge) in enumerate(zip(LAMS, ridges, strict=True)):
                w[i] = np.linalg.solve(gram + ridge, moment + lam * D * w[i])


def rows():
    runs = 20
    yield (
        f"Scheme 1, n = {N}, d = {D}, {len(LAMS)} values of λ",
        best(lambda: simulate_scheme(TEACHERS, LAMS, n=N, runs=runs, seed=0)),
        "numpy.linalg.solve for each λ",
        best(lambda: solve_each(runs)),
        8,
        f"{runs} runs of {T} tasks",
    )
