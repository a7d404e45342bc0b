"""Decisions by simulation: an interval must lie inside a tolerance to hold, and outside it to fail.

An interval is ±4 standard errors, wrong with probability 6e-5. Draws are added until the tolerance is 9 standard errors
wide, so that an exact statement, or one off by twice the tolerance, is left open with probability 6e-7 an attempt; an
open question then gets four times the draws.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bigtheta.checks.results import Settings, Verdict

INTERVAL, WIDTH = 4.0, 9.0
ERROR_RATE = "each interval is wrong with probability 6e-5"
_PILOT, _MOST_DRAWS = 500, 1_000_000


@dataclass(frozen=True)
class Measurement:
    """An estimate that the statement puts between `low` and `high`, give or take `tolerance`."""

    name: str
    value: float
    error: float
    tolerance: float
    low: float = 0.0
    high: float = 0.0

    @property
    def verdict(self) -> Verdict:
        outside = max(self.low - self.value, self.value - self.high)
        if outside + INTERVAL * self.error <= self.tolerance:
            return Verdict.HOLDS
        return Verdict.FAILS if outside - INTERVAL * self.error > self.tolerance else Verdict.UNDECIDED


def tolerance(default: float, settings: Settings) -> float:
    """A thorough run is four times as strict, at sixteen times the draws."""
    return default / 4 if settings.thorough else default


def measure(
    estimate: Callable[[int], Sequence[Measurement]],
    decide: Callable[[Sequence[Measurement]], Verdict],
    *,
    least: int = 0,
) -> tuple[Verdict, Sequence[Measurement], int]:
    """Call `estimate(draws)` with more draws until `decide` is sure; the verdict, its measurements, and the draws."""
    draws = max(_PILOT, least)
    for _ in range(4):
        measurements = estimate(draws)
        verdict = decide(measurements)
        if verdict != Verdict.UNDECIDED or draws == _MOST_DRAWS:
            return verdict, measurements, draws
        shortfall = max((WIDTH * m.error / m.tolerance) ** 2 for m in measurements)
        used, draws = draws, min(_MOST_DRAWS, draws * 2 ** math.ceil(math.log2(shortfall if shortfall > 1 else 4)))
    return verdict, measurements, used
