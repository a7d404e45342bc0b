"""A user's measurements: which two columns, and which rows a fit on logarithmic scales can use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bigtheta.numeric.fit import Array
from bigtheta.numeric.inputs import show
from bigtheta.reading.table import Columns, Places, read_table, reading, word

MAX_ROWS = 5 * 10**6
_USUAL = (
    re.compile(r"[xtn]|(global|train(ing)?)?steps?|iter(ation)?s?|epochs?|tokens|samples|width|horizon|tasks"),
    re.compile(r"y|value|(train(ing)?|test|val(id(ation)?)?|eval)?(loss|error|risk)"),
)
_ADVICE = "put a header above the numbers, and choose two columns with --x and --y"


@dataclass(frozen=True)
class LeftOut:
    reason: str
    count: int
    first_row: int


@dataclass(frozen=True, eq=False)
class Measurements:
    x_name: str
    y_name: str
    x: Array
    y: Array
    left_out: tuple[LeftOut, ...]


def read_measurements(
    path: Path, names: tuple[str | None, str | None], *, log: bool, low: float = 0, high: float = np.inf
) -> Measurements:
    """The rows with x from `low` to `high` whose logarithms exist: log log x too, if `log`."""
    choice = _Choice(names)
    with reading(path):
        table = read_table(path, Columns(("x", "y"), choice.find, choice.otherwise, _ADVICE, MAX_ROWS))
    (x_name, y_name), (x, y) = (map(_printable, table.names), table.values)
    unusable = {
        f"{x_name} is missing or not finite": ~np.isfinite(x),
        f"{x_name} is outside the range asked for": ((x < low) & (low > 0)) | (x > high),
        f"{x_name} is not positive": x <= 0,
        f"{x_name} is at most 1, where a power of its logarithm is not defined (--no-log keeps these)": log & (x <= 1),
        f"{y_name} is missing or not finite (if runs diverged, the fit describes only the others)": ~np.isfinite(y),
        f"{y_name} is not positive (if noise did that, the fit is biased upward)": y <= 0,
    }
    kept, left_out = np.ones(len(x), bool), []
    for reason, rows in unusable.items():
        if len(dropped := np.flatnonzero(rows & kept)):
            left_out.append(LeftOut(reason, len(dropped), table.rows[dropped[0]]))
            kept[dropped] = False
    return Measurements(x_name, y_name, x[kept], y[kept], tuple(left_out))


@dataclass(frozen=True)
class _Choice:
    """The columns that the user named, and for the others those with the usual names."""

    names: tuple[str | None, str | None]

    def find(self, fields: Sequence[str]) -> Places | None:
        xs, ys = self._candidates(fields)
        return (xs[0], ys[0]) if len(xs) == len(ys) == 1 and xs != ys else None

    def otherwise(self, header: Sequence[str]) -> Places:
        """Of just two columns, one is x and the other y; the first is x unless a name says otherwise."""
        if not header and any(self.names):
            raise ValueError(f"it has no header: {_ADVICE}")
        filled = [k for k, field in enumerate(header) if field] or [0, 1]
        known = ", ".join(show(_printable(field)) for field in [*filter(None, header)][:30])
        xs, ys = self._candidates(header)
        for name, found in zip(self.names, (xs, ys), strict=True):
            if name is not None and len(found) != 1:
                raise ValueError(f"it has {len(found) or 'no'} columns named {show(name)}; its columns are {known}")
        if len(filled) != 2 or (all(self.names) and xs == ys):
            raise ValueError(f"choose two different columns with --x and --y from {known}")
        first, second = filled
        swapped = xs == [second] or ys == [first]
        if any(self.names):
            swapped = xs == [second] if self.names[0] else ys == [first]
        return (second, first) if swapped else (first, second)

    def _candidates(self, fields: Sequence[str]) -> list[list[int]]:
        found = []
        for name, usual in zip(self.names, _USUAL, strict=True):
            if name is None:
                found.append([k for k, field in enumerate(fields) if usual.fullmatch(word(field))])
            else:
                exact = [k for k, field in enumerate(fields) if field == name]
                found.append(exact or [k for k, field in enumerate(fields) if word(field) == word(name) != ""])
        return found


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name)
