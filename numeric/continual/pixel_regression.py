"""Appendix B of the continual paper: Scheme 1 on MNIST, with Gaussian label noise and new images for every task."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import numpy as np

from bigtheta.numeric.continual import mnist
from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.scheme import task_update
from bigtheta.numeric.inputs import show, whole

PIXELS = ("raw", "standardised", "whitened")
TEACHERS = ("fitted", "subset", "random")
"""Least squares for "is the digit 5 or more?" on all images; the same on `SUBSET` of them; a random unit vector."""
SUBSET = 500


def features(images: Floats, pixels: str, *, cutoff: float) -> Floats:
    """One row for each image. Constant pixels are dropped.

    Whitening keeps the principal directions whose variance is above `cutoff` times the largest.
    """
    if pixels not in PIXELS:
        raise ValueError(f"pixels = {show(pixels)}: must be one of {', '.join(PIXELS)}")
    if not 1e-12 <= cutoff < 1:
        raise ValueError(f"cutoff = {show(cutoff)}: must be at least 1e-12 and below 1")
    X: Floats = images[:, np.ptp(images, axis=0) > 0]
    if not X.size:
        raise ValueError("the images are all the same: at least one pixel must vary")
    if pixels != "raw":
        X -= X.mean(axis=0)
    if pixels == "standardised":
        X /= X.std(axis=0)
    if pixels == "whitened":
        variances, directions = np.linalg.eigh(X.T @ X / len(X))
        kept = variances > cutoff * variances[-1]
        X = X @ (directions[:, kept] / np.sqrt(variances[kept]))
    return np.ascontiguousarray(X)


def mean_teacher(X: Floats, labels: Floats, kind: str, *, seed: int) -> Floats:
    """w*, which the paper leaves unstated: one of `TEACHERS`. There is no intercept, so labels are centred."""
    if kind not in TEACHERS:
        raise ValueError(f"teacher = {show(kind)}: must be one of {', '.join(TEACHERS)}")
    rng = np.random.default_rng(seed)
    if kind == "random":
        direction = rng.standard_normal(X.shape[1:])
        return direction / math.sqrt(direction @ direction)
    if not np.ptp(labels):
        raise ValueError(f"teacher = {kind}: the images must hold digits both below 5 and from 5 on")
    rows = rng.permutation(len(X))[:SUBSET] if kind == "subset" else slice(None)
    return np.asarray(np.linalg.lstsq(X[rows], (labels - labels.mean())[rows])[0], dtype=np.float64)


@dataclass(frozen=True, eq=False)
class PixelTasks:
    """Features X, and teachers w_t* ~ N(w*, (tr Σ/d) I) with label noise of variance v_z."""

    X: Floats
    teacher: Floats
    vz: Fraction
    teacher_var: Fraction

    @property
    def d(self) -> int:
        return len(self.teacher)

    def isotropic(self, n: int) -> Continual:
        """The paper's model with the same sizes, teacher norm, noise and mean squared feature."""
        if not 1 <= n <= self.d:
            raise ValueError(f"n = {n}: must be from 1 to {self.d}, the number of features that the images leave")
        vx, signal = float(np.vdot(self.X, self.X)) / self.X.size, float(self.teacher @ self.teacher)
        return Continual(Fraction(n, self.d), vx, self.vz, signal, self.teacher_var)

    def errors(self, lams: Floats, horizons: Sequence[int], *, n: int, test: int, seed: int, run: int) -> Floats:
        """At [horizon, λ], the mean squared error of w_T against the T teachers seen, on `test` held-out images."""
        whole("n + test", n + test, at_least=2, at_most=len(self.X))
        rng = np.random.default_rng([seed, run, n])
        held_out, pool = np.split(rng.permutation(len(self.X)), [test])
        X_test, w = self.X[held_out], np.zeros((len(lams), self.d))
        total, squares, errors = np.zeros(test), 0.0, {}
        for t in range(1, max(horizons) + 1):
            teacher = rng.normal(self.teacher, math.sqrt(self.teacher_var / self.d))
            X = self.X[rng.choice(pool, n, replace=False)]
            w = task_update(X, rng.normal(X @ teacher, math.sqrt(self.vz)), w, lams)
            targets = X_test @ teacher
            total, squares = total + targets, squares + float(targets @ targets)
            if t in horizons:
                predicted = w @ X_test.T
                errors[t] = (np.vecdot(predicted, predicted - 2 * total / t) + squares / t) / test
        return np.array([errors[T] for T in horizons])


def pixel_tasks(
    source: Path | None, pixels: str, teacher: str, *, cutoff: float, vz: Fraction, teacher_var: Fraction, seed: int
) -> PixelTasks:
    """The tasks on the images of `source`, as `mnist.load` reads it."""
    return PixelTasks(*_prepared(source, mnist.stamp(source), pixels, teacher, cutoff, seed), vz, teacher_var)


@lru_cache(maxsize=1)
def _prepared(
    source: Path | None, _: Hashable, pixels: str, teacher: str, cutoff: float, seed: int
) -> tuple[Floats, Floats]:
    images, digits = mnist.load(source)
    X = features(images, pixels, cutoff=cutoff)
    return X, mean_teacher(X, (digits >= 5).astype(np.float64), teacher, seed=seed)
