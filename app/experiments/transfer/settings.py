"""The parameters that several of these experiments share, and what they stand for."""

from dataclasses import replace

import numpy as np

from bigtheta.experiments.readers import choice, count, number, optional
from bigtheta.experiments.record import Parameter, Values
from bigtheta.numeric.transfer.draws import Draws
from bigtheta.numeric.transfer.entries import MAX_MODES
from bigtheta.numeric.transfer.power_law import MAX_EXPONENT, PowerLaw
from bigtheta.numeric.transfer.widths import Sketchable, growing_horizon, sketches
from bigtheta.numeric.wishart.batches import MAX_WIDTH

EXPONENT = number(above=1, at_most=MAX_EXPONENT)
WIDTH, HORIZON = count(1, MAX_WIDTH), count(1, 10**4)

D = Parameter("d", optional(count(2, MAX_MODES)), "none", "modes kept; none for no truncation", chosen=True)
MODEL = [
    Parameter("alpha", EXPONENT, "2", "λ_k = k^−α"),
    Parameter("beta", EXPONENT, "1.25", "b_k² = k^−β"),
    D,
]
DRAWS = Parameter("draws", count(6, 10**6), "256", "sketches at each point")
WIDTHS = [
    Parameter("n_min", WIDTH, "1e3", "the least width", chosen=True),
    Parameter("n_max", WIDTH, "1e9", "the greatest width", full="1e12", chosen=True),
    Parameter("n_count", count(2, 200), "13", "widths, evenly spaced in log n", full="19", chosen=True),
]
FIXED = Parameter("T", HORIZON, "10", "the fixed horizon")
C = Parameter("C", number(above=0, at_most=10**4), "2", "the horizon is C n^γ, rounded")
GAMMA = Parameter("gamma", number(above=0, at_most=1), "0.15", "γ in the horizon C n^γ")
ROUNDING = Parameter(
    "rounding", choice("floor", "ceiling"), "floor", "floor as in the caption, or ceiling as in A.1", chosen=True
)
ALL_RATES = Parameter(
    "rates", choice("all", "edge"), "all", "tune over all η ≥ 0, or over [1, 2] (edge) as in Theorem 4", chosen=True
)
EDGE_RATES = replace(ALL_RATES, quick="edge")


def model(values: Values) -> Sketchable:
    law = PowerLaw(values["alpha"], values["beta"])
    return law if values["d"] is None else law.truncate(values["d"])


def ends(values: Values, name: str) -> tuple[float, float]:
    """`name`_min and `name`_max."""
    low, high = float(values[f"{name}_min"]), float(values[f"{name}_max"])
    if low >= high:
        raise ValueError(f"{name}_max = {high:g}: must be above {name}_min = {low:g}")
    return low, high


def ladder(values: Values, name: str) -> list[int]:
    """Up to `name`_count whole numbers between those ends, evenly spaced in their logarithm."""
    between = np.geomspace(*ends(values, name), values[f"{name}_count"])[1:-1]
    return sorted({values[f"{name}_min"], *(round(float(x)) for x in between), values[f"{name}_max"]})


def horizon(values: Values, n: int) -> int:
    T = growing_horizon(n, values["C"], values["gamma"], values["rounding"])
    return HORIZON(f"the horizon C n^gamma at n = {n:g}, T", str(T))


def simulate(values: Values, n: int, T: int, seed: int) -> Draws:
    bounds = (1, 2) if values["rates"] == "edge" else None
    return sketches(model(values), n, T, draws=values["draws"], seed=seed, bounds=bounds)
