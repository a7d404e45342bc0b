"""Read a user's numbers exactly, and refuse those outside their range by name."""

import numbers
import reprlib
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

Number: TypeAlias = int | float | str | Fraction | Decimal | np.number[Any] | numbers.Real
"""Anything that `real` reads. `mpmath.mpf` is a `numbers.Real`."""

MAX_EXPONENT = 10_000
"""Inputs lie within 10^±MAX_EXPONENT, so that their exact values stay small."""

MAX_HORIZON = 10**100


def real(
    name: str,
    value: Number,
    *,
    above: int | None = None,
    at_least: int | None = None,
    at_most: int | None = None,
) -> Fraction:
    """The exact value of a finite real number. A float means its shortest decimal: 1.1 is 11/10."""
    exact = _exact(name, value)
    if (
        exact is None
        or (above is not None and exact <= above)
        or (at_least is not None and exact < at_least)
        or (at_most is not None and exact > at_most)
    ):
        bounds = (("above", above), ("at least", at_least), ("at most", at_most))
        allowed = " and ".join(f"{word} {show(bound)}" for word, bound in bounds if bound is not None)
        raise ValueError(f"{name} = {show(value)}: must be a finite number {allowed}".rstrip())
    return exact


def whole(name: str, value: Number, *, at_least: int, at_most: int) -> int:
    """The value of a whole number in a closed range; "1e12" and 1e12 are whole."""
    exact = _exact(name, value)
    if exact is None or exact.denominator != 1 or not at_least <= exact <= at_most:
        raise ValueError(f"{name} = {show(value)}: must be a whole number from {show(at_least)} to {show(at_most)}")
    return int(exact)


def horizon(T: Number) -> int:
    """A number of steps or tasks."""
    return whole("T", T, at_least=1, at_most=MAX_HORIZON)


def show(value: object) -> str:
    """A value as one short line, for an error message."""
    if isinstance(value, int) and abs(value) >= 10**6:
        return f"{Decimal(value):.14e}".replace("+", "").replace(".00000000000000", "")
    return reprlib.repr(str(value))[1:-1] or "''"


def _exact(name: str, value: Any) -> Fraction | None:
    """None for NaN, an infinity, or anything that is not a real number."""
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "_mpf_"):
        sign, mantissa, exponent, bits = value._mpf_
        if not mantissa:
            return None if exponent else Fraction(0)
        _limit(name, value, (exponent + bits) * 3 // 10)
        return (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)  # type: ignore[no-any-return]
    if not isinstance(value, str | float | Decimal | np.floating):
        return None
    try:
        parts = [Decimal(part) for part in str(value).split("/", 1)]
    except InvalidOperation:
        return None
    if not all(part.is_finite() for part in parts) or parts[1:] == [0]:
        return None
    for part in parts:
        _limit(name, value, part.adjusted())
    return Fraction(parts[0]) / (Fraction(parts[1]) if parts[1:] else 1)


def _limit(name: str, value: object, exponent: int) -> None:
    if abs(exponent) > MAX_EXPONENT:
        raise ValueError(f"{name} = {show(value)}: its size must lie between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}")
