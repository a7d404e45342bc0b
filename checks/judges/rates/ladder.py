"""The sizes at which an expression is evaluated: the farthest range that it can reach."""

import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import flint
import numpy as np
import sympy as sp

from bigtheta.checks.evaluation import Ball, OverBudget, accurate, budget
from bigtheta.checks.quantities import Quantity
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

BITS = 1000
"""The precision at which to keep the logarithms."""
SHRINK = 0.85
"""Of log x from one rung to the next lower."""
_SHORT = 1e10
"""Up to here, corrections that are powers of 1/x have not died out."""
_FAR, _TOPS = 1e30, (12, 40, 200, 1e3, 1e4, 1e6, 1e12, 1e30)
_WORK = 500_000
"""For one value of a formula."""
_GOLDEN = Fraction(20251, 32768)


@dataclass(frozen=True)
class Track:
    """log |y| against log x; on a far ladder, against log log x."""

    scale: Sequence[Ball]
    logarithms: Sequence[Ball]
    positive: Sequence[bool]

    @property
    def x(self) -> Array:
        return np.array([float(value) for value in self.scale])

    @property
    def y(self) -> Array:
        return np.array([float(value) for value in self.logarithms])


@dataclass(frozen=True)
class Ladder:
    """Rungs up to `top`, spaced geometrically in their logarithms. On a far ladder they are the exponents in 2^rung."""

    variable: Expr
    to: Expr
    top: float
    far: bool = False
    whole: bool = True
    """Whether the sizes are whole numbers."""
    effort: int = 1
    """How many times the usual work a value may take."""

    @property
    def short(self) -> bool:
        """Then the rungs are more, and closer together, for an extrapolation in powers of 1/x."""
        return self.top <= _SHORT

    @property
    def rungs(self) -> list[int]:
        """Odd and even, and on no lattice of powers."""
        top, (count, shrink) = Decimal(str(self.top)), (12, 0.94) if self.short else (9, SHRINK)
        sizes = [max(2, int(top ** Decimal(shrink**j))) for j in reversed(range(count))]
        return sizes if self.short else [size - (count - 1 - j) % 2 for j, size in enumerate(sizes)]

    def size(self, rung: int, neighbour: int = 0) -> Expr:
        """The size on a rung, or one of its neighbours, which lie below it in order and at irregular distances."""
        noise = (rung % 997 + 1 + neighbour**2) * _GOLDEN % 1
        if self.far:
            return sp.Mul(sp.Rational(1 + noise), sp.Pow(2, rung - neighbour, evaluate=False), evaluate=False)
        if neighbour:
            step = min(0.7, 0.003 * math.log(rung) ** 1.3)
            rung = int(Decimal(rung) * Decimal(-step * (neighbour + float(noise) - 1)).exp()) - neighbour
        return sp.Rational(rung if self.whole else rung - noise)

    def value(self, expr: Expr, size: Expr, bits: int) -> Ball:
        """A formula's work is bounded; a named quantity states its own range."""
        if self.to != sp.oo:
            size = _inverse(size)
        with nullcontext() if expr.has(Quantity) else budget(self.effort * _WORK):
            return accurate(expr, {self.variable: size}, bits=bits)

    def track(self, expr: Expr, bits: int, sizes: Sequence[Expr] = ()) -> Track:
        """Along the rungs, or `sizes`. The dearest value comes first, so that a ladder out of reach costs little."""
        sizes = sizes or [self.size(rung) for rung in self.rungs]
        values = [self.value(expr, size, bits) for size in reversed(sizes)][::-1]
        if any(value.is_zero() for value in values):
            raise Vanishing("the left side is 0 at some sizes and not at others", all(v.is_zero() for v in values))
        with balls.precision(BITS):
            logarithms = [abs(value).log() for value in values]
            scale = [_logarithm(size).log() if self.far else _logarithm(size) for size in sizes]
        if any(abs(value) > 1e150 for value in logarithms):
            raise Unsupported("the ratio to the claimed rate is beyond exp(±1e150); lower `upto`")
        return Track(scale, logarithms, [bool(value > 0) for value in values])

    @property
    def large(self) -> Expr:
        """What grows: the variable, or its inverse."""
        return self.variable if self.to == sp.oo else 1 / self.variable

    def show(self, rung: int) -> str:
        size = str(rung) if rung < 10**4 else f"{rung:.0e}".replace("e+0", "e").replace("e+", "e")
        return f"2^({size})" if self.far else size

    def describe(self) -> str:
        return f"{self.large} from {self.show(self.rungs[0])} to {self.show(self.rungs[-1])}"


class Vanishing(Unsupported):
    """A value is exactly 0, and has no logarithm."""

    def __init__(self, message: str, everywhere: bool) -> None:
        super().__init__(message)
        self.everywhere = everywhere


def ladders(
    expr: Expr, variable: Expr, to: Expr, upto: float = 1e100, *, far: bool, bits: int = 32
) -> Iterator[Ladder]:
    """The farthest first. Named quantities have only the range that their claim states, and whole sizes."""
    if expr.has(Quantity):
        yield Ladder(variable, to, upto)
        return
    whole = bool(variable.is_integer)
    if far:
        yield Ladder(variable, to, _FAR, far=True)
    yield Ladder(variable, to, upto, whole=whole)
    within_reach = []
    for top in (top for top in _TOPS if top < upto):  # upwards, since only a failure is dear
        ladder = Ladder(variable, to, top, whole=whole)
        try:
            with budget(_WORK / 2):
                ladder.value(expr, ladder.size(ladder.rungs[-1]), bits)
        except OverBudget:
            break
        except Unsupported:
            continue
        within_reach.append(ladder)
    yield from reversed(within_reach)


def _inverse(size: Expr) -> Expr:
    if size.is_Rational:
        return 1 / size
    factor, power = size.args
    return sp.Mul(1 / factor, sp.Pow(2, -power.exp, evaluate=False), evaluate=False)


def _logarithm(size: Expr) -> Ball:
    if size.is_Rational:
        return balls.ball(Fraction(size.p, size.q)).log()
    factor, power = size.args
    return _logarithm(factor) + int(power.exp) * flint.arb.const_log2()
