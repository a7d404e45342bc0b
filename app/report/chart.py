"""Plots as geometry in the unit square, which SVG, TikZ and matplotlib each only have to draw."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bigtheta.checks.results import Curve
from bigtheta.experiments.transfer.plotting import COLOURS
from bigtheta.report.prose import readable, superscript

Scale = Callable[[float], float]
Points = tuple[tuple[float, float], ...]
_DECADES = (math.log10(2), 1, 2, 4, 10, 30, 100, 1000)
_STEEP = 300
"""Past this many decades, the ratio's axis is logarithmic in the exponent."""


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    points: Points


@dataclass(frozen=True)
class Chart:
    x_label: str
    y_label: str
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    lines: tuple[Line, ...]
    guide: Points
    """The dashed line on which the points lie if the two sides agree; none if it is out of sight."""
    joined: bool
    caption: str


def ratio_chart(curves: Sequence[Curve]) -> Chart:
    """The variable is spaced by log log, so that 10 and 10¹⁰⁰ are both in sight."""
    sizes, values = [x for c in curves for x in c.x], [y for c in curves for y in c.y]
    if not sizes or min(sizes) <= 0:
        raise ValueError("there is no ratio to plot: it has no value at any size above 1")
    across = _scale(math.log, sizes, 0.03)
    low, high = min(values), max(values)
    if high - low < 0.02:
        low, high = low - 0.01, high + 0.01
    up = _scale(math.asinh if max(-low, high) > _STEEP else float, (low, high), 0.07)
    return Chart(
        readable(curves[0].variable),
        "ratio",
        _visible(across, ((x, _power(x)) for x in _DECADES)),
        _visible(up, _ratio_ticks(low, high)),
        _lines(curves, across, up),
        ((0, up(0)), (1, up(0))) if 0 <= up(0) <= 1 else (),
        True,
        "The left side over the claimed rate, in absolute value. It levels off where that rate sets in.",
    )


def quantile_chart(curves: Sequence[Curve]) -> Chart:
    ends = [x for curve in curves for x in curve.x]
    values = [*ends, *(y for curve in curves for y in curve.y)]
    across, up = _scale(float, ends, 0.05), _scale(float, values, 0.05)
    return Chart(
        "claimed normal law",
        "draws",
        _visible(across, ((x, _number(x)) for x in _round(min(ends), max(ends)))),
        _visible(up, ((y, _number(y)) for y in _round(min(values), max(values)))),
        _lines(curves, across, up),
        tuple((across(x), up(x)) for x in (min(ends), max(ends))),
        False,
        "Q-Q plot, in claimed standard deviations from the claimed mean. Draws from that law follow the dashed line.",
    )


def _scale(bend: Scale, values: Sequence[float], margin: float) -> Scale:
    low, high = bend(min(values)), bend(max(values))
    return lambda value: margin + (1 - 2 * margin) * (bend(value) - low) / (high - low or 1)


def _visible(scale: Scale, ticks: Iterable[tuple[float, str]]) -> tuple[tuple[float, str], ...]:
    shown: list[tuple[float, str]] = []
    for value, label in ticks:
        if 0 <= scale(value) <= 1 and (not shown or scale(value) - shown[-1][0] > 0.1):
            shown.append((scale(value), label))
    return tuple(shown)


def _lines(curves: Sequence[Curve], across: Scale, up: Scale) -> tuple[Line, ...]:
    return tuple(
        Line(
            ", ".join(f"{name} = {value}" for name, value in curve.params.items()),
            COLOURS[index % len(COLOURS)],
            tuple((across(x), up(y)) for x, y in zip(curve.x, curve.y, strict=True)),
        )
        for index, curve in enumerate(curves)
    )


def _ratio_ticks(low: float, high: float) -> list[tuple[float, str]]:
    if max(-low, high) > _STEEP:
        exponents = sorted({0.0, *(sign * 10.0**k for sign in (1, -1) for k in range(1, 300))})
        return [(y, _power(y)) for y in exponents]
    if high - low > 2.5:
        return [(y, _power(y)) for y in _round(low, high)]
    if high - low > 0.8:
        values = [m * 10.0**k for k in range(math.floor(low), math.ceil(high) + 1) for m in (1, 3)]
    else:
        values = _round(10**low, 10**high)
    return [(math.log10(value), _number(value)) for value in values if value > 0]


def _round(low: float, high: float) -> list[float]:
    """Round numbers that cover the interval in about five steps."""
    rough = (high - low) / 5 or 1
    step = min(s for m in (1, 2, 5, 10) if (s := m * 10.0 ** math.floor(math.log10(rough))) >= rough * 0.999)
    return [k * step for k in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _power(exponent: float) -> str:
    if abs(exponent) >= 1e6:
        return f"10^({exponent:.0e})".replace("e+", "e").replace("-", "−")
    return _number(10**exponent) if abs(exponent) <= 2 else f"10{superscript(f'{exponent:.0f}')}"


def _number(value: float) -> str:
    return readable(f"{value:.4g}")
