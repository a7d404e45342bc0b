"""Read what only this model takes: a strength that may be infinite, and arrays of doubles."""

import math
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtheta.numeric.inputs import Number, real, show

Floats: TypeAlias = NDArray[np.float64]

Strength: TypeAlias = Fraction | float
"""An exact λ ≥ 0, or `math.inf`."""

LARGEST = 1e100
"""The largest entry of a vector or matrix, so that sums of squares do not overflow."""


def strength(lam: Number) -> Strength:
    """The exact value of a regularization strength, from 0 to ∞ with both ends."""
    try:
        return real("lam", lam, at_least=0)
    except ValueError as error:
        if show(lam).strip().lower().removeprefix("+") in ("inf", "infinity", "oo", "∞"):
            return math.inf
        raise ValueError(f"{error}, or inf") from None


def floats(name: str, value: ArrayLike, *, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    """An array of doubles with at least one entry, all in a closed range."""
    try:
        given = np.asarray(value)
        array = given.astype(np.float64, copy=False) if given.dtype.kind != "c" else np.empty(0)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if not array.size:
        raise ValueError(f"{name} must be a rectangular array of real numbers, and not empty")
    for entry in (array.min(), array.max()):
        if not low <= entry <= high:
            raise ValueError(f"{name} holds {show(entry)}: its entries must lie from {low:g} to {high:g}")
    return array


def shaped(name: str, value: ArrayLike, *shapes: tuple[int | str, ...]) -> Floats:
    """Like `floats`, for an array of one of the given shapes. A name in a shape stands for any length."""
    array = floats(name, value)
    for shape in shapes:
        if len(shape) == array.ndim and all(
            isinstance(wanted, str) or wanted == length for wanted, length in zip(shape, array.shape, strict=True)
        ):
            return array
    allowed = " or ".join(str(shape).replace("'", "") for shape in shapes)
    raise ValueError(f"{name} has shape {array.shape}: must be {allowed}")


def initial_iterate(start: ArrayLike | None, d: int) -> Floats:
    """w₀, which is zero unless it is given."""
    return np.zeros(d) if start is None else shaped("start", start, (d,))
