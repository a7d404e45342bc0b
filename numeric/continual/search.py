"""The best strength of a simulation, by exhaustive search, and Theorem 6's prediction of it."""

import math
from dataclasses import dataclass

import numpy as np

from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.model import Continual


@dataclass(frozen=True)
class Optimum:
    lam: float
    log_error: float
    """The standard error of ln λ."""
    inside: bool
    """False if the least loss lies at an end of the grid. Then `lam` is only a bound."""


def best_strength(lams: Floats, losses: Floats) -> Optimum:
    """The minimiser of the mean of `losses`, at [run, λ], over a geometric grid. Its error is the jackknife's."""
    runs, total = len(losses), losses.sum(axis=0)
    without_one = [log_vertex(lams, total - run) for run in losses]
    error = math.sqrt((runs - 1) * np.var(without_one))
    return Optimum(math.exp(log_vertex(lams, total)), error, inside=bool(0 < total.argmin() < len(lams) - 1))


def log_vertex(lams: Floats, curve: Floats) -> float:
    """ln λ at the vertex of the parabola through the least value and its neighbours."""
    k = int(curve.argmin())
    if k in (0, len(lams) - 1):
        return math.log(lams[k])
    left, middle, right = curve[k - 1 : k + 2]
    shift = float((left - right) / (2 * ((left - middle) + (right - middle))))
    return math.log(lams[k]) + shift * math.log(lams[k + 1] / lams[k])


def theorem6(tasks: Continual, T: int) -> float | None:
    """2 v_x α T / ln(4αT ‖w*‖² v_x / (v_z + v_x tr Σ (1 + α))), or None where that is not a positive number."""
    noise = tasks.vz + tasks.vx * tasks.teacher_var * (1 + tasks.alpha)
    signal = 4 * tasks.alpha * T * tasks.signal * tasks.vx
    if not 0 < noise < signal:
        return None
    return float(2 * tasks.vx * tasks.alpha * T) / math.log1p(signal / noise - 1)
