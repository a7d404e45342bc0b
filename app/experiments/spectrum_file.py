"""Read a user's eigenvalues λ_k and target weights b_k² from CSV or .npy."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigtheta.numeric.inputs import show
from bigtheta.numeric.transfer.entries import MAX_MODES
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.reading.table import Columns, Places, read_table, reading, word

_NAMES = {
    "eigenvalue": re.compile(r"(eigenvalues?|eigvals?|eigs?|lambdas?|λ)k?"),
    "weight": re.compile(r"(target)?weights?|bk?[2²]"),
}
_HEADER = "put a header above the numbers that names the columns eigenvalue and weight"


def read_spectrum(path: Path) -> Spectrum:
    """Two columns, eigenvalue and weight: in that order, unless a header or a structured array names them."""
    with reading(path):
        if path.suffix.lower() == ".npy":
            return _from_npy(path)
        needs = "each mode needs an eigenvalue and a weight"
        table = read_table(path, Columns(("eigenvalue", "weight"), _named, _in_order, _HEADER, MAX_MODES, needs))
        return _checked(table.values, lambda k: f"row {table.rows[k]}")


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


def _named(fields: Sequence[str]) -> Places | None:
    """The places of the two columns, if these fields name both."""
    words = [*map(word, fields)]
    first, second = ([k for k, found in enumerate(words) if name.fullmatch(found)] for name in _NAMES.values())
    if first and second and len(first + second) > 2:
        raise ValueError(f"the header {show(','.join(fields))} names the eigenvalues or the weights twice")
    return (first[0], second[0]) if first and second else None


def _in_order(header: Sequence[str]) -> Places:
    if header:
        raise ValueError(f"{show(','.join(header))} is neither two numbers nor a known header: {_HEADER}")
    return 0, 1


def _checked(columns: Sequence[NDArray[Any]], row: Callable[[int], str]) -> Spectrum:
    for name, column in zip(_NAMES, columns, strict=True):
        for k in np.flatnonzero(~np.isfinite(column) | (column < 0))[:1]:
            raise ValueError(f"{row(int(k))}: {name} = {column[k]}: must be a finite number at least 0")
    return Spectrum(*columns)
