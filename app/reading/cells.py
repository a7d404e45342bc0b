"""From the text of cells to doubles, without a guess at what a comma or a point means."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.inputs import real, show

NUMBER = re.compile(r"[-+−]?([.,]?\d[\d.,/]*(e[-+−]?\d+)?|nan|inf)", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")
_MISSING = {"", "-", "na", "n/a", "#n/a", "#num!", "#div/0!", "none", "null"}


def numbers(
    columns: Sequence[list[str]], names: Sequence[str], rows: Sequence[int], *, semicolons: bool, missing: str
) -> list[NDArray[np.float64]]:
    """A missing value is NaN, unless `missing` says why there may be none."""
    found = []
    for name, cells in zip(names, _with_decimal_points(columns, rows, semicolons=semicolons), strict=True):
        try:
            found.append(np.array(cells, dtype=float))
        except ValueError:
            found.append(np.array([_number(cell, name, row, missing) for cell, row in zip(cells, rows, strict=True)]))
    return found


def _with_decimal_points(columns: Sequence[list[str]], rows: Sequence[int], *, semicolons: bool) -> Sequence[list[str]]:
    """A column has one decimal mark. If a mark might separate thousands, some number must show that it does not."""
    if not (semicolons or any("," in "".join(cells) for cells in columns)):
        return columns
    commas, points = ([[k for k, cell in enumerate(cells) if mark in cell] for cells in columns] for mark in ",.")
    for cells, with_comma, with_point in zip(columns, commas, points, strict=True):
        if with_comma and with_point:
            firsts = dict.fromkeys((with_comma[0], with_point[0]))
            shown = " and ".join(f"row {rows[k]} has {show(cells[k])}" for k in firsts)
            raise ValueError(f"{shown}: use one decimal mark, and no separator of thousands")
    for places in (commas, points):
        marked = [(cells, ks) for cells, ks in zip(columns, places, strict=True) if ks]
        if marked and all(_GROUPED.fullmatch(cells[k].strip()) for cells, ks in marked for k in ks):
            cells, (k, *_) = marked[0]
            raise ValueError(
                f"row {rows[k]}: the mark in {show(cells[k])} could separate decimals or thousands; "
                "save the numbers with four decimals, or without the separator"
            )
    return [[cell.replace(",", ".") for cell in cells] for cells in columns]


def _number(cell: str, name: str, row: int, missing: str) -> float:
    """The slow way, which reads 1/4 and says what is wrong."""
    if not missing and cell.strip().lower() in _MISSING:
        return math.nan
    try:
        return float(cell)
    except ValueError:
        if not cell.strip():
            raise ValueError(f"row {row}: {name} is missing: {missing}") from None
        exact = real(f"row {row}: {name}", cell.replace("−", "-"))
        return float(exact) if abs(exact) < 10**308 else math.inf
