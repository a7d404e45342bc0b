"""What the plots of these experiments share."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bigtheta.experiments.record import Row, Values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "os^Dv<P"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def unchanged(values: Values, rows: Sequence[Row]) -> Sequence[Row]:
    """The summary of cells that are already means."""
    return rows


def column(rows: Sequence[Row], name: str, **matching: object) -> list[Any]:
    return [row[name] for row in rows if all(row[key] == value for key, value in matching.items())]


def style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)], "ms": 4, "ls": "none"}


def over_theory(axes: "Axes", index: int, label: str, x: Sequence[float], *curves: Sequence[float]) -> None:
    """Means with their error bars, and the theory as a line of the same colour."""
    mean, error, theory = curves
    axes.errorbar(x, mean, error, capsize=2, label=label, **style(index))
    axes.plot(x, theory, color=style(index)["color"], lw=1)


def log_log(axes: "Axes") -> None:
    """Logarithmic axes. Over many decades they do without minor ticks and TeX, which are slow to draw."""
    axes.set(xscale="log", yscale="log")
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_data_interval()
        if high > 1000 * low:
            axis.minorticks_off()
            axis.set_major_formatter(lambda x, _: "10" + str(round(math.log10(x))).translate(_RAISED))


def described(values: Values) -> str:
    modes = "no truncation" if values["d"] is None else f"d = {values['d']}"
    return f"α = {float(values['alpha']):g}, β = {float(values['beta']):g}, {modes}, {values['draws']} draws"


def described_horizon(values: Values) -> str:
    left, right = (r"\lfloor", r"\rfloor") if values["rounding"] == "floor" else (r"\lceil", r"\rceil")
    factor = "" if values["C"] == 1 else rf"{float(values['C']):g}\,"
    return rf"$T = {left} {factor}n^{{{float(values['gamma']):g}}} {right}$"
