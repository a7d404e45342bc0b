"""The tasks of Section 5.1, and the linear model on them: the same images every time, with freshly flipped labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from bigtheta.numeric.continual import mnist
from bigtheta.numeric.continual.arguments import Floats

Teacher: TypeAlias = Callable[[np.random.Generator], Floats]
"""Draws one task's teacher, and gives its labels, 0 or 1, of the training images."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Images in rows, and their classes: 0 for the digits 0 to 4, and 1 for 5 to 9. The first n are for training."""

    images: Floats
    classes: Floats
    n: int

    def error(self, outputs: Floats) -> Floats:
        """The share of test images that outputs at [..., image], thresholded at ½, get wrong."""
        if not np.isfinite(outputs).all():
            raise ValueError("training diverged: raise the least λ")
        wrong: Floats = np.mean((outputs > 0.5) != self.classes[self.n :], axis=-1)
        return wrong


def subsample(source: Path | None, rng: np.random.Generator, *, train: int, test: int) -> Sample:
    images, digits = mnist.load(source)
    if train + test > len(images):
        raise ValueError(f"train + test = {train + test}: must be at most {len(images)}, the number of images")
    chosen = rng.choice(len(images), train + test, replace=False)
    return Sample(images[chosen], (digits[chosen] >= 5).astype(float), train)


def perturbed(weights: Floats, spread: float, rng: np.random.Generator) -> Floats:
    """Weights with Gaussian noise of `spread` times their root mean square, so that tr Σ = spread² ‖w*‖²."""
    noisy: Floats = weights + spread * np.sqrt(np.mean(weights**2)) * rng.standard_normal(weights.shape)
    return noisy


def true_teacher(sample: Sample) -> Teacher:
    return lambda rng: sample.classes[: sample.n]


def linear_teachers(sample: Sample, *, lam: float, spread: float) -> Teacher:
    """Teachers around a global one: one task of Scheme 1, of strength `lam`, on the true classes of all the images."""
    X, d = sample.images, sample.images.shape[1]
    w = np.linalg.solve(X.T @ X + lam * d * np.eye(d), X.T @ sample.classes)
    return lambda rng: (X[: sample.n] @ perturbed(w, spread, rng) > 0.5).astype(float)


def tasks(teacher: Teacher, rng: np.random.Generator, *, flip: float) -> Iterator[Floats]:
    """Each task's labels, without end: its teacher's, each flipped with probability `flip`."""
    while True:
        labels = teacher(rng)
        yield np.where(rng.random(len(labels)) < flip, 1 - labels, labels)


def linear_outputs(sample: Sample, labels: Iterable[Floats], lams: Floats, horizons: Sequence[int]) -> Floats:
    """Scheme 1 from w_0 = 0: its outputs at [horizon, λ, test image], for increasing horizons.

    With XXᵀ = U diag(s) Uᵀ and w = XᵀU c, a task adds (Uᵀy − s c)/(s + λd) to c. All tasks share X, so this one
    decomposition serves every task and every λ.
    """
    X, X_test = np.split(sample.images, [sample.n])
    s, U = np.linalg.eigh(X @ X.T)
    gain, to_test = 1 / (s + X.shape[1] * lams[:, None]), U.T @ (X @ X_test.T)
    c, outputs = np.zeros_like(gain), []
    for t, y in zip(range(1, horizons[-1] + 1), labels, strict=False):
        c += (y @ U - s * c) * gain
        if t in horizons:
            outputs.append(c @ to_test)
    return np.array(outputs)
