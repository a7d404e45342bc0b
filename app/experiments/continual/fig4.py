"""Figure 4: the error on standardised MNIST over λ and T, with Theorem 6's optimum drawn over it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bigtheta.experiments.continual import appendix_b, plotting, settings, tables
from bigtheta.experiments.continual.tables import column, having
from bigtheta.experiments.record import Experiment, Row, Values
from bigtheta.numeric.continual.mnist import CREDIT

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _summarise(values: Values, rows: Sequence[Row]) -> list[Row]:
    """As in footnote 9, the errors of one horizon are divided by the largest of them."""
    lams = settings.grid(values)
    summary: list[Row] = []
    for point, runs in appendix_b.searches(values, rows):
        losses = column(runs, "loss").reshape(-1, len(lams))
        largest = losses.mean(axis=0).max()
        for lam, samples in zip(lams, losses.T, strict=True):
            relative = float(samples.mean() / largest)
            summary.append({**point, "lam": float(lam), **tables.average(samples), "relative": relative})
    return summary


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    """Horizons are columns of equal width, whatever their spacing."""
    lams, horizons, teachers = settings.grid(values), values["horizons"], values["teachers"]
    edges = np.geomspace(lams[0], lams[-1] * lams[1] / lams[0], len(lams) + 1) / np.sqrt(lams[1] / lams[0])
    figure.set_size_inches(2 + 3.2 * len(teachers), 4.8)
    panels = figure.subplots(1, len(teachers), sharey=True, squeeze=False)[0]
    least = column(summary, "relative").min()
    for axes, kind in zip(panels, teachers, strict=True):
        rows = having(summary, teacher=kind)
        heat = column(rows, "relative").reshape(len(horizons), -1).T
        mesh = axes.pcolormesh(np.arange(len(horizons) + 1) - 0.5, edges, heat, norm="log", vmin=least, vmax=1)
        points = [{**row, "column": k} for k, row in enumerate(rows[:: len(lams)])]
        axes.plot(column(points, "lam_theorem6"), ".-", color="white", label="Theorem 6")
        star = {
            "fmt": "*",
            "markersize": 12,
            "color": plotting.colour(1),
            "markeredgecolor": "black",
            "ecolor": "black",
        }
        plotting.draw_measured(axes, points, "column", label="search ± 1 s.e.", **star)
        axes.set(yscale="log", xlabel="horizon T", title=appendix_b.TITLES[kind])
        axes.set_xticks(range(len(horizons)), map(str, horizons))
        axes.grid(False)
    panels[0].set_ylabel("strength λ")
    figure.colorbar(mesh, ax=panels, label="test error / the largest at that T")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=True, facecolor="0.7")


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    return [
        *appendix_b.by_teacher(values, summary[:: values["lam_points"]], "T"),
        "The paper: without whitening the optimum is off Theorem 6 by what seems a constant factor.",
        CREDIT,
    ]


fig4 = Experiment(
    "continual/fig4",
    "On standardised MNIST, Theorem 6 gives the trend of λ* but not its value",
    parameters=[*appendix_b.parameters("standardised"), appendix_b.SAMPLES, appendix_b.HORIZONS],
    cells=appendix_b.cells,
    compute=appendix_b.compute,
    summarise=_summarise,
    draw=_draw,
    observe=_observe,
    extras=["mnist"],
)
