"""A column of eigenvalues or weights: doubles for speed, and each entry's exact value on demand."""

import itertools
import math
import sys
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from gmpy2 import mpq

from bigtheta.numeric.inputs import Number, real, show
from bigtheta.numeric.transfer.arithmetic import Array, Mpfr, Mpq, frozen, inverse_power

MAX_MODES = 10**6


@dataclass(frozen=True, eq=False)
class Listed:
    """A user's numbers. `values` holds rationals, or doubles that stand for their shortest decimals."""

    values: Array

    @cached_property
    def floats(self) -> Array:
        return frozen(self.values.astype(float))

    @property
    def keys(self) -> Array:
        """Numbers that are ordered as the entries are."""
        return self.values

    def exact(self, index: int) -> Mpq:
        value = self.values.item(index)
        return mpq(repr(value)) if isinstance(value, float) else value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Listed) or not np.array_equal(self.floats, other.floats):
            return False
        return self.values.dtype == other.values.dtype == float or all(
            self.exact(i) == other.exact(i) for i in range(len(self.values))
        )

    def __hash__(self) -> int:
        return hash(self.floats.tobytes())

    def __reduce__(self) -> tuple[type["Listed"], tuple[Array]]:
        return Listed, (self.values,)

    def __repr__(self) -> str:
        shown = [literal(self.exact(i)) for i in range(min(len(self.values), 6))]
        return f"[{', '.join(shown)}{f', ... ({len(self.values)} in all)' if len(self.values) > 6 else ''}]"


@dataclass(frozen=True)
class Powers:
    """k^-exponent for k = 1, …, d."""

    exponent: Fraction
    d: int

    @cached_property
    def floats(self) -> Array:
        k, rough = np.arange(1.0, self.d + 1), float(self.exponent)
        with np.errstate(under="ignore"):
            powers = k**-rough
            return frozen(powers - powers * (float(self.exponent - Fraction(rough)) * np.log(k)))

    @property
    def keys(self) -> Array:
        """Numbers that are ordered as the entries are."""
        return np.arange(self.d, 0, -1)

    def exact(self, index: int) -> Mpq | Mpfr:
        """A rational where that is cheap, else a number of the working precision."""
        if index == 0 or self.exponent.denominator == 1:
            return mpq(1, (index + 1) ** math.floor(self.exponent))
        return inverse_power(mpq(self.exponent))(index + 1)

    def __reduce__(self) -> tuple[type["Powers"], tuple[Fraction, int]]:
        return Powers, (self.exponent, self.d)


Entries: TypeAlias = Listed | Powers


def read(name: str, values: Iterable[Number] | Entries) -> Entries:
    """A column of non-negative numbers; an error names the first entry that is not one."""
    if isinstance(values, Listed | Powers):
        return values
    if (
        isinstance(values, str | bytes | Set | Mapping)
        or not isinstance(values, Iterable)
        or getattr(values, "ndim", 1) != 1
    ):
        raise ValueError(f"{name} = {show(values)}: must be a one-dimensional sequence of numbers")
    listed = values if type(values) is np.ndarray else list(itertools.islice(values, MAX_MODES + 1))
    if not 1 <= len(listed) <= MAX_MODES:
        raise ValueError(
            f"{name} has {'too many' if len(listed) else 'no'} entries: it must have from 1 to {MAX_MODES:,}"
        )
    doubles = _as_doubles(listed)
    if doubles is None:
        return Listed(np.array([_entry(name, i, value) for i, value in enumerate(listed)], dtype=object))
    for i in np.flatnonzero(~np.isfinite(doubles) | (doubles < 0))[:1]:
        _entry(name, i, listed[i])
    return Listed(doubles + 0.0)  # turns −0 into 0


def literal(value: Fraction | Mpq) -> str:
    """Python source that `real` reads as this value."""
    if value.denominator == 1 and value < 10**16:
        return str(value)
    short = repr(float(value))
    return short if mpq(short) == value else f"'{mpq(value)}'"


def _as_doubles(values: Array | list[Number]) -> Array | None:
    """Doubles whose shortest decimals are the values, if that is so for values of their type."""
    kinds = {values.dtype.type} if isinstance(values, np.ndarray) else set(map(type, values))
    if kinds in ({np.float32}, {np.float16}):
        return np.asarray(values).astype(str).astype(float)
    whole = {kind for kind in kinds if kind is int or issubclass(kind, np.integer)}
    if kinds - whole <= {float, np.float64} and not (whole and np.any(abs(np.asarray(values)) > 2**53)):
        return np.array(values, dtype=float)
    return None


def _entry(name: str, index: int, value: Number) -> Mpq:
    exact = mpq(real(f"{name}[{index}]", value, at_least=0))
    if exact > sys.float_info.max:
        raise ValueError(f"{name}[{index}] = {show(value)}: must be at most {sys.float_info.max:.1e}")
    return exact
