"""The gaps a, b and c against the width, for Figures 1a and 1b."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bigtheta.experiments.record import Row, Values
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.plotting import column, described, log_log, over_theory
from bigtheta.numeric.transfer.widths import limit, mean_and_error, slope

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMES = {"a": "loss gap", "b": "rate gap", "c": "price of transfer"}


def compute(values: Values, cell: Row, seed: int) -> list[Row]:
    n, T = int(str(cell["n"])), int(str(cell["T"]))
    draws, row = settings.simulate(values, n, T, seed), dict(cell)
    for gap, theory in limit(settings.model(values), T).gaps(n).items():
        row[gap], row[f"{gap}_error"] = mean_and_error(getattr(draws, gap))
        row[f"{gap}_theory"] = theory
    return [row]


def draw(values: Values, rows: Sequence[Row], figure: "Figure", horizon: str) -> None:
    axes = figure.subplots()
    for index, (gap, name) in enumerate(NAMES.items()):
        n, mean, error, theory = _curves(rows, gap)
        label = "{}ₙ, {}: slope {:.3f} ± {:.3f}".format(gap, name, *slope(n, mean, error)).replace("-", "−")
        over_theory(axes, index, label, n, mean, error, theory)
    axes.plot([], color="grey", lw=1, label="Theorem 1's means, nothing fitted")
    log_log(axes)
    axes.set(xlabel="width n", ylabel="mean gap ± standard error")
    axes.set_title(f"{horizon}; {described(values)}")
    axes.legend(loc="lower left")


def slopes(rows: Sequence[Row]) -> str:
    def of(gap: str) -> str:
        n, mean, error, theory = _curves(rows, gap)
        return "{} {:.3f} ± {:.3f} ({:.3f})".format(gap, *slope(n, mean, error), slope(n, theory, error)[0])

    n, mean, _, theory = _curves(rows, "c")
    return (
        f"Slopes in n ± standard error (and the theory's over these widths): {', '.join(map(of, NAMES))}. "
        f"At n = {n[0]:g}, the mean of c is {mean[0] / theory[0]:.2g} times its leading term."
    )


def _curves(rows: Sequence[Row], gap: str) -> list[list[Any]]:
    return [column(rows, name) for name in ("n", gap, f"{gap}_error", f"{gap}_theory")]
