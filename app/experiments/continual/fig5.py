"""Figure 5: the best strength on whitened MNIST, beside Theorem 6, for each choice of the teacher."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bigtheta.experiments.continual import appendix_b, plotting
from bigtheta.experiments.continual.tables import having
from bigtheta.experiments.record import Experiment, Row, Values
from bigtheta.numeric.continual.mnist import CREDIT

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    for axes, kind in appendix_b.panels(values, figure, "horizon T"):
        rows = having(summary, teacher=kind)
        plotting.draw_optima(axes, rows, "T")
        axes.set_title(f"{appendix_b.TITLES[kind]}\n‖w*‖² = {rows[0]['signal']:.3g}")
        plotting.only_ticks(axes, values["horizons"])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    paper = "The paper: after whitening the optimum is almost exactly Theorem 6's. It does not state its teacher."
    return [*appendix_b.by_teacher(values, summary, "T"), paper, CREDIT]


fig5 = Experiment(
    "continual/fig5",
    "How near whitening brings λ* on MNIST to Theorem 6",
    parameters=[*appendix_b.parameters("whitened"), appendix_b.SAMPLES, appendix_b.HORIZONS],
    cells=appendix_b.cells,
    compute=appendix_b.compute,
    summarise=appendix_b.optima,
    draw=_draw,
    observe=_observe,
    extras=["mnist"],
)
