"""What the plots of these experiments share."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, SupportsFloat

import numpy as np

from bigtheta.experiments.continual.tables import column
from bigtheta.experiments.record import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def colour(k: int) -> str:
    """Okabe and Ito's palette, which is safe for the colour-blind."""
    return ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#000000", "#56B4E9", "#D55E00")[k % 7]


def marker(k: int) -> str:
    return "osD^v"[k % 5]


def plain_log_axis(axes: "Axes") -> None:
    """A logarithmic y axis that is labelled at 1, 2 and 5, for a range of a decade or two."""
    from matplotlib.ticker import LogLocator, NullFormatter

    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def only_ticks(axes: "Axes", places: Iterable[SupportsFloat]) -> None:
    """Label the x axis where there are data, and nowhere else."""
    ticks = list(map(float, places))
    axes.set_xticks(ticks, [f"{tick:.8g}" for tick in ticks])
    axes.set_xticks([], minor=True)


def draw_losses(axes: "Axes", rows: Sequence[Row], k: int, label: str) -> None:
    """The k-th curve of a panel: runs as points, and the expected loss as a line."""
    T, loss, error, theory = (column(rows, name) for name in ("T", "loss", "loss_error", "theory"))
    axes.errorbar(T, loss, error, fmt=marker(k), color=colour(k), markersize=4, capsize=2, label=label)
    axes.plot(T, theory, color=colour(k))


def draw_measured(axes: "Axes", rows: Sequence[Row], x: str, **style: Any) -> None:
    lam, factor = column(rows, "lam_opt"), np.exp(column(rows, "log_error"))
    bars = np.array([lam - lam / factor, lam * factor - lam])
    axes.errorbar(column(rows, x), lam, bars, **{"fmt": "o", "capsize": 2, "markersize": 4, **style})


def draw_optima(axes: "Axes", rows: Sequence[Row], x: str) -> None:
    axes.set(xscale="log", yscale="log")
    axes.plot(column(rows, x), column(rows, "lam_theorem6"), "--", color="black", label="Theorem 6")
    axes.plot(column(rows, x), column(rows, "lam_exact"), color=colour(1), label="exact λ*, i.i.d. features")
    draw_measured(axes, rows, x, color=colour(0), label="search ± 1 s.e.")
