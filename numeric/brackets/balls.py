"""The way from exact numbers into python-flint's balls, and back."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

import flint
from flint import arb, fmpq

_lock = threading.RLock()


class Bracket(NamedTuple):
    """Exact ends, with the true value strictly between them."""

    lower: Fraction
    upper: Fraction


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Set flint's one global precision for a while, for one thread at a time."""
    with _lock, flint.ctx.workprec(bits):
        yield


def ball(value: Fraction) -> arb:
    """A ball that holds `value`."""
    return arb(fmpq(value.numerator, value.denominator))


def midpoint(value: arb) -> Fraction:
    """The exact centre of a finite ball."""
    centre = value.mid().fmpq()
    return Fraction(int(centre.p), int(centre.q))


def sign(value: arb) -> int:
    """1 or −1 when every number in the ball has that sign, and 0 when the ball leaves it open."""
    return int(value > 0) - int(value < 0)
