"""One seeded run of Figure 3, for the linear model or the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bigtheta.numeric.continual import flipped
from bigtheta.numeric.continual.arguments import Floats


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """Section 5's settings. Those from `spread` on are not in the paper."""

    data: Path | None = None
    train: int = 500
    test: int = 200
    flip: float = 0.2
    width: int = 500
    spread: float = 1
    """The noise on a teacher's weights, relative to their size."""
    teacher_lam: float = 0.01
    """The strength with which the global teacher is trained."""
    teacher_model: str = "network"
    """The network's global teacher: Section 5.1 says "network", and Section 5.3 says "linear"."""
    steps: int = 3
    teacher_steps: int = 10


def errors(
    protocol: Protocol, model: str, teachers: str, lams: Floats, horizons: Sequence[int], *, seed: int, run: int
) -> Floats:
    """The test error, against the true classes, at [horizon, λ], for increasing horizons.

    `model` is "linear" or "network", and `teachers` is "single" or "iid". The draws depend on neither `lams` nor
    `horizons`, so a grid may be computed in pieces.
    """
    for_images, for_weights, for_labels = np.random.default_rng([seed, run]).spawn(3)
    sample = flipped.subsample(protocol.data, for_images, train=protocol.train, test=protocol.test)
    if model == "network":
        from bigtheta.numeric.continual import network

        start = network.initial(sample.images.shape[1], protocol.width, for_weights)

    if teachers == "single":
        teacher = flipped.true_teacher(sample)
    elif "linear" in (model, protocol.teacher_model):
        teacher = flipped.linear_teachers(sample, lam=protocol.teacher_lam, spread=protocol.spread)
    else:
        teacher = network.network_teachers(
            sample, start, lam=protocol.teacher_lam, spread=protocol.spread, steps=protocol.teacher_steps
        )
    labels = flipped.tasks(teacher, for_labels, flip=protocol.flip)

    if model == "linear":
        return sample.error(flipped.linear_outputs(sample, labels, lams, horizons))
    X, X_test = np.split(sample.images, [sample.n])
    trained = network.train(start, X, labels, lams, horizons, steps=protocol.steps)
    return sample.error(np.array([[network.outputs(weights, X_test) for weights in each] for each in trained]))


def grid(least: float, most: float, per_decade: int) -> Floats:
    """Strengths from `least` to `most`, evenly spaced in log λ."""
    if least >= most:
        raise ValueError(f"the least λ, {least:g}, must be below the greatest, {most:g}")
    return np.geomspace(least, most, max(3, 1 + round(per_decade * np.log10(most / least))))
