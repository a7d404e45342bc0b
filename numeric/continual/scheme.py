"""Scheme 1 run as it is written, on random features and noisy labels, for a whole grid of strengths at once.

Task t sets w_t = argmin ‖X w − y‖² + λd ‖w − w_{t−1}‖². With XXᵀ = U diag(s) Uᵀ that is

    w_t = w_{t−1} + Xᵀ U diag(1/(s + λd)) Uᵀ (y − X w_{t−1}),

so one eigendecomposition of an n × n matrix serves every λ.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bigtheta.numeric.continual.arguments import LARGEST, Floats, initial_iterate, shaped, strength
from bigtheta.numeric.inputs import Number, real, show, whole

Grid: TypeAlias = Sequence[Number] | Floats | Number
"""One strength or several, each from 0 to ∞."""

FEATURES: dict[str, Callable[[np.random.Generator, tuple[int, ...]], Floats]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "uniform": lambda rng, shape: rng.uniform(-math.sqrt(3), math.sqrt(3), shape),
    "rademacher": lambda rng, shape: rng.integers(2, size=shape) * 2.0 - 1,
}
"""Entries of mean 0 and variance 1."""

MAX_ENTRIES = 2 * 10**8
"""The most numbers in a result, or in an array of one task: 1.6 GB."""

CHUNK_ENTRIES = 2**13
"""Runs are taken in chunks whose features have about this many entries a task, so that they stay in the cache."""

MAX_CONDITION = 1e6
"""XXᵀ has the square of the condition number of X. Past this, the singular values of X are used instead."""


@dataclass(frozen=True, eq=False)
class SchemeRuns:
    """Independent runs. Within a run, every strength meets the same features and labels."""

    lams: Floats
    losses: Floats
    """G_t of Definition 2, at [run, λ, t − 1]."""
    iterates: Floats
    """w_T, at [run, λ, :]."""


def simulate_scheme(
    teachers: ArrayLike,
    lams: Grid,
    *,
    n: int,
    vx: Number = 1,
    vz: Number = 1,
    features: str = "gaussian",
    start: ArrayLike | None = None,
    runs: int,
    seed: int,
) -> SchemeRuns:
    """Learn T tasks of n samples each, `runs` times, with Gaussian label noise.

    `teachers` is (T, d), or (runs, T, d) to give each run its own. The draws do not depend on `lams`, so a second
    call with the same seed refines a grid on the same data.
    """
    n, runs = whole("n", n, at_least=1, at_most=MAX_ENTRIES), whole("runs", runs, at_least=1, at_most=MAX_ENTRIES)
    rng = np.random.default_rng(whole("seed", seed, at_least=0, at_most=2**128))
    feature_scale, noise_scale = _deviation("vx", real("vx", vx, above=0)), _deviation("vz", real("vz", vz, at_least=0))
    if features not in FEATURES:
        raise ValueError(f"features = {show(features)}: must be one of {', '.join(FEATURES)}")
    grid = _grid(lams)
    teachers = shaped("teachers", teachers, ("T", "d"), (runs, "T", "d"))
    T, d = teachers.shape[-2:]
    start = initial_iterate(start, d)
    for name, size in (("runs × lams × (T + d)", runs * len(grid) * (T + d)), ("n × (d + lams)", n * (d + len(grid)))):
        whole(name, size, at_least=1, at_most=MAX_ENTRIES)

    def draw(rng: np.random.Generator, teacher: Floats) -> tuple[Floats, Floats]:
        X = feature_scale * FEATURES[features](rng, (len(teacher), n, d))
        return X, np.vecdot(X, teacher[:, None]) + noise_scale * rng.standard_normal((len(teacher), n))

    teachers = np.broadcast_to(teachers, (runs, T, d))
    result = SchemeRuns(grid, losses=np.empty((runs, len(grid), T)), iterates=np.full((runs, len(grid), d), start))
    size = max(1, CHUNK_ENTRIES // (n * max(n, d)))
    for first in range(0, runs, size):
        chunk, (stream,) = slice(first, first + size), rng.spawn(1)
        w = result.iterates[chunk]
        # G_t = ‖w_t − w̄_t‖² + (1/t) Σ ‖w_i* − w̄_t‖², and Welford's recursion keeps w̄_t and the sum.
        average, scatter = np.zeros((len(w), d)), np.zeros(len(w))
        for t, teacher in enumerate(teachers[chunk].swapaxes(0, 1), start=1):
            step = _step(*draw(stream, teacher), w, grid)
            w += step
            surprise = teacher - average
            average += surprise / t
            scatter += np.vecdot(surprise, surprise) * ((t - 1) / t)
            miss = np.subtract(w, average[:, None], out=step)
            result.losses[chunk, :, t - 1] = np.vecdot(miss, miss) + scatter[:, None] / t
    return result


def task_update(X: ArrayLike, y: ArrayLike, w: ArrayLike, lams: Grid) -> Floats:
    """The iterate after one task (Lemma C.1), in one row for each strength.

    X is (n, d) and y is (n,). `w` is one vector, or one row for each strength. λ = 0 is the limit: the least-squares
    solution nearest to `w`.
    """
    X, grid = shaped("X", X, ("n", "d")), _grid(lams)
    n, d = X.shape
    y, w = shaped("y", y, (n,)), np.broadcast_to(shaped("w", w, (d,), (len(grid), d)), (len(grid), d))
    updated: Floats = w + _step(X[None], y[None], w[None], grid)[0]
    return updated


def _step(X: Floats, y: Floats, w: Floats, lams: Floats) -> Floats:
    """w_t − w_{t−1} at [run, λ, :]."""
    s, U = _modes(X)
    Z = U.mT @ X
    weights = y[:, None] @ U - w @ Z.mT
    weights /= s[:, None] + X.shape[-1] * lams[:, None]
    step: Floats = weights @ Z
    return step


def _modes(X: Floats) -> tuple[Floats, Floats]:
    """The min(n, d) largest eigenvalues of each XXᵀ, and their eigenvectors.

    Xᵀ annihilates a null vector, so nothing is learned along it, even at λ = 0. Its eigenvalue is reported as ∞.
    """
    runs, n, d = X.shape
    if n <= d:
        s, U = np.linalg.eigh(X @ X.mT)
        doubtful = s[:, 0] * MAX_CONDITION <= s[:, -1]
    else:
        s, U, doubtful = np.empty((runs, d)), np.empty((runs, n, d)), np.full(runs, True)
    if doubtful.any():
        U[doubtful], sigma, _ = np.linalg.svd(X[doubtful], full_matrices=False)
        s[doubtful] = np.where(sigma > 4 * max(n, d) * np.finfo(float).eps * sigma[:, :1], sigma**2, np.inf)
    return s, U


def _grid(lams: Grid) -> Floats:
    exact = [strength(lam) for lam in np.ravel(np.array(lams, dtype=object))]
    if not exact:
        raise ValueError("lams is empty: must hold at least one strength")
    for lam in exact:
        if LARGEST < lam < math.inf:
            raise ValueError(f"lam = {show(lam)}: a simulation takes 0 to {LARGEST:g}, or inf")
    return np.array(exact, dtype=np.float64)


def _deviation(name: str, variance: Fraction) -> float:
    if variance and not 1e-50 <= variance <= 1e50:
        raise ValueError(f"{name} = {show(variance)}: a simulation takes a variance from 1e-50 to 1e50")
    return math.sqrt(variance)
