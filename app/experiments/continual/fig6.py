"""Figure 6: the best strength on MNIST, not whitened, against the aspect ratio n/d."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bigtheta.experiments.continual import appendix_b, plotting, settings
from bigtheta.experiments.continual.tables import column, having
from bigtheta.experiments.readers import ascending, number
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.numeric.continual.mnist import CREDIT

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    for axes, kind in appendix_b.panels(values, figure, "aspect ratio α = n/d"):
        for k, T in enumerate(values["horizons"]):
            rows = having(summary, teacher=kind, T=T)
            alpha, formula = column(rows, "alpha"), column(rows, "lam_theorem6")
            axes.plot(alpha, formula, "--", color=plotting.colour(k), label=f"Theorem 6, T = {T}")
            style = {"fmt": f"{plotting.marker(k)}-", "color": plotting.colour(k)}
            plotting.draw_measured(axes, rows, "alpha", label=f"search ± 1 s.e., T = {T}", **style)
        plotting.only_ticks(axes, values["alphas"])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    lines = [
        f"T = {T}. {line}"
        for T in values["horizons"]
        for line in appendix_b.by_teacher(values, having(summary, T=T), "alpha")
    ]
    return [*lines, "The paper: nearly linear in α, as Theorem 6 predicts.", CREDIT]


fig6 = Experiment(
    "continual/fig6",
    "How λ* on MNIST grows with the aspect ratio",
    parameters=[
        *appendix_b.parameters("standardised", stated=False),
        Parameter(
            "alphas",
            ascending(number(above=0, at_most=1)),
            "0.05,0.1,0.2,0.4",
            "values of n/d",
            full="0.05,0.1,0.2,0.4,0.8",
            chosen=True,
        ),
        Parameter("horizons", settings.HORIZONS, "10,20", "values of T", full="10,20,50", chosen=True),
    ],
    cells=appendix_b.cells,
    compute=appendix_b.compute,
    summarise=appendix_b.optima,
    draw=_draw,
    observe=_observe,
    extras=["mnist"],
)
