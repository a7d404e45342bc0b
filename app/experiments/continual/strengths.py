"""What the sweeps over λ share: their settings, the columns of their tables, and the plot of an optimum."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from bigtheta.experiments.readers import Reader, count, number, several
from bigtheta.experiments.record import Parameter, Row, Values
from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.search import best_strength, theorem6
from bigtheta.numeric.inputs import show

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def positive(name: str, text: str) -> Fraction:
    """A number of a size that doubles can square."""
    value = number(above=0, at_most=10**12)(name, text)
    if value < Fraction(1, 10**12):
        raise ValueError(f"{name} = {show(text)}: must be from 1e-12 to 1e12")
    return value


def ascending(item: Reader[Any]) -> Reader[tuple[Any, ...]]:
    """Values between commas, sorted and without repeats."""
    return lambda name, text: tuple(sorted(set(several(item)(name, text))))


VARIANCE = number(at_least=0, at_most=10**12)
HORIZONS = ascending(count(1, 10**5))
SYNTHETIC = (
    Parameter("d", count(1, 2000), "50", "dimension"),
    Parameter("n", count(1, 2000), "30", "samples in a task, at most d"),
    Parameter("vx", positive, "1", "variance of a feature"),
    Parameter("signal", positive, "10", "‖w*‖², the squared length of the mean teacher", chosen=True),
    Parameter("teacher_var", VARIANCE, "1", "tr Σ, the variance of the teachers"),
)


def synthetic_model(values: Values, vz: Fraction) -> Continual:
    if values["n"] > values["d"]:
        raise ValueError(f"n = {values['n']}: must be at most d = {values['d']}")
    return Continual(Fraction(values["n"], values["d"]), values["vx"], vz, values["signal"], values["teacher_var"])


def grid_parameters(low: str, high: str) -> tuple[Parameter, ...]:
    return (
        Parameter("lam_min", positive, low, "the least λ searched", chosen=True),
        Parameter("lam_max", positive, high, "the largest λ searched", chosen=True),
        Parameter("lam_points", count(3, 1000), "57", "values of λ searched, in geometric progression", chosen=True),
    )


def grid(values: Values) -> Floats:
    low, high = float(values["lam_min"]), float(values["lam_max"])
    if low >= high:
        raise ValueError(f"lam_min = {low:g}: must be below lam_max = {high:g}")
    return np.geomspace(low, high, values["lam_points"], dtype=np.float64)


def column(rows: Sequence[Row], name: str) -> Floats:
    """A blank is NaN, which is not drawn."""
    return np.array([row[name] for row in rows], dtype=np.float64)


def having(rows: Sequence[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row.get(name) == value for name, value in wanted.items())]


def average(samples: Floats) -> Row:
    return {"loss": float(samples.mean()), "loss_error": float(samples.std(ddof=1)) / math.sqrt(len(samples))}


def predictions(tasks: Continual, T: int) -> Row:
    return {"lam_exact": float(tasks.lambda_opt(T)), "lam_theorem6": theorem6(tasks, T)}


def optimum(lams: Floats, rows: Sequence[Row]) -> Row:
    """From the rows of one horizon, run after run. An optimum at an end of the grid is left blank."""
    best = best_strength(lams, column(rows, "loss").reshape(-1, len(lams)))
    return {"lam_opt": best.lam if best.inside else None, "log_error": best.log_error if best.inside else None}


def colour(k: int) -> str:
    """Okabe and Ito's palette, which is safe for the colour-blind."""
    return ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#000000", "#56B4E9", "#D55E00")[k % 7]


def plain_log_axis(axes: "Axes") -> None:
    """A logarithmic y axis that is labelled at 1, 2 and 5, for a range of a decade or two."""
    from matplotlib.ticker import LogLocator, NullFormatter

    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def draw_losses(axes: "Axes", rows: Sequence[Row], k: int, label: str) -> None:
    """The k-th curve of a panel: runs as points, and the expected loss as a line."""
    T, loss, error, theory = (column(rows, name) for name in ("T", "loss", "loss_error", "theory"))
    axes.errorbar(T, loss, error, fmt="osD^v"[k % 5], color=colour(k), markersize=4, capsize=2, label=label)
    axes.plot(T, theory, color=colour(k))


def draw_measured(axes: "Axes", rows: Sequence[Row], x: str, **style: Any) -> None:
    lam, factor = column(rows, "lam_opt"), np.exp(column(rows, "log_error"))
    bars = [lam - lam / factor, lam * factor - lam]
    axes.errorbar(column(rows, x), lam, bars, **{"fmt": "o", "capsize": 2, "markersize": 4, **style})


def draw_optima(axes: "Axes", rows: Sequence[Row], x: str) -> None:
    axes.set(xscale="log", yscale="log")
    axes.plot(column(rows, x), column(rows, "lam_theorem6"), "--", color="black", label="Theorem 6")
    axes.plot(column(rows, x), column(rows, "lam_exact"), color=colour(1), label="exact λ*, i.i.d. features")
    draw_measured(axes, rows, x, color=colour(0), label="search ± 1 s.e.")


def compared(rows: Sequence[Row], x: str) -> str:
    """The measured optima beside Theorem 6, in words."""
    usable = [row for row in rows if row["lam_opt"] and row["lam_theorem6"]]
    if not usable:
        return "no point has both an optimum inside the grid of λ and a positive value of Theorem 6's formula."
    measured, formula = column(usable, "lam_opt"), column(usable, "lam_theorem6")
    text = f"λ* is {min(measured / formula):.2g} to {max(measured / formula):.2g} times Theorem 6's formula"
    if len(set(at := np.log(column(usable, x)))) > 1:
        ours, theirs = (np.polyfit(at, np.log(lam), 1)[0] for lam in (measured, formula))
        text += f"; its log-log slope in {x} is {ours:.2f}, and the formula's {theirs:.2f}"
    if left_out := len(rows) - len(usable):
        text += f" ({left_out} left out: the optimum is off the grid of λ, or the formula is not positive)"
    return text + "."
