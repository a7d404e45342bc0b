"""Readers for the text of a `Parameter`."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from bigtheta.numeric.inputs import real, show, whole

_T = TypeVar("_T")
Reader: TypeAlias = Callable[[str, str], _T]


def number(*, above: int | None = None, at_least: int | None = None, at_most: int | None = None) -> Reader[Fraction]:
    return lambda name, text: real(name, text, above=above, at_least=at_least, at_most=at_most)


def between(low: str, high: str) -> Reader[Fraction]:
    """For ends that are not whole, such as "1e-12"."""

    def read(name: str, text: str) -> Fraction:
        if not Fraction(low) <= (value := real(name, text)) <= Fraction(high):
            raise ValueError(f"{name} = {show(text)}: must be from {low} to {high}")
        return value

    return read


def count(at_least: int, at_most: int) -> Reader[int]:
    return lambda name, text: whole(name, text, at_least=at_least, at_most=at_most)


def choice(*options: str) -> Reader[str]:
    def read(name: str, text: str) -> str:
        if text.strip().lower() not in options:
            raise ValueError(f"{name} = {show(text)}: must be one of {', '.join(options)}")
        return text.strip().lower()

    return read


def several(item: Reader[_T]) -> Reader[tuple[_T, ...]]:
    """Values between commas."""
    return lambda name, text: tuple(item(name, piece) for piece in text.split(","))


def ascending(item: Reader[Any]) -> Reader[tuple[Any, ...]]:
    """Values between commas, sorted and without repeats."""
    return lambda name, text: tuple(sorted(set(several(item)(name, text))))


def optional(item: Reader[_T]) -> Reader[_T | None]:
    """None for the text "none"."""
    return lambda name, text: None if text.strip().lower() == "none" else item(name, text)


def file(name: str, text: str) -> Path:
    """A file or folder. A sweep is identified by its contents, not by its name."""
    if not Path(text).exists():
        raise ValueError(f"{name} = {text}: no such file")
    return Path(text).resolve()
