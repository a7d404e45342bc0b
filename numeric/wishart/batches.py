"""Draws come in batches: their arrays, their sizes and their random streams."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.inputs import Number, whole

Array: TypeAlias = NDArray[np.float64]

MAX_WIDTH = 10**12
"""A Wishart matrix fluctuates by n^(−1/2) of its size, so at this n float64 keeps ten digits of the fluctuation."""
MAX_DRAWS = 10**7

BATCH_FLOATS = 2**18
"""The size of a batch's largest array: enough to hide the cost of a numpy call, and small enough for the cache."""


def checked_sampling(n: Number, draws: Number, seed: Number, *, least_draws: int = 1) -> tuple[int, int, int]:
    """The three options of every simulation, as whole numbers."""
    return (
        whole("n", n, at_least=1, at_most=MAX_WIDTH),
        whole("draws", draws, at_least=least_draws, at_most=MAX_DRAWS),
        whole("seed", seed, at_least=0, at_most=10**40),
    )


def batches(draws: int, floats_per_draw: int, floats: int = BATCH_FLOATS) -> Iterator[range]:
    """Consecutive ranges of draws, each within `floats` unless it is a single draw."""
    size = max(1, floats // floats_per_draw)
    return (range(first, min(first + size, draws)) for first in range(0, draws, size))


def stream(seed: int, index: int = 0) -> np.random.Generator:
    """One of a seed's independent streams. Normal variates are half of the sampler's cost, hence SFC64."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(index,))))
