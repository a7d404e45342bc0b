"""A count of the work done, and the ways in which a sum or an integral is refused."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Unreachable(Exception):
    """The method cannot deliver. It says nothing about whether there is a value."""


class Exhausted(Exception):
    """The budget is spent."""


class Diverges(Exception):
    """There is no finite value."""


_accounts: ContextVar[tuple[list[float], ...]] = ContextVar("accounts", default=())


@contextmanager
def budget(units: float) -> Iterator[None]:
    """Bound the work inside. A unit takes about a microsecond; an inner budget also draws on the outer ones."""
    token = _accounts.set((*_accounts.get(), [units]))
    try:
        yield
    finally:
        _accounts.reset(token)


def spend(units: float) -> None:
    for account in _accounts.get():
        account[0] -= units
        if account[0] < 0:
            raise Exhausted


def remaining() -> float:
    return min((account[0] for account in _accounts.get()), default=math.inf)


def dearness(bits: int) -> float:
    """The cost of an elementary function at this precision, if it costs 1 at the lowest."""
    return 1 + bits / 500 + (bits / 700) ** 2
