"""Figure 1c: the tuned loss at a fixed horizon and at a growing one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bigtheta.experiments.record import Experiment, Row, Values
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.plotting import column, described, described_horizon, over_theory, unchanged
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.widths import mean_and_error, slope

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _cells(values: Values) -> list[Row]:
    widths = settings.ladder(values, "n")
    fixed: list[Row] = [{"horizon": "fixed", "n": n, "T": values["T"]} for n in widths]
    growing: list[Row] = [{"horizon": "growing", "n": n, "T": settings.horizon(values, n)} for n in widths]
    return fixed + growing


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    draws = settings.simulate(values, int(str(cell["n"])), int(str(cell["T"])), seed)
    loss, error = mean_and_error(draws.loss)
    return [{**cell, "loss": loss, "loss_error": error, "loss_theory": draws.loss_limit}]


def _curves(rows: Sequence[Row], horizon: str) -> list[list[Any]]:
    return [column(rows, name, horizon=horizon) for name in ("n", "loss", "loss_error", "loss_theory")]


def _power(values: Values) -> float:
    return -float(values["gamma"] * PowerLaw(values["alpha"], values["beta"]).rho)


def _draw(values: Values, rows: Sequence[Row], figure: "Figure") -> None:
    from matplotlib.ticker import AutoLocator

    axes = figure.subplots()
    for index, (horizon, label) in enumerate(
        (("fixed", f"$T = {values['T']}$"), ("growing", described_horizon(values)))
    ):
        over_theory(axes, index, label, *_curves(rows, horizon))
    axes.plot([], color="grey", lw=1, label=r"infinite width, $L_{\infty,T}(\eta_{\infty,T})$")
    n, loss, _, _ = _curves(rows, "growing")
    power = _power(values)
    guide = [loss[-1] * (width / n[-1]) ** power for width in n]
    axes.plot(n, guide, "k--", lw=1, label=rf"slope $-\gamma\rho = {power:.4g}$, through the last point")
    axes.set(xscale="log", yscale="log", xlabel="width $n$", ylabel="mean tuned loss ± standard error")
    axes.set_title(described(values))
    if max(column(rows, "loss")) < 3 * min(column(rows, "loss")):
        axes.yaxis.set_major_locator(AutoLocator())
        axes.set_yticks([], minor=True)
        axes.yaxis.set_major_formatter("{x:g}")
    figure.legend(loc="outside lower center", ncols=2)


def _observe(values: Values, rows: Sequence[Row]) -> list[str]:
    fixed, growing = (slope(*_curves(rows, horizon)[:3])[0] for horizon in ("fixed", "growing"))
    cut = [] if values["d"] is None else ["Truncation takes a near constant off the loss, which steepens its slope."]
    return [
        f"The loss has slope {fixed:.4f} in n at the fixed horizon, where the paper says that it stays of order 1.",
        f"At the growing horizon its slope is {growing:.4f}; the paper's T^−ρ gives {_power(values):.4f}.",
        *cut,
    ]


fig1c = Experiment(
    "transfer/fig1c",
    "The tuned loss against the width, at a fixed horizon and at a growing one",
    parameters=[
        *settings.MODEL,
        settings.FIXED,
        settings.C,
        settings.GAMMA,
        settings.ROUNDING,
        *settings.WIDTHS,
        settings.DRAWS,
        settings.EDGE_RATES,
    ],
    cells=_cells,
    compute=_compute,
    summarise=unchanged,
    draw=_draw,
    observe=_observe,
)
