"""A ratio plot through matplotlib, for a file or for axes of your own."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bigtheta.checks.results import Curve
from bigtheta.report.chart import ratio_chart
from bigtheta.report.prose import readable


def draw_ratio(curves: Sequence[Curve], target: Axes | str | Path, title: str = "") -> None:
    """Draw the curves of `checks.curves.ratio_curve`. A file's suffix gives its format."""
    chart = ratio_chart(curves)
    figure = None if isinstance(target, Axes) else Figure((6.4, 4), layout="constrained")
    axes = target if isinstance(target, Axes) else figure.subplots()  # type: ignore[union-attr]
    if chart.guide:
        axes.plot(*zip(*chart.guide, strict=True), color="grey", ls="--", lw=1)
    for line in chart.lines:
        axes.plot(*zip(*line.points, strict=True), color=line.colour, marker="o", ms=3, label=readable(line.label))
    for axis, ticks in ((axes.xaxis, chart.x_ticks), (axes.yaxis, chart.y_ticks)):
        axis.set_ticks([place for place, _ in ticks], [label for _, label in ticks])
    axes.set(xlim=(0, 1), ylim=(0, 1), ylabel="|left side / claimed rate|")
    axes.set_xlabel(f"{chart.x_label}, spaced by log log", parse_math=False)
    axes.set_title(title, parse_math=False, wrap=True, fontsize="medium")
    axes.grid(alpha=0.25)
    if any(line.label for line in chart.lines):
        for text in axes.legend(fontsize="small").get_texts():
            text.set_parse_math(False)
    if figure and not isinstance(target, Axes):
        try:
            figure.savefig(target, dpi=150)
        except OSError as error:
            raise ValueError(f"{target}: {error.strerror}") from error
