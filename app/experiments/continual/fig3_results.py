"""Figure 3's summary, picture and observations, for either model."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bigtheta.experiments.continual import plotting
from bigtheta.experiments.continual.tables import column, having
from bigtheta.experiments.record import Row, Values
from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.flipped_optimum import growth
from bigtheta.numeric.continual.flipped_runs import grid
from bigtheta.numeric.continual.mnist import CREDIT

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAMES = {"single": "single teacher", "iid": "i.i.d. teachers"}
_PANELS = {("linear", "single"): "a", ("linear", "iid"): "b", ("network", "single"): "c", ("network", "iid"): "d"}


def strengths(values: Values) -> Floats:
    return grid(float(values["lam_min"]), float(values["lam_max"]), values["per_decade"])


def summarise(values: Values, rows: Sequence[Row]) -> list[Row]:
    """Rows of three kinds: the points of each `curve`, each horizon's `optimum`, and each panel's `slope`."""
    lams, horizons, runs = strengths(values), values["T"], values["runs"]
    summary: list[Row] = []
    for teachers in values["teachers"]:
        curves = [column(having(rows, teachers=teachers, T=T), "error").reshape(runs, -1) for T in horizons]
        found = growth(np.stack(curves, axis=1), lams, horizons)
        for k, (T, curve) in enumerate(zip(horizons, curves, strict=True)):
            place: Row = {"teachers": teachers, "T": T}
            means, errors = curve.mean(axis=0), curve.std(axis=0, ddof=1) / math.sqrt(runs)
            for lam, mean, error in zip(lams.tolist(), means.tolist(), errors.tolist(), strict=True):
                summary.append({"kind": "curve", **place, "lam": lam, "error": mean, "error_se": error})
            best: Row = {"lam": float(found.best[k]), "error": float(means.min())}
            doubt: Row = {"log_lam_se": float(found.log_error[k]), "at_edge": int(found.at_edge[k])}
            summary.append({"kind": "optimum", **place, **best, **doubt})
        fit: Row = {"slope": found.slope, "slope_margin_95": found.margin, "slope_of_T_over_ln_T": found.theory}
        summary.append({"kind": "slope", "teachers": teachers, **fit})
    columns = dict.fromkeys(key for row in summary for key in row)
    return [columns | row for row in summary]


def draw(model: str, values: Values, summary: Sequence[Row], figure: "Figure") -> None:
    from matplotlib import colormaps

    panels, T = values["teachers"], np.array(values["T"])
    figure.set_size_inches(5 * len(panels) + 1.3, 7.6)
    axes = figure.subplots(2, len(panels), squeeze=False, sharey="row")
    for teachers, (top, bottom) in zip(panels, axes.T, strict=True):
        optima = having(summary, kind="optimum", teachers=teachers)
        best, least, log_error = (column(optima, key) for key in ("lam", "error", "log_lam_se"))
        for k, colour in enumerate(colormaps["viridis"](np.linspace(0, 0.85, len(T)))):
            curve = having(summary, kind="curve", teachers=teachers, T=int(T[k]))
            lams, mean, error = (column(curve, key) for key in ("lam", "error", "error_se"))
            top.errorbar(lams, mean, error, color=colour, elinewidth=0.6, label=f"T = {T[k]}")
            top.plot(best[k], least[k], "*", color=colour, markersize=15, markeredgecolor="black", zorder=5)
        title = f"({_PANELS[model, teachers]}) {model.capitalize()}, {_NAMES[teachers]}"
        top.set(xscale="log", xlabel="strength λ", ylabel="test error", title=title)

        bars = best * np.abs(np.exp([-log_error, log_error]) - 1)
        bottom.errorbar(T, best, bars, fmt="*", color="black", markersize=11, capsize=3, label="measured")
        dense = np.geomspace(T[0], T[-1])
        for label, logs, colour, style in (("∝ T / ln T", 1, "#D55E00", "-"), ("∝ T", 0, "#0072B2", "--")):
            constant = np.exp(np.mean(np.log(best * np.log(T) ** logs / T)))
            bottom.plot(dense, constant * dense / np.log(dense) ** logs, style, color=colour, label=label)
        slope, margin, theory = _slope(summary, teachers)
        title = f"slope {slope:.2f} ± {margin:.2f} (95%); T / ln T has {theory:.2f}"
        bottom.set(xscale="log", yscale="log", xlabel="tasks T", ylabel="best strength λ*", title=title)
        plotting.only_ticks(bottom, T)
    for last in axes[:, -1]:
        last.legend(loc="upper left", bbox_to_anchor=(1, 1))
    note = f"Means of {values['runs']} runs ± one standard error.\nStars mark minima; the laws' constants are fitted."
    figure.supxlabel(note, fontsize="small")


def observe(values: Values, summary: Sequence[Row]) -> list[str]:
    sentences = []
    for teachers in values["teachers"]:
        optima = having(summary, kind="optimum", teachers=teachers)
        first, last = optima[0], optima[-1]
        slope, margin, theory = _slope(summary, teachers)
        allowed = [law for law, power in (("T/ln T", theory), ("T", 1)) if abs(slope - power) <= margin]
        if edges := [str(row["T"]) for row in optima if row["at_edge"]]:
            verdict = f"At T = {', '.join(edges)} the minimum is at an end of the grid: widen it to get a true slope."
        elif len(allowed) == 2:
            verdict = "This run cannot tell the two apart."
        else:
            verdict = f"The interval holds {f'only that of {allowed[0]}' if allowed else 'neither'}."
        sentences.append(
            f"{_NAMES[teachers]}: from T = {first['T']} to {last['T']}, λ* goes from {first['lam']:.3g} to "
            f"{last['lam']:.3g}, and its error from {first['error']:.3f} to {last['error']:.3f}. The log-log slope is "
            f"{slope:.2f} ± {margin:.2f} (95%); the paper's T/ln T has {theory:.2f} here, and T has 1. {verdict}"
        )
    return [*sentences, CREDIT]


def _slope(summary: Sequence[Row], teachers: str) -> list[float]:
    fit = having(summary, kind="slope", teachers=teachers)
    return [column(fit, key).item() for key in ("slope", "slope_margin_95", "slope_of_T_over_ln_T")]
