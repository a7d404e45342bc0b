"""Figure 1: the loss against the number of tasks for several λ, and the best λ against the horizon."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bigtheta.experiments.continual import plotting, settings, tables
from bigtheta.experiments.continual.tables import column, having
from bigtheta.experiments.readers import ascending, count
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.numeric.continual.synthetic import synthetic_losses

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    tasks, horizons = settings.synthetic_model(values, values["vz"]), values["horizons"]
    lams = [("a", float(lam)) for lam in values["lams"]] + [("b", float(lam)) for lam in settings.grid(values)]
    run = int(str(cell["run"]))
    losses = synthetic_losses(tasks, [lam for _, lam in lams], d=values["d"], T=horizons[-1], seed=seed, run=run)
    losses /= float(tasks.signal + tasks.teacher_var)
    return [
        {"panel": panel, "T": T, "lam": lam, "loss": float(curve[T - 1])}
        for (panel, lam), curve in zip(lams, losses, strict=True)
        for T in horizons
    ]


def _summarise(values: Values, rows: Sequence[Row]) -> list[Row]:
    tasks = settings.synthetic_model(values, values["vz"])
    summary: list[Row] = []
    for lam in map(float, values["lams"]):
        curve = having(rows, panel="a", lam=lam)
        for T in values["horizons"]:
            theory = float(tasks.risk(lam, T)) / float(tasks.signal + tasks.teacher_var)
            measured = tables.average(column(having(curve, T=T), "loss"))
            summary.append({"panel": "a", "T": T, "lam": lam, **measured, "theory": theory})
    for T in values["horizons"]:
        best = tables.optimum(settings.grid(values), having(rows, panel="b", T=T))
        summary.append({"panel": "b", "T": T, **best, **tables.predictions(tasks, T)})
    return summary


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(11, 4.4)
    left, right = figure.subplots(1, 2)
    for k, lam in enumerate(map(float, values["lams"])):
        plotting.draw_losses(left, having(summary, panel="a", lam=lam), k, f"λ = {lam:g}")
    plotting.plain_log_axis(left)
    left.set(xscale="log", xlabel="tasks T", ylabel="loss / loss of w = 0")
    left.set_title("(a) Runs ± 1 s.e., and the expected loss (lines)")
    left.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plotting.draw_optima(right, having(summary, panel="b"), "T")
    right.set(xlabel="horizon T", ylabel="optimal strength λ*", title="(b) The best strength")
    right.legend(loc="upper left")


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    last = having(summary, panel="a", T=values["horizons"][-1])
    losses = ", ".join(f"{row['loss']:.3g} at λ = {row['lam']:g}" for row in last)
    return [
        f"(a) After {values['horizons'][-1]} tasks the normalised loss is {losses}. The paper: weak regularization "
        "leaves a floor, and too much prevents learning.",
        f"(b) {tables.compared(having(summary, panel='b'), 'T')} The paper: nearly linear, as Theorem 6 predicts.",
    ]


fig1 = Experiment(
    "continual/fig1",
    "Regularization lowers the noise floor, and its optimum grows with the horizon",
    parameters=[
        *settings.SYNTHETIC,
        Parameter("vz", settings.VARIANCE, "1", "variance of the label noise"),
        Parameter(
            "horizons", settings.HORIZONS, "1,2,3,5,10,20,30,50,100,200,300,500,1000", "values of T", chosen=True
        ),
        Parameter("lams", ascending(settings.VARIANCE), "0.1,1,10,100,10000", "λ in panel (a)", chosen=True),
        *settings.grid_parameters("0.01", "1000"),
        Parameter("runs", count(2, 1000), "5", "independent runs"),
    ],
    cells=lambda values: [{"run": run} for run in range(values["runs"])],
    compute=_compute,
    summarise=_summarise,
    draw=_draw,
    observe=_observe,
)
