"""The take-home recipe, λ(T) = λ*(T₀) T/T₀, beside λ* and Theorem 6's formula. Nothing is simulated."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from bigtheta.experiments.continual import plotting, settings
from bigtheta.experiments.continual.tables import column, having
from bigtheta.experiments.readers import ascending, count, number
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.search import theorem6

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RULES = {"recipe": ("The recipe", "-"), "theorem6": ("Theorem 6's formula", "--")}


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    vz, teacher_var = Fraction(str(cell["vz"])), Fraction(str(cell["teacher_var"]))
    tasks = Continual(values["alpha"], values["vx"], vz, values["signal"], teacher_var)
    per_task = float(tasks.lambda_opt(values["tuned_at"])) / values["tuned_at"]
    rows: list[Row] = []
    for T in values["horizons"]:
        best = tasks.lambda_opt(T)
        row: Row = {**cell, "T": T, "lam_opt": float(best), "loss_opt": float(tasks.risk(best, T))}
        for rule, lam in (("recipe", per_task * T), ("theorem6", theorem6(tasks, T))):
            row[f"lam_{rule}"] = lam
            row[f"cost_{rule}"] = None if lam is None else float(tasks.risk(lam, T) / tasks.risk(best, T))
        rows.append(row)
    return rows


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(1 + 3.3 * max(2, len(values["teacher_var"])), 6.4)
    panels = figure.subplots(2, len(values["teacher_var"]), sharex=True, sharey="row", squeeze=False)
    for (top, bottom), teacher_var in zip(panels.T, map(float, values["teacher_var"]), strict=True):
        for k, vz in enumerate(map(float, values["vz"])):
            rows = having(summary, teacher_var=teacher_var, vz=vz)
            for rule, (name, line) in _RULES.items():
                T, ratio = column(rows, "T"), column(rows, f"lam_{rule}") / column(rows, "lam_opt")
                top.plot(T, ratio, f".{line}", color=plotting.colour(k), label=f"{name}, $v_z$ = {vz:g}")
                bottom.plot(T, column(rows, f"cost_{rule}"), f".{line}", color=plotting.colour(k))
        top.set(xscale="log", title=f"teacher variance tr Σ = {teacher_var:g}")
        bottom.set_xlabel("horizon T")
    plotting.plain_log_axis(bottom)
    panels[0, 0].set_ylabel("λ / λ*")
    panels[1, 0].set_ylabel("expected loss / its value at λ*")
    figure.legend(*top.get_legend_handles_labels(), loc="outside lower center", ncols=min(3, len(values["vz"])))


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    T, said = values["horizons"][-1], []
    for rule, (name, _) in _RULES.items():
        costs = column([row for row in having(summary, T=T) if row[f"cost_{rule}"] is not None], f"cost_{rule}")
        said.append(
            f"{name} costs {min(costs):.4g} to {max(costs):.4g} times the least loss at T = {T} ({len(costs)} models)."
            if len(costs)
            else f"{name} is not positive at T = {T}."
        )
    return [*said, f"The paper recommends the recipe: tune on a short horizon (here {values['tuned_at']}), and scale."]


recipe = Experiment(
    "continual/recipe",
    "What scaling λ linearly from a short horizon costs",
    parameters=[
        Parameter("alpha", number(above=0, at_most=1), "0.6", "aspect ratio n/d", chosen=True),
        Parameter("vx", settings.POSITIVE, "1", "variance of a feature", chosen=True),
        Parameter("signal", settings.POSITIVE, "1", "‖w*‖², the squared length of the mean teacher", chosen=True),
        Parameter("vz", ascending(settings.POSITIVE), "0.1,1,10", "variances of the label noise", chosen=True),
        Parameter("teacher_var", ascending(settings.VARIANCE), "0,0.1,1", "values of tr Σ", chosen=True),
        Parameter("tuned_at", count(1, 10**12), "10", "the horizon at which the recipe tunes λ"),
        Parameter("horizons", ascending(count(1, 10**12)), "10,20,50,100,200,500,1000", "values of T"),
    ],
    cells=lambda values: [
        {"teacher_var": float(S), "vz": float(vz)} for S in values["teacher_var"] for vz in values["vz"]
    ],
    compute=_compute,
    summarise=lambda values, rows: rows,
    draw=_draw,
    observe=_observe,
)
