"""Scheme 1 on random features and noisy labels, for a whole grid of strengths at once."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bigtheta.numeric.continual.arguments import LARGEST, Floats, initial_iterate, shaped, strength
from bigtheta.numeric.continual.tasks import Streams, Tasks, labels
from bigtheta.numeric.continual.tridiagonal import SMALL
from bigtheta.numeric.inputs import Number, real, show, whole
from bigtheta.numeric.wishart.batches import stream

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

BATCH_ENTRIES = 2**15
"""Tasks are drawn in batches with about this many features: from several runs, or else from one run in advance."""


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
    seed = whole("seed", seed, at_least=0, at_most=2**128)
    feature_scale, noise_scale = _deviation("vx", real("vx", vx, above=0)), _deviation("vz", real("vz", vz, at_least=0))
    if features not in FEATURES:
        raise ValueError(f"features = {show(features)}: must be one of {', '.join(FEATURES)}")
    grid = _grid(lams)
    teachers = shaped("teachers", teachers, ("T", "d"), (runs, "T", "d"))
    T, d = teachers.shape[-2:]
    start = initial_iterate(start, d)
    for name, size in (("runs × lams × (T + d)", runs * len(grid) * (T + d)), ("n × (d + lams)", n * (d + len(grid)))):
        whole(name, size, at_least=1, at_most=MAX_ENTRIES)

    def draw(streams: Streams, teachers: Floats) -> Tasks:
        if features == "gaussian" and min(n, d) > max(SMALL, d / 10):  # else the plain draw is quicker
            return Tasks.gaussian(streams, teachers, n, feature_scale, noise_scale)
        X = feature_scale * FEATURES[features](streams.features, (len(teachers), n, d))
        return Tasks.rotated(X, labels(X, teachers, noise_scale, streams))

    teachers = np.broadcast_to(teachers, (runs, T, d)).swapaxes(0, 1)
    losses, w = np.empty((runs, len(grid), T)), np.full((runs, d, len(grid)), start[:, None])
    size = max(1, BATCH_ENTRIES // (n * d))
    for first in range(0, runs, size):
        chunk, count = slice(first, first + size), min(size, runs - first)
        streams = Streams(*(stream(seed, 3 * first + k) for k in range(3)))
        blocks = (teachers[t : t + size // count, chunk].reshape(-1, d) for t in range(0, T, size // count))
        tasks = (task for block in blocks for task in draw(streams, block).safe_for(grid).split(count))
        _learn(w[chunk], tasks, teachers[:, chunk], grid, losses[chunk])
    return SchemeRuns(grid, losses, iterates=w.mT)


def task_update(X: ArrayLike, y: ArrayLike, w: ArrayLike, lams: Grid) -> Floats:
    """The iterate after one task (Lemma C.1), in one row for each strength.

    X is (n, d) and y is (n,). `w` is one vector, or one row for each strength. λ = 0 is the limit: the least-squares
    solution nearest to `w`.
    """
    X, grid = shaped("X", X, ("n", "d")), _grid(lams)
    n, d = X.shape
    if 0 < (size := np.abs(X).max()) < 1e-50:
        raise ValueError(f"the largest entry of X has size {size:g}: must be 0 or at least 1e-50")
    y, w = shaped("y", y, (n,)), shaped("w", w, (d,), (len(grid), d))
    columns = np.broadcast_to(w, (1, len(grid), d)).mT.copy()
    Tasks.rotated(X[None], y[None]).safe_for(grid).teach(columns, grid, np.empty((2, *columns.shape)))
    updated: Floats = columns[0].T
    return updated


def _learn(w: Floats, tasks: Iterable[Tasks], teachers: Floats, lams: Floats, losses: Floats) -> None:
    """Move `w`, at [run, :, λ], through the tasks, and fill in `losses`.

    G_t = ‖w_t − w̄_t‖² + (1/t) Σ ‖w_i* − w̄_t‖², and Welford's recursion keeps w̄_t and the sum.
    """
    average, scatter, scratch = np.zeros(w.shape[:2]), np.zeros(len(w)), np.empty((2, *w.shape))
    for t, (task, teacher) in enumerate(zip(tasks, teachers, strict=True), start=1):
        task.teach(w, lams, scratch)
        surprise = teacher - average
        average += surprise / t
        scatter += np.vecdot(surprise, surprise) * ((t - 1) / t)
        miss = np.subtract(w, average[..., None], out=scratch[0])
        losses[..., t - 1] = np.einsum("rdl,rdl->rl", miss, miss) + scatter[:, None] / t


def _grid(lams: Grid) -> Floats:
    if isinstance(lams, np.ndarray) and lams.dtype == float and lams.size and 0 <= lams.min() <= lams.max() <= LARGEST:
        return lams.flatten()  # reading each one exactly takes longer than a task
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
