"""Where transfer is really fast: the median of c/a over widths and horizons, beside condition (4)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bigtheta.experiments.readers import count
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.plotting import column, described, unchanged
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.widths import chi, limit, median_and_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FAST = 0.1
"""Transfer counts as fast where the median of c/a is below this."""


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    n, T = int(str(cell["n"])), int(str(cell["T"]))
    draws, theory = settings.simulate(values, n, T, seed), limit(settings.model(values), T).gaps(n)
    median, low, high = median_and_interval(draws.c / draws.a)
    return [{**cell, "median": median, "low": low, "high": high, "ratio_of_means_theory": theory["c"] / theory["a"]}]


def _chi(values: Values) -> float:
    return float(chi(PowerLaw(values["alpha"], values["beta"]).rho))


def _map(values: Values, rows: Sequence[Row], axes: "Axes") -> None:
    n, T = (np.log10(settings.ladder(values, name)) for name in ("n", "T"))
    ratios = np.log10(column(rows, "median")).reshape(len(T), len(n))
    mesh = axes.pcolormesh(n, T, ratios, cmap="RdBu_r", vmin=-4, vmax=4)
    axes.figure.colorbar(mesh, ax=axes, extend="both", label=r"$\log_{10}$ median $c/a$ (blue is fast)")
    x = np.array(axes.get_xlim())
    axes.autoscale(False)
    axes.plot(
        x,
        x / (2 * _chi(values)),
        "k-",
        label=rf"$T^\chi = \sqrt{{n}}$, χ = {_chi(values):.3g}: Eq. 4 needs $T$ far below",
    )
    axes.plot(x, x / 2, "k--", label=r"$T = \sqrt{n}$")
    if ratios.min() < np.log10(FAST) < ratios.max():
        axes.contour(n, T, ratios, [np.log10(FAST)], colors="black", linestyles="dotted")
        axes.plot([], "k:", label=f"measured: median $c/a$ = {FAST}")
    axes.set(xlabel=r"$\log_{10}$ width $n$", ylabel=r"$\log_{10}$ horizon $T$")


def _section(rows: Sequence[Row], axes: "Axes") -> None:
    n, T, median, low, high = (np.array(column(rows, name)) for name in ("n", "T", "median", "low", "high"))
    axes.errorbar(T / np.sqrt(n), median, np.array([median - low, high - median]), ls="none", color="grey", lw=0.7)
    points = axes.scatter(T / np.sqrt(n), median, c=np.log10(T), s=16, cmap="viridis", zorder=3)
    axes.figure.colorbar(points, ax=axes, label=r"$\log_{10} T$")
    longest = column(rows, "ratio_of_means_theory", T=T.max())
    label = f"Theorem 1's mean $c$ / mean $a$ at $T$ = {T.max()}"
    axes.plot((T / np.sqrt(n))[T.max() == T], longest, color="#D55E00", lw=1, label=label)
    axes.axvline(1, color="black", ls="--", lw=1)
    axes.set(xscale="log", yscale="log", xlabel=r"$T/\sqrt{n}$", ylabel="median $c/a$, with 95% interval")


def _draw(values: Values, rows: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(11, 5.2)
    left, right = figure.subplots(1, 2)
    _map(values, rows, left)
    _section(rows, right)
    figure.suptitle(f"Where transfer is fast: {described(values)}")
    figure.legend(loc="outside lower center", ncols=2)


def _observe(values: Values, rows: Sequence[Row]) -> list[str]:
    n, T, median = (np.array(column(rows, name), dtype=float) for name in ("n", "T", "median"))
    allowed, short = _chi(values) * np.log(T) <= np.log(n) / 2, n >= T**2
    regions = {"T^χ ≤ √n, the paper's side": allowed, "T ≤ √n < T^χ": short & ~allowed, "T > √n": ~short}
    return [
        f"Where {name}, the median c/a is below {FAST} at {np.sum(median[inside] < FAST)} of {inside.sum()} points, "
        f"and at most {median[inside].max():.2g}."
        for name, inside in regions.items()
        if inside.any()
    ]


fast = Experiment(
    "transfer/fast",
    "Where transfer is fast over (n, T), beside the paper's χ(ρ) and T = √n",
    parameters=[
        *(replace(parameter, chosen=True) for parameter in settings.MODEL),
        Parameter("n_min", settings.WIDTH, "10", "the least width", chosen=True),
        Parameter("n_max", settings.WIDTH, "1e8", "the greatest width", chosen=True),
        Parameter("n_count", count(2, 200), "8", "widths, evenly spaced in log n", full="15", chosen=True),
        Parameter("T_min", settings.HORIZON, "2", "the least horizon", chosen=True),
        Parameter("T_max", settings.HORIZON, "64", "the greatest horizon", full="256", chosen=True),
        Parameter("T_count", count(2, 200), "6", "horizons, evenly spaced in log T", full="8", chosen=True),
        replace(settings.DRAWS, quick="128", full="256", chosen=True),
        settings.EDGE_RATES,
    ],
    cells=lambda values: [{"n": n, "T": T} for T in settings.ladder(values, "T") for n in settings.ladder(values, "n")],
    compute=_compute,
    summarise=unchanged,
    draw=_draw,
    observe=_observe,
)
