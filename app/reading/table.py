"""Two columns of numbers from a CSV file, as people and spreadsheets save it."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.inputs import show
from bigtheta.reading.cells import NUMBER, numbers

MAX_BYTES = 300 * 10**6
_MAX_TITLE = 100
"""Lines above the table."""
_DELIMITERS = ";\t,| "

Places: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Columns:
    """The two columns that a command wants."""

    names: tuple[str, str]
    """What to call them if the file has no header."""
    find: Callable[[Sequence[str]], Places | None]
    """Their places, if these fields are a header that names both."""
    otherwise: Callable[[Sequence[str]], Places]
    """Their places under any other header, or a ValueError."""
    advice: str
    """How to name them."""
    max_rows: int
    missing: str = ""
    """Why no value may be missing. Without a reason, a missing value is NaN."""


class Table(NamedTuple):
    names: tuple[str, str]
    values: list[NDArray[np.float64]]
    rows: list[int]
    """Of each entry, counted as a spreadsheet does."""


class _Layout(NamedTuple):
    start: int
    """The lines above the numbers."""
    delimiter: str
    places: Places
    header: Sequence[str] = ()

    @property
    def width(self) -> int:
        return max((k + 1 for k, field in enumerate(self.header) if field), default=2)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong inside becomes a ValueError that names the file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it must be smaller than {MAX_BYTES // 10**6} MB")
        yield
    except UnicodeDecodeError as error:
        raise ValueError(f"{path.name}: it is not UTF-8 text; save it as CSV UTF-8") from error
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from error


def read_table(path: Path, columns: Columns) -> Table:
    """Call it inside `reading`."""
    text = path.read_text(encoding="utf-8-sig")
    layout = _layout(text, columns)
    (first, second), width, delimiter = layout.places, layout.width, layout.delimiter
    rows: list[int] = []
    cells: tuple[list[str], list[str]] = [], []
    for row, fields in _records(text, delimiter, layout.start):
        if len(fields) != width:
            if any(map(str.strip, fields[width:])) or (delimiter == " " and len(fields) < width):
                hint = "; decimal commas need semicolons between columns" * (delimiter == ",")
                raise ValueError(f"row {row} has {len(fields)} values, where the table has {width} columns{hint}")
            fields += [""] * (width - len(fields))
        if len(rows) == columns.max_rows:
            raise ValueError(f"it must have at most {columns.max_rows:,} rows")
        rows.append(row)
        cells[0].append(fields[first])
        cells[1].append(fields[second])
    if not rows:
        raise ValueError("it has no numbers below its header")
    names = (layout.header[first], layout.header[second]) if layout.header else columns.names
    return Table(names, numbers(cells, names, rows, semicolons=delimiter == ";", missing=columns.missing), rows)


def word(field: str) -> str:
    """A column's name without its case, its punctuation and any bracketed unit."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", field.lower())


def _records(text: str, delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Each row after the first `start` lines that is neither empty nor a comment, with its line number."""
    reader = csv.reader(itertools.islice(io.StringIO(text), start, None), delimiter=delimiter, skipinitialspace=True)
    for fields in reader:
        if (joined := "".join(fields).strip()) and not joined.startswith("# "):  # but "#N/A" is a missing value
            yield start + reader.line_num, fields


def _layout(text: str, columns: Columns) -> _Layout:
    top = text[: 10**5].split("\n")[:_MAX_TITLE]
    splits = [
        {
            d: [field.strip() for field in next(csv.reader([line.lstrip("# ")], delimiter=d, skipinitialspace=True))]
            for d in _DELIMITERS
        }
        for line in top
    ]
    for k in reversed(range(len(top))):  # from below, as a title may name the columns too
        for delimiter, fields in splits[k].items():
            if (places := columns.find(fields)) and not (top[k].startswith("#") and sum(map(bool, fields)) > 3):
                if above := [j for j in range(k) if _all_numbers(splits[j][delimiter])]:
                    raise ValueError(f"row {above[0] + 1} has numbers above the header in row {k + 1}")
                return _Layout(k + 1, delimiter, places, fields)
    header = None
    for k, line in enumerate(top):
        delimiter = next((d for d in _DELIMITERS if d in line), ",")
        filled = [field for field in splits[k][delimiter] if field]
        if line.startswith("# ") or (len(filled) < 2 and not any(map(NUMBER.match, filled))):
            continue  # a comment, an empty row or a title
        if not any(map(NUMBER.fullmatch, filled)):
            header = k
        elif header is not None and sum(map(bool, splits[header][delimiter])) > 1:
            return _Layout(
                header + 1, delimiter, columns.otherwise(splits[header][delimiter]), splits[header][delimiter]
            )
        elif len(filled) > 2:
            raise ValueError(f"row {k + 1} = {show(line)} is neither two numbers nor a known header: {columns.advice}")
        elif delimiter == "," and all(re.fullmatch(r"\d+(,\d+([eE]-?\d+)?)?", x) for x in filter(None, top[k:])):
            raise ValueError(f"row {k + 1} = {show(line)} could be one number with a decimal comma: {columns.advice}")
        else:
            return _Layout(k, delimiter, columns.otherwise(()))
    raise ValueError("it has no numbers")


def _all_numbers(fields: Sequence[str]) -> bool:
    filled = [field for field in fields if field]
    return len(filled) > 1 and all(map(NUMBER.fullmatch, filled))
