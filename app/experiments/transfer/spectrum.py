"""Learning-rate transfer on a user's own spectrum."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from bigtheta.experiments import readers
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.experiments.spectrum_file import read_spectrum
from bigtheta.experiments.sweep import contents
from bigtheta.experiments.transfer.plotting import COLOURS, unchanged
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.proxy import MAX_DRAWS, METHODS, Proxy
from bigtheta.numeric.transfer.simulation import MAX_T
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.wishart.batches import MAX_WIDTH

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIMULATION, _FORMULA = COLOURS[:2]


@lru_cache(maxsize=1)
def _spectrum(path: Path | None, sha256: str | None) -> Spectrum:
    return read_spectrum(path) if path else PowerLaw(2, "1.25").truncate(100)


@lru_cache(maxsize=1)
def _kept_proxy(path: Path | None, sha256: str | None, T: int, **options: Any) -> Proxy:
    return Proxy(_spectrum(path, sha256), T, **options)


def _proxy(values: Values, seed: int) -> Proxy:
    """A process reads the file and expands the spectrum once, for all its cells."""
    path, options = values["spectrum"], {name: values[name] for name in ("confidence", "method", "draws")}
    return _kept_proxy(path, path and contents(path), values["T"], seed=seed, **options)


def _cells(values: Values) -> list[Row]:
    _proxy(values, 0).allowance(values["excess"])  # bad input stops here
    return [{"n": None}, *({"n": n} for n in sorted(set(values["n"])))]


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    proxy = _proxy(values, seed)
    allowed = proxy.allowance(values["excess"])
    if not isinstance(n := cell["n"], int):
        return _answers(proxy, allowed, sorted(set(values["n"])))
    if proxy.method == "formula":
        return []
    draws = proxy.simulate(n)
    distance, within = proxy.quantile(draws.b), scipy.stats.binomtest(int((draws.c <= allowed).sum()), proxy.draws)
    return [
        _row("distance", distance.value, proxy.method, n, distance.interval),
        _row("share within excess", within.statistic, proxy.method, n, within.proportion_ci()),
    ]


def _answers(proxy: Proxy, allowed: float, widths: Sequence[int]) -> list[Row]:
    """The optimum, the proxy's width, and the formula at those widths where it holds."""
    try:
        width = proxy.width(allowed)
        smallest = _row("proxy_width", width.value, width.method, None, width.interval) | {"note": width.provenance}
        widest = max(widths[-1], 4 * width.value)
    except ValueError as error:  # the other answers still stand
        smallest, widest = _row("proxy_width", None, proxy.method) | {"note": str(error)}, widths[-1]
    rows = [
        _row("eta_opt", float(proxy.spectrum.eta_opt(proxy.T)), "exact"),
        _row("loss_opt", float(proxy.spectrum.loss_opt(proxy.T)), "exact"),
        _row("excess", allowed, "exact"),
        smallest,
    ]
    if law := proxy.law:
        window, grid = proxy.window(allowed), np.geomspace(widths[0], widest, 60)
        for n in sorted({*widths, *map(round, grid)}):
            if n >= law.least_width:
                rows.append(_row("distance", law.distance(n, proxy.confidence), "formula", n))
                rows.append(_row("share within excess", law.chance(n, *window), "formula", n))
    return rows


def _row(
    quantity: str, value: float | None, method: str, n: int | None = None, ends: Sequence[float] | None = None
) -> Row:
    low, high = ends or (None, None)
    return {"quantity": quantity, "n": n, "value": value, "low": low, "high": high, "method": method}


def _draw(values: Values, rows: Sequence[Any], figure: "Figure") -> None:
    figure.set_size_inches(10, 4.2)
    left, right = figure.subplots(1, 2, sharex=True)
    for axes, quantity in ((left, "distance"), (right, "share within excess")):
        if formula := [row for row in rows if row["quantity"] == quantity and row["method"] == "formula"]:
            axes.plot(*zip(*((r["n"], r["value"]) for r in formula), strict=True), color=_FORMULA, label="formula")
        if drawn := [row for row in rows if row["quantity"] == quantity and row["method"] != "formula"]:
            n, y, low, high = (np.array([row[key] for row in drawn]) for key in ("n", "value", "low", "high"))
            label = f"{drawn[0]['method']}, 95% interval"
            errors = np.array([y - low, high - y])
            axes.errorbar(n, y, errors, fmt="o", ms=4, capsize=2, color=_SIMULATION, label=label)
        axes.set(xscale="log", xlabel="proxy width $n$")
    eta, _, excess, width = (row["value"] for row in rows[:4])
    right.axhline(float(values["confidence"]), color="0.6", lw=0.8)
    if width:
        right.axvline(width, color="black", ls="--", lw=1, label=f"smallest proxy: {width:,}")
    share = f"{float(100 * values['confidence']):g}%"
    left.set(yscale="log", ylabel=rf"{share} quantile of $|\eta_{{n,T}} - \eta_{{\infty,T}}|$")
    right.set(ylim=(0, 1.03), ylabel=f"P(excess loss ≤ {excess:.3g})")
    figure.suptitle(rf"$T$ = {values['T']}, $\eta_{{\infty,T}}$ = {eta:.6g}")
    figure.legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)


def _observe(values: Values, rows: Sequence[Any]) -> list[str]:
    eta, loss, excess, width = rows[:4]
    share = f"{float(100 * values['confidence']):g}% of sketches"
    distances = {row["n"]: row for row in rows if row["quantity"] == "distance"}  # a simulation comes last, and wins
    digits = 6 + math.ceil(math.log10(values["T"]))
    lines = [] if values["spectrum"] else ["No --spectrum was given: this is λ_k = k^-2, b_k² = k^-1.25, 100 modes."]
    lines.append(f"At T = {values['T']} the best rate is {eta['value']:.{digits}g}, with loss {loss['value']:.6g}.")
    for n in sorted(set(values["n"])):
        if row := distances.get(n):
            lines.append(f"Tuned at width {n:,}, it is off by at most {row['value']:.3g} in {share} ({row['method']}).")
        else:
            lines.append(f"Width {n:,} is too small for the formula; --method simulation answers it, slowly.")
    goal = f"The smallest proxy that keeps the excess loss within {excess['value']:.3g} in {share}"
    answer = f"has width {width['value']:,}," if width["value"] else "was not found:"
    return [*lines, f"{goal} {answer} {width['note']}."]


SPECTRUM = Experiment(
    "transfer/spectrum",
    "Your own spectrum: the best rate, a proxy's error, and the smallest proxy",
    parameters=[
        Parameter("spectrum", readers.optional(readers.file), "none", "Eigenvalues and weights, as CSV or .npy."),
        Parameter("T", readers.count(1, MAX_T), "10", "Steps of gradient descent."),
        Parameter("n", readers.several(readers.count(1, MAX_WIDTH)), "10,30,100,300,1e3,3e3,1e4,1e5", "Proxy widths."),
        Parameter("excess", lambda name, text: text.strip(), "1%", "Excess loss allowed: 0.002, or 1% of the least."),
        Parameter("confidence", readers.number(above=0), "0.9", "The share of sketches that the answers cover."),
        Parameter(
            "method", readers.choice(*METHODS), "auto", "simulation, formula, or auto: simulation if affordable."
        ),
        Parameter(
            "draws",
            readers.optional(readers.count(1, MAX_DRAWS)),
            "none",
            "Sketches a width; none for 1000, or what the confidence needs.",
            full="10000",
        ),
    ],
    cells=_cells,
    compute=_compute,
    summarise=unchanged,
    draw=_draw,
    observe=_observe,
)
