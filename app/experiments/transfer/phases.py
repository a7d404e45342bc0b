"""The phase diagram of Theorem 3: the exponents in T of Q_T and H_T over (α, β). Nothing here is random."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from bigtheta.experiments.readers import count
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.plotting import column, style, unchanged
from bigtheta.numeric.transfer.phases import fitted_exponent, predicted_exponent
from bigtheta.numeric.transfer.power_law import PowerLaw

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SUMS: tuple[Literal["Q", "H"], ...] = "Q", "H"


def _axis(values: Values, name: str) -> list[float]:
    return [float(f"{x:.12g}") for x in np.linspace(*settings.ends(values, name), values[f"{name}_count"])]


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    rows = []
    for beta in _axis(values, "beta"):
        model = PowerLaw(str(cell["alpha"]), beta)
        row: Row = {**cell, "beta": beta, "rho": float(model.rho), "s": float(model.s)}
        for of in SUMS:
            row[of], row[f"{of}_drift"] = fitted_exponent(model, of, values["T"])
            row[f"{of}_theory"] = float(predicted_exponent(model, of))
        rows.append(row)
    return rows


def _map(values: Values, rows: Sequence[Row], axes: "Axes", of: str) -> None:
    alpha, beta = np.array(_axis(values, "alpha")), _axis(values, "beta")
    mesh = axes.pcolormesh(alpha, beta, np.reshape(column(rows, of), (len(alpha), -1)).T, cmap="viridis")
    axes.figure.colorbar(mesh, ax=axes, label=f"fitted exponent of ${of}_T$")
    x = np.array(axes.get_xlim())
    axes.autoscale(False)
    border, above, below = (2 * x, "-s", r"1-\rho") if of == "Q" else (x + 1, r"-(\rho+1)/2", r"-\rho")
    axes.plot(x, border, color="white", lw=4)
    axes.plot(x, border, "k--", lw=1.5)
    name = "2α" if of == "Q" else "α + 1"
    axes.set(xlabel="α", ylabel="β", title=f"${of}_T$: $T^{{{above}}}$ above β = {name}, $T^{{{below}}}$ below")


def _section(rows: Sequence[Row], axes: "Axes", of: str) -> None:
    """All points on one curve: Q's exponent plus s depends on ρ − s alone, and H's on ρ."""
    lift = np.array(column(rows, "s")) * (of == "Q")
    x = column(rows, "rho") - lift
    fitted, theory = (column(rows, name) + lift for name in (of, f"{of}_theory"))
    axes.errorbar(x, fitted, column(rows, f"{of}_drift"), label="fitted ± drift", **style(0))
    axes.plot(np.sort(x), theory[np.argsort(x)], color=style(1)["color"], lw=1, zorder=3, label="Theorem 3")
    axes.axvline(1, color="black", ls="--", lw=1, label="the border")
    axes.set(xlabel="ρ − s" if of == "Q" else "ρ", ylabel=f"exponent of ${of}_T$" + ", plus s" * (of == "Q"))
    axes.legend(loc="upper right")


def _draw(values: Values, rows: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(10, 7.5)
    figure.suptitle(f"Exponents in T near T = {values['T']:.3g}, where ρ = (β − 1)/α and s = (α − 1)/α")
    for of, (top, bottom) in zip(SUMS, figure.subplots(2, 2).T, strict=True):
        _map(values, rows, top, of)
        _section(rows, bottom, of)


def _observe(values: Values, rows: Sequence[Row]) -> list[str]:
    def worst(of: str) -> str:
        misses = np.abs(np.subtract(column(rows, of), column(rows, f"{of}_theory")))
        at = rows[int(misses.argmax())]
        where = f"α = {at['alpha']:g}, β = {at['beta']:g}"
        return f"{of}_T's exponent is within {misses.max():.2g} of Theorem 3's; it is farthest at {where}."

    return [*map(worst, SUMS), "On β = α + 1, H_T has a factor √log T, which a slope takes for a small power."]


phases = Experiment(
    "transfer/phases",
    "The exponents of Q_T and H_T over (α, β), with the borders of their phases",
    parameters=[
        Parameter("alpha_min", settings.EXPONENT, "1.25", "the least α", chosen=True),
        Parameter("alpha_max", settings.EXPONENT, "4", "the greatest α", chosen=True),
        Parameter("alpha_count", count(2, 200), "12", "values of α", full="23", chosen=True),
        Parameter("beta_min", settings.EXPONENT, "1.25", "the least β", chosen=True),
        Parameter("beta_max", settings.EXPONENT, "8.25", "the greatest β", chosen=True),
        Parameter("beta_count", count(2, 200), "15", "values of β", full="57", chosen=True),
        Parameter("T", count(16, 10**100), "1e24", "slopes are taken between T^¾ and T", full="1e60", chosen=True),
    ],
    cells=lambda values: [{"alpha": alpha} for alpha in _axis(values, "alpha")],
    compute=_compute,
    summarise=unchanged,
    draw=_draw,
    observe=_observe,
)
