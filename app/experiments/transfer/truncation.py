"""What keeping only d modes costs, beside the model of Assumption 1, which has infinitely many."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from bigtheta.experiments.readers import count, number, several
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.experiments.transfer.plotting import COLOURS
from bigtheta.numeric.transfer.power_law import MAX_EXPONENT, PowerLaw
from bigtheta.numeric.transfer.truncation import exact, simulated

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANELS = {
    "loss": r"Tuned loss $L_{\infty,T}$",
    "edge_gap": r"Optimal rate, as $2 - \eta_{\infty,T}$",
    "bias": "Bias $Q_T$",
    "fluctuation": "Fluctuation $H_T$",
}
_EXPONENTS = several(number(above=1, at_most=MAX_EXPONENT))


def _cells(values: Values) -> list[Row]:
    """Exponents travel as exact text, and d = None is the untruncated model."""
    models = product(dict.fromkeys(values["alpha"]), dict.fromkeys(values["beta"]))
    return [{"alpha": str(a), "beta": str(b), "d": d} for a, b in models for d in (*sorted(set(values["d"])), None)]


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    full, T = PowerLaw(str(cell["alpha"]), str(cell["beta"])), values["T"]
    model = full if cell["d"] is None else full.truncate(cell["d"])
    own_seed = seed * 10**9 + _cells(values).index(cell)  # so that the points' errors are independent
    drawn = simulated(model, n=values["n"], T=T, draws=values["draws"], seed=own_seed)
    row: Row = {"alpha": float(full.alpha), "beta": float(full.beta), "d": cell["d"], **exact(model, T)._asdict()}
    row |= {f"simulated_{name}": value for name, value in drawn._asdict().items()}
    return [row | {f"untruncated_{name}": value for name, value in exact(full, T)._asdict().items()}]


def _models(summary: Sequence[Row]) -> dict[str, list[Row]]:
    """Each model's rows, the untruncated one last."""
    models: dict[str, list[Row]] = {}
    for row in summary:
        models.setdefault(f"α = {row['alpha']:.12g}, β = {row['beta']:.12g}", []).append(row)
    return models


def _share(row: Any, name: str, column: str = "{}") -> float:
    return float(row[column.format(name)] / (row[f"untruncated_{name}"] or float("nan")))


def _draw(values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(9.5, 7.2)
    panels, models, ds = figure.subplots(2, 2, sharex=True), _models(summary), sorted(set(values["d"]))
    infinity = 8 * ds[-1]
    for panel, (name, title) in zip(panels.flat, _PANELS.items(), strict=True):
        panel.axhline(1, color="black", linestyle="--", linewidth=1, label="no truncation (theory)")
        for k, (label, rows) in enumerate(models.items()):
            colour, marker = COLOURS[k % len(COLOURS)], "osD^v"[k % 5]
            panel.plot(ds, [_share(row, name) for row in rows[:-1]], ".-", markersize=3, color=colour, label=label)
            if f"simulated_{name}" in rows[0]:
                x = [d * 1.25 ** ((k + 0.5) / len(models) - 0.5) for d in (*ds, infinity)]
                y, error = ([_share(row, name, c) for row in rows] for c in ("simulated_{}", "simulated_{}_error"))
                panel.errorbar(x, y, error, fmt=marker, color=colour, markersize=4, fillstyle="none", capsize=2)
        panel.set(xscale="log", title=title, ylabel="value / untruncated value")
    ticks = [10**j for j in range(7) if ds[0] <= 10**j <= ds[-1]] or ds
    for panel in panels[1]:
        panel.set_xticks([*ticks, infinity], [*map(str, ticks), "∞"])
        panel.set_xticks([], minor=True)
        panel.set_xlabel("modes kept, d")
    figure.suptitle(
        f"T = {values['T']}. Lines are exact. Open markers: {values['draws']} draws at n = {values['n']:.3g}, "
        "± 1 standard error",
        fontsize="medium",
    )
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _observe(values: Values, summary: Sequence[Row]) -> list[str]:
    said = []
    for label, (*_, longest, full) in _models(summary).items():
        loss, edge_gap, bias, fluctuation = (_share(longest, name) for name in _PANELS)
        drawn = (
            f"{_share(full, name, 'simulated_{}'):.3f} ± {_share(full, name, 'simulated_{}_error'):.3f}"
            for name in ("bias", "fluctuation")
        )
        said.append(
            f"{label}: d = {longest['d']} gives {loss:.3f} of the loss, {edge_gap:.3f} of 2 − η, {bias:.3f} of Q_T and "
            f"{fluctuation:.3f} of H_T. Untruncated draws give {' of Q_T and '.join(drawn)} of H_T."
        )
    return [*said, "The paper's theorems concern the untruncated model, and its experiments a truncated one."]


truncation = Experiment(
    "transfer/truncation",
    "What truncating the power law to d modes costs",
    parameters=[
        Parameter("alpha", _EXPONENTS, "1.1,2", "capacity exponents: λ_k = k^-α", chosen=True),
        Parameter("beta", _EXPONENTS, "1.25,3", "source exponents: b_k² = k^-β", chosen=True),
        Parameter("T", count(1, 1000), "10", "the horizon", chosen=True),
        Parameter("n", count(1, 10**12), "1e8", "the width", chosen=True),
        Parameter(
            "d",
            several(count(2, 10**6)),
            "10,30,100,300,1000,3000",
            "numbers of modes kept",
            full="10,30,100,300,1000,3000,10000",
            chosen=True,
        ),
        Parameter("draws", count(2, 10**6), "512", "draws for each point", full="4096", chosen=True),
    ],
    cells=_cells,
    compute=_compute,
    summarise=lambda values, rows: rows,
    draw=_draw,
    observe=_observe,
)
