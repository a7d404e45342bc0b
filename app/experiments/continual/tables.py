"""Rows of results: picking them, and what they say about the loss and the best strength."""

import math
from collections.abc import Sequence

import numpy as np

from bigtheta.experiments.record import Row
from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.search import best_strength, theorem6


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
