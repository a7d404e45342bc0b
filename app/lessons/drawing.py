"""What the lessons' plots share."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from bigtheta.experiments.transfer.plotting import COLOURS
from bigtheta.numeric.fit import Array

BLUE, RED, GREEN, PURPLE = COLOURS[:4]
GUIDE: dict[str, Any] = {"color": "0.35", "ls": "--", "lw": 1}
"""For what a theorem predicts."""


def logarithmic(axes: Axes, which: str = "xy") -> None:
    """With few ticks and no TeX in them, which is where a plot's time goes."""
    for name in which:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        low, high = axis.get_view_interval()
        short = high < 30 * low
        axis.minorticks_off()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if short else (1,), numticks=7))
        axis.set_major_formatter((lambda x, _: f"{x:g}") if short else _power_of_ten)


def _power_of_ten(x: float, _: object) -> str:
    exponent = round(math.log10(x))
    return "10" + "⁻" * (exponent < 0) + "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(abs(exponent)))


def whole_grid(first: float, last: float, count: int) -> list[int]:
    """Whole numbers, evenly spaced in their logarithm."""
    return sorted({round(x) for x in np.geomspace(float(first), float(last), count).tolist()})


def against_normal(axes: Axes, draws: Array, mean: float, deviation: float, label: str) -> None:
    """A histogram under a normal density. The furthest draws count, but may lie outside the picture."""
    low, high = np.quantile(draws, [0.02, 0.98])
    edges = np.linspace(min(low, mean - 4 * deviation), max(high, mean + 4 * deviation), 31)
    axes.stairs(
        np.histogram(draws, edges)[0] / len(draws) / np.diff(edges),
        edges,
        fill=True,
        color=BLUE,
        alpha=0.5,
        label="sketches",
    )
    x = np.linspace(edges[0], edges[-1], 200)
    axes.plot(x, np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi)), label=label, **GUIDE)
    axes.set(yticks=[], ylabel="density")
    axes.locator_params(axis="x", nbins=5)
