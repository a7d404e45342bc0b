"""The measurements with their fitted curve, the residuals, and the ratio to a claimed rate."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from bigtheta.experiments.transfer.plotting import COLOURS, log_log
from bigtheta.fitting.measurements import Measurements
from bigtheta.fitting.summary import form
from bigtheta.numeric.fit import RateFit

_MAX_ROWS = 5000
"""With more rows than this, only their means are drawn."""


def residual_plot(fit: RateFit, data: Measurements, claim: str | None) -> Figure:
    """Names and the claim are the user's text, so no dollar sign in them starts mathematics."""
    figure = Figure(figsize=(6.4, 7.5 if fit.claim else 5.5), layout="constrained")
    top, middle, *rest = figure.subplots(
        3 if fit.claim else 2, sharex=True, height_ratios=[2, 1, 1][: 2 + bool(fit.claim)]
    )
    points = fit.points
    x, curve = np.exp(points.log_x), points.log_y - fit.residuals
    if (grouped := points.count.max() > 1) and len(data.x) <= _MAX_ROWS:
        faint = {"color": "0.7", "ms": 3}
        top.plot(data.x, data.y, ".", label="rows", **faint)
        middle.plot(data.x, np.log(data.y) - np.interp(np.log(data.x), points.log_x, curve), ".", **faint)
    dots = {"color": COLOURS[0], "ms": 4 if len(x) < 100 else 1.5}
    top.plot(x, np.exp(points.log_y), "o", label="means" if grouped else "rows", **dots)
    top.plot(x, np.exp(curve), color=COLOURS[1], lw=1.2, label="least squares over the whole range")
    log_log(top)
    if fit.floor and fit.floor > data.y.min() / 10:
        top.axhline(fit.floor, color=COLOURS[1], ls=":", label="floor")
    top.legend()
    top.set_title(form(fit, data), parse_math=False)
    top.set_ylabel(data.y_name, parse_math=False)
    middle.axhline(0, color=COLOURS[1], lw=1.2)
    middle.plot(x, fit.residuals, "o", **dots)
    middle.set_ylabel("log(data / curve)")
    if fit.claim:
        rest[0].axhline(0, color=COLOURS[1], lw=1.2)
        rest[0].plot(x, fit.claim.residuals, "o", **dots)
        rest[0].set_ylabel("log(data / claim)")
        rest[0].set_title(
            f"claimed rate {claim}, with its best constant: {fit.claim.outcome}", parse_math=False, size=10
        )
    figure.axes[-1].set_xlabel(data.x_name, parse_math=False)
    return figure


def save(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
