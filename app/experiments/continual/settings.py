"""The parameters that several experiments share."""

from fractions import Fraction

import numpy as np

from bigtheta.experiments.readers import ascending, between, count, number
from bigtheta.experiments.record import Parameter, Values
from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.model import Continual

POSITIVE = between("1e-12", "1e12")
"""A number of a size that doubles can square."""
VARIANCE = number(at_least=0, at_most=10**12)
HORIZONS = ascending(count(1, 10**5))
SYNTHETIC = (
    Parameter("d", count(1, 2000), "50", "dimension"),
    Parameter("n", count(1, 2000), "30", "samples in a task, at most d"),
    Parameter("vx", POSITIVE, "1", "variance of a feature"),
    Parameter("signal", POSITIVE, "10", "‖w*‖², the squared length of the mean teacher", chosen=True),
    Parameter("teacher_var", VARIANCE, "1", "tr Σ, the variance of the teachers"),
)


def synthetic_model(values: Values, vz: Fraction) -> Continual:
    if values["n"] > values["d"]:
        raise ValueError(f"n = {values['n']}: must be at most d = {values['d']}")
    return Continual(Fraction(values["n"], values["d"]), values["vx"], vz, values["signal"], values["teacher_var"])


def grid_parameters(low: str, high: str) -> tuple[Parameter, ...]:
    return (
        Parameter("lam_min", POSITIVE, low, "the least λ searched", chosen=True),
        Parameter("lam_max", POSITIVE, high, "the largest λ searched", chosen=True),
        Parameter("lam_points", count(3, 1000), "57", "values of λ searched, in geometric progression", chosen=True),
    )


def grid(values: Values) -> Floats:
    low, high = float(values["lam_min"]), float(values["lam_max"])
    if low >= high:
        raise ValueError(f"lam_min = {low:g}: must be below lam_max = {high:g}")
    return np.geomspace(low, high, values["lam_points"], dtype=np.float64)
