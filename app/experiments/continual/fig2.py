"""Figure 2: no regularization against the optimal strength, as the label noise grows."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from bigtheta.experiments.continual import plotting, settings, tables
from bigtheta.experiments.continual.tables import column, having
from bigtheta.experiments.readers import ascending, count
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.synthetic import synthetic_losses

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SCHEMES = {"unregularized": "No regularization, λ → 0", "optimal": "The optimal strength λ*(T)"}


@lru_cache
def _strengths(tasks: Continual, horizons: tuple[int, ...]) -> tuple[float, ...]:
    """0, and each horizon's λ*. That minimises the expected loss, so it is not fitted to the runs that judge it."""
    return 0.0, *(float(tasks.lambda_opt(T)) for T in horizons)


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    tasks, horizons = settings.synthetic_model(values, Fraction(str(cell["vz"]))), values["horizons"]
    lams = _strengths(tasks, horizons)
    losses = synthetic_losses(tasks, lams, d=values["d"], T=horizons[-1], seed=seed, run=int(str(cell["run"])))
    losses /= float(tasks.signal + tasks.teacher_var)
    return [
        {"vz": cell["vz"], "scheme": scheme, "T": T, "lam": lams[k], "loss": float(losses[k, T - 1])}
        for own, T in enumerate(horizons, start=1)
        for scheme, k in zip(_SCHEMES, (0, own), strict=True)
    ]


def _summarise(values: Values, rows: Sequence[Row]) -> list[Row]:
    summary: list[Row] = []
    for vz, scheme, T in product(values["vz"], _SCHEMES, values["horizons"]):
        tasks, runs = settings.synthetic_model(values, vz), having(rows, vz=float(vz), scheme=scheme, T=T)
        theory = float(tasks.risk(column(runs, "lam")[0], T)) / float(tasks.signal + tasks.teacher_var)
        summary.append({**runs[0], **tables.average(column(runs, "loss")), "theory": theory})
    return summary


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(10, 4.4)
    for axes, (scheme, title) in zip(figure.subplots(1, 2, sharey=True), _SCHEMES.items(), strict=True):
        for k, vz in enumerate(map(float, values["vz"])):
            plotting.draw_losses(axes, having(summary, vz=vz, scheme=scheme), k, f"$v_z$ = {vz:g}")
        axes.axhline(1, color="grey", linestyle=":", label="w = 0")
        axes.set(xscale="log", yscale="log", xlabel="horizon T", title=title)
    figure.axes[0].set_ylabel("loss / loss of w = 0")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), title="runs ± 1 s.e.\nlines: d → ∞")


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    T = values["horizons"][-1]
    pairs = zip(*(having(summary, scheme=scheme, T=T) for scheme in _SCHEMES), strict=True)
    return [
        *(
            f"v_z = {none['vz']:g}, T = {T}: the normalised loss is {none['loss']:.3g} without regularization, and "
            f"{best['loss']:.3g} at λ* = {best['lam']:.3g}."
            for none, best in pairs
        ),
        "The paper: under high noise the unregularized scheme fails at every horizon, while λ* recovers in time.",
    ]


fig2 = Experiment(
    "continual/fig2",
    "The optimal strength overcomes label noise that defeats the unregularized scheme",
    parameters=[
        *settings.SYNTHETIC,
        Parameter("vz", ascending(settings.POSITIVE), "1,10,100", "variances of the label noise", chosen=True),
        Parameter(
            "horizons",
            settings.HORIZONS,
            "1,3,10,30,100,300",
            "values of T",
            full="1,3,10,30,100,300,1000,3000",
            chosen=True,
        ),
        Parameter("runs", count(2, 1000), "20", "independent runs"),
    ],
    cells=lambda values: [{"vz": float(vz), "run": run} for vz in values["vz"] for run in range(values["runs"])],
    compute=_compute,
    summarise=_summarise,
    draw=_draw,
    observe=_observe,
)
