"""A sum or an integral as seen from one of its ends, and its values at whatever precision they need.

Callables take a ball and compute at flint's current precision.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from flint import arb, ctx

from bigtheta.numeric.summation.work import dearness, spend

Function: TypeAlias = Callable[[arb], arb]
ZERO, ONE, NAN, TINY = arb(0), arb(1), arb.nan(), arb((1, -(10**6)))
GUARD, MOST_BITS = 40, 4000


class Wave(NamedTuple):
    """The real part of amplitude · turn, where turn = exp(i · phase) and the amplitude does not oscillate."""

    amplitude: Function
    turn: Function
    frequency: Function
    """The derivative of the phase."""
    value: Function


class Twist(NamedTuple):
    """exp(i · phase) for a phase that is linear in the index, and the same of its slope."""

    turn: Function
    step: Function


@dataclass(frozen=True)
class Ray:
    """Σ value(y) over y = 1, …, length, or ∫ value(y) dy over 0 < y < length. Only y = 0 may be singular."""

    value: Function
    length: arb | None = None
    """None is ∞."""
    discrete: bool = False
    knees: Sequence[Function] = ()
    """The function changes its course where one of these passes ±1."""
    edges: Sequence[Function] = ()
    """It may have a kink, a step or a narrow peak where one of these changes sign."""
    angles: Sequence[Function] = ()
    """Or where one of these passes a multiple of π/2."""
    slopes: Sequence[Function] = ()
    """Derivatives of the logarithms of factors, which have a peak where one of these turns negative."""
    ticks: Sequence[Function] = ()
    """Angles inside phases, of which every quarter turn is to be looked at."""
    frequencies: Sequence[Function] = ()
    """A phase is stationary where one of these changes sign."""
    envelope: Function | None = None
    """For a function that oscillates: a bound on its values nearby, or with `waves` on what they add up to."""
    waves: Callable[[arb, arb], Sequence[Wave]] | None = None
    """Between two points, waves whose sum is the function; none if it has no such form there."""
    twist: Twist | None = None
    """Each term of the sum is also multiplied by the real part of this."""
    decisive: bool = True
    """False if the size of the function says nothing about divergence, since its values may cancel."""
    smooth: bool = True
    """False if only the values at whole numbers mean anything."""
    scale: int = 0
    """The constants in the function lie between 2^-scale and 2^scale."""
    cost: float = 5
    """Of one value, in units of the budget."""


class Goal:
    """The accuracy that is wanted, relative to the largest mass seen so far."""

    def __init__(self, bits: int) -> None:
        self.bits, self.mass, self.tolerance = bits, ZERO, ZERO
        self._share = arb((1, -bits - 4))

    def saw(self, mass: arb) -> None:
        if mass > self.mass:
            self.mass = mass.abs_lower()
            self.tolerance = self.mass * self._share


class Sampler:
    """Calls a function with more and more bits until its ball is tight, and remembers how many it took."""

    def __init__(self, ray: Ray, function: Function, bits: int, cost: float | None = None) -> None:
        self.function, self.bits, self.extra = function, bits, 0
        self.cost, self.spare = 4 + (ray.cost if cost is None else cost), ray.scale.bit_length()

    def once(self, x: arb, bits: int) -> arb:
        outer, ctx.prec = ctx.prec, bits + self.spare
        try:
            spend(self.cost * dearness(bits))
            return self.function(x)
        finally:
            ctx.prec = outer

    def __call__(self, x: arb, size: int, tolerance: arb = ZERO) -> arb:
        """The value at an exact x, which it takes `size` bits to tell from its neighbours."""
        least = self.bits + GUARD + size
        bits = least + self.extra
        value = self.once(x, bits)
        accuracy = value.rel_accuracy_bits()
        if accuracy >= self.bits + 8 or value.rad() <= tolerance:
            if self.extra and accuracy > self.bits + GUARD + self.extra // 2:
                self.extra //= 2
            return value
        # Far out, what cancels does so beyond any precision.
        most = 2 * least + 400 if abs(exponent(x)) > 2 * MOST_BITS else MOST_BITS + least
        while bits < most:
            bits = min(most, bits + self.bits + GUARD - accuracy if accuracy > 0 else 2 * bits + 100)
            coarse, value = value, self.once(x, bits)
            accuracy = value.rel_accuracy_bits()
            if accuracy >= self.bits + 8:
                self.extra = max(0, min(bits - least, bits - least + self.bits + GUARD - accuracy))
                break
            if value.rad() <= tolerance or (coarse.is_finite() and 2 * value.rad() > coarse.rad()):
                break
        return value


def exponent(x: arb) -> int:
    """The e with 2^(e−1) ≤ |midpoint| < 2^e."""
    mantissa, shift = x.mid().man_exp()
    return int(shift + mantissa.bit_length())


def size(x: arb) -> int:
    """The bits that it takes to write an exact x, with its exponent."""
    mantissa, shift = x.man_exp()
    return int(mantissa.bit_length() + shift.bit_length())


def around(radius: arb) -> arb:
    """The ball of that radius about 0."""
    return arb(0, radius.abs_upper()) if radius.is_finite() else arb(0, arb("inf"))
