"""Direct tuning against transfer at equal budget: Proposition 34 as printed, and with the drift of η_∞,T added."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from bigtheta.experiments.readers import count, number
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.plotting import column, described, described_horizon, over_theory, unchanged
from bigtheta.numeric.transfer.budget import plans, predicted_gap, simulated_gap
from bigtheta.numeric.transfer.widths import mean_and_error, slope

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STRATEGIES = {
    "direct": "direct tuning",
    "as printed": "transfer as printed, at its best widths",
    "drift added": "transfer with the drift added",
    "drift left out": "the same widths without the drift",
}


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    model, budget = settings.model(values), int(str(cell["budget"]))
    rows: list[Row] = []
    for strategy, plan in plans(model, budget, partial(settings.horizon, values), float(values["r"])).items():
        gap, error = mean_and_error(simulated_gap(model, plan, draws=values["draws"], seed=seed * 10**9 + budget))
        measured = {"gap": gap, "gap_error": error, "gap_theory": predicted_gap(model, plan)}
        rows.append({"budget": float(budget), "strategy": strategy, **plan._asdict(), **measured})
    return rows


def _curves(rows: Sequence[Row], strategy: str) -> list[list[Any]]:
    return [column(rows, name, strategy=strategy) for name in ("budget", "gap", "gap_error", "gap_theory")]


def _draw(values: Values, rows: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(7.5, 5.6)
    axes = figure.subplots()
    for index, (strategy, label) in enumerate(STRATEGIES.items()):
        over_theory(axes, index, label, *_curves(rows, strategy))
    axes.plot([], color="grey", lw=1, label="leading-order theory, nothing fitted")
    axes.set(xscale="log", yscale="log", xlabel=f"budget, where a run costs $n^r T$ with $r$ = {float(values['r']):g}")
    axes.set_ylabel(r"mean $|L_{M,T_M}(\bar\eta) - L_{\infty,T_M}(\eta_{\infty,T_M})|$ ± standard error")
    axes.set_title(f"{described_horizon(values)}; {described(values)}")
    figure.legend(loc="outside lower center", ncols=2)


def _observe(values: Values, rows: Sequence[Row]) -> list[str]:
    def of(strategy: str) -> str:
        budget, gap, error, _ = _curves(rows, strategy)
        power, spread = slope(budget, gap, error)
        last = f"{gap[-1]:.3g} ± {error[-1]:.1g} at {budget[-1]:g}"
        return f"{STRATEGIES[strategy].capitalize()}: slope {power:.3f} ± {spread:.3f} in the budget; gap {last}."

    return [
        *map(of, STRATEGIES),
        "Proposition 34 says that transfer as printed has a steeper slope than direct tuning.",
    ]


budget = Experiment(
    "transfer/budget",
    "Direct tuning against transfer at equal budget, as printed and with the drift added",
    parameters=[
        *(replace(parameter, chosen=True) for parameter in settings.MODEL),
        replace(settings.C, quick="1", chosen=True),
        replace(settings.GAMMA, quick="1/8", chosen=True),
        replace(settings.ROUNDING, help="how the horizon is rounded"),
        Parameter("r", number(above=0, at_most=3), "1", "a run costs n^r T", chosen=True),
        Parameter("budget_min", count(1, 10**39), "1e7", "the least budget", chosen=True),
        Parameter("budget_max", count(1, 10**39), "1e13", "the greatest budget", chosen=True),
        Parameter("budget_count", count(2, 200), "7", "budgets, evenly spaced in their log", full="19", chosen=True),
        replace(settings.DRAWS, full="1024", chosen=True),
    ],
    cells=lambda values: [{"budget": budget} for budget in settings.ladder(values, "budget")],
    compute=_compute,
    summarise=unchanged,
    draw=_draw,
    observe=_observe,
)
