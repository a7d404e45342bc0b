"""Read a user's eigenvalues λ_k and target weights b_k² from CSV or .npy."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.inputs import real, show
from bigtheta.numeric.transfer.entries import MAX_MODES
from bigtheta.numeric.transfer.spectrum import Spectrum

MAX_BYTES = 300 * 10**6
_MAX_TITLE = 100
"""Lines above the table."""
_DELIMITERS = ";\t,| "
_NAMES = {
    "eigenvalue": re.compile(r"(eigenvalues?|eigvals?|eigs?|lambdas?|λ)k?"),
    "weight": re.compile(r"(target)?weights?|bk?[2²]"),
}
_NUMBER = re.compile(r"[-+−]?([.,]?\d[\d.,/]*(e[-+−]?\d+)?|nan|inf)", re.IGNORECASE)
_HEADER = "put a header above the numbers that names the columns eigenvalue and weight"


def read_spectrum(path: Path) -> Spectrum:
    """Two columns, eigenvalue and weight: in that order, unless a header or a structured array names them."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it must be smaller than {MAX_BYTES // 10**6} MB")
        if path.suffix.lower() == ".npy":
            return _from_npy(path)
        return _from_csv(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path.name}: it is not UTF-8 text; save it as CSV UTF-8, or as .npy") from error
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from error


def _from_npy(path: Path) -> Spectrum:
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # which cannot unpickle
    except ValueError as error:
        raise ValueError(f"it is no .npy array of plain numbers ({error})") from error
    fields = array.dtype.names or ()
    if array.ndim == 1 and (places := _named(fields)):
        columns = [array[fields[place]] for place in places]
    elif array.shape == (2, 2):
        raise ValueError("in a 2 × 2 array the modes could be rows or columns: use CSV")
    elif array.ndim == 2 and 2 in array.shape:
        columns = list(array.T if array.shape[1] == 2 else array)
    else:
        raise ValueError(f"its shape is {array.shape}: it must be (d, 2) or (2, d), eigenvalues before weights")
    if any(column.dtype.kind not in "fiu" for column in columns):
        raise ValueError(f"it holds {array.dtype}: it must hold real numbers")
    return _checked([np.array(column) for column in columns], lambda k: f"row {k + 1} (index {k})")


def _from_csv(text: str) -> Spectrum:
    start, delimiter, places, width = _layout(text)
    lines: list[int] = []
    eigenvalues: list[str] = []
    weights: list[str] = []
    first, second = places
    for line, fields in _records(text, delimiter, start):
        if len(fields) != width:
            if any(map(str.strip, fields[width:])) or (delimiter == " " and len(fields) < width):
                hint = "; decimal commas need semicolons between columns" * (delimiter == ",")
                raise ValueError(f"row {line} has {len(fields)} values, where the table has {width} columns{hint}")
            fields += [""] * (width - len(fields))
        if len(lines) == MAX_MODES:
            raise ValueError(f"it must have at most {MAX_MODES:,} modes")
        lines.append(line)
        eigenvalues.append(fields[first])
        weights.append(fields[second])
    if not lines:
        raise ValueError("it has no numbers below its header")

    def row(k: int) -> str:
        return f"row {lines[k % len(lines)]}"

    cells = _with_decimal_points(eigenvalues + weights, delimiter, row)
    try:
        values = np.array(cells, dtype=float)
    except ValueError:
        names = [name for name in _NAMES for _ in lines]
        values = np.array([_number(f"{row(k)}: {names[k]}", cell) for k, cell in enumerate(cells)])
    return _checked(np.split(values, 2), row)


def _records(text: str, delimiter: str, start: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each row after the first `start` lines that is neither empty nor a comment, with its line number."""
    reader = csv.reader(itertools.islice(io.StringIO(text), start, None), delimiter=delimiter, skipinitialspace=True)
    for fields in reader:
        if (joined := "".join(fields).strip()) and not joined.startswith("# "):  # but "#N/A" is a missing value
            yield start + reader.line_num, fields


def _layout(text: str) -> tuple[int, str, tuple[int, int], int]:
    """The lines above the numbers, the delimiter, the places of the two columns, and how many columns there are."""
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
            if (places := _named(fields)) and not (top[k].startswith("#") and sum(map(bool, fields)) > 3):
                if above := [j for j in range(k) if _all_numbers(splits[j][delimiter])]:
                    raise ValueError(f"row {above[0] + 1} has numbers above the header in row {k + 1}")
                return k + 1, delimiter, places, max(j + 1 for j, field in enumerate(fields) if field)
    for k, line in enumerate(top):
        delimiter = next((d for d in _DELIMITERS if d in line), ",")
        filled = [field for field in splits[k][delimiter] if field]
        if line.startswith("# ") or (len(filled) < 2 and not any(map(_NUMBER.match, filled))):
            continue  # a comment, an empty row or a title
        if len(filled) > 2 or not any(map(_NUMBER.fullmatch, filled)):
            raise ValueError(f"row {k + 1} = {show(line)} is neither two numbers nor a known header: {_HEADER}")
        if delimiter == "," and all(re.fullmatch(r"\d+(,\d+([eE]-?\d+)?)?", x) for x in filter(None, top[k:])):
            raise ValueError(f"row {k + 1} = {show(line)} could be one number with a decimal comma: {_HEADER}")
        return k, delimiter, (0, 1), 2
    raise ValueError("it has no numbers")


def _all_numbers(fields: Sequence[str]) -> bool:
    filled = [field for field in fields if field]
    return len(filled) > 1 and all(map(_NUMBER.fullmatch, filled))


def _named(fields: Sequence[str]) -> tuple[int, int] | None:
    """The places of the two columns, if these fields name both. Case, punctuation and bracketed units do not count."""
    words = [re.sub(r"\(.*\)|\[.*\]|[\W_]", "", field.lower()) for field in fields]
    first, second = ([k for k, word in enumerate(words) if name.fullmatch(word)] for name in _NAMES.values())
    if first and second and len(first + second) > 2:
        raise ValueError(f"the header {show(','.join(fields))} names the eigenvalues or the weights twice")
    return (first[0], second[0]) if first and second else None


def _with_decimal_points(cells: list[str], delimiter: str, row: Callable[[int], str]) -> list[str]:
    """A column has one decimal mark. If a mark might separate thousands, some number must show that it does not."""
    commas, points = ([k for k, cell in enumerate(cells) if mark in cell] for mark in ",.")
    for column in range(2) if commas else ():
        firsts = [next((k for k in marked if 2 * k // len(cells) == column), None) for marked in (commas, points)]
        if None not in firsts:
            shown = " and ".join(f"{row(k)} has {show(cells[k])}" for k in dict.fromkeys(firsts) if k is not None)
            raise ValueError(f"{shown}: use one decimal mark, and no separator of thousands")
    for marked in (commas, points if commas or delimiter == ";" else []):
        if marked and all(re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", cells[k].strip()) for k in marked):
            raise ValueError(
                f"{row(marked[0])}: the mark in {show(cells[marked[0]])} could separate decimals or thousands; "
                "save the numbers with four decimals, or without the separator"
            )
    return [cell.replace(",", ".") for cell in cells] if commas else cells


def _number(name: str, cell: str) -> float:
    """The slow way, which reads 1/4 and says what is wrong."""
    try:
        return float(cell)
    except ValueError:
        if not cell.strip():
            raise ValueError(f"{name} is missing: each mode needs an eigenvalue and a weight") from None
        exact = real(name, cell.replace("−", "-"), at_least=0)
        return float(exact) if exact < 10**308 else np.inf


def _checked(columns: Sequence[NDArray[Any]], row: Callable[[int], str]) -> Spectrum:
    for name, column in zip(_NAMES, columns, strict=True):
        for k in np.flatnonzero(~np.isfinite(column) | (column < 0))[:1]:
            raise ValueError(f"{row(int(k))}: {name} = {column[k]}: must be a finite number at least 0")
    return Spectrum(*columns)
