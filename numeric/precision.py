"""Precision is an argument: private mpmath contexts, and the way in and out of them."""

import math
import threading
from fractions import Fraction
from typing import Any, TypeAlias

import mpmath

from bigtheta.numeric.inputs import Number, whole

Context: TypeAlias = Any
"""An `mpmath.MPContext`; mpmath has no type hints."""
Mpf: TypeAlias = Any
"""An mpmath real."""

MAX_DIGITS = 1000

_local = threading.local()


def checked_digits(digits: Number, *, at_most: int = MAX_DIGITS) -> int:
    """The number of digits asked for, refused if it is more than can be delivered."""
    return whole("digits", digits, at_least=1, at_most=at_most)


def context(digits: int) -> Context:
    """A context of this thread with at least `digits` digits. It is shared: never change its precision."""
    words = math.ceil(digits * math.log2(10) / 32) + 1
    contexts = _local.__dict__.setdefault("contexts", {})
    if words not in contexts:
        contexts[words] = mpmath.MPContext()
        contexts[words].prec = 32 * words
    return contexts[words]


def rounded(ctx: Context, value: Fraction | int) -> Mpf:
    """An exact number at the precision of `ctx`."""
    return ctx.make_mpf(mpmath.libmp.from_rational(value.numerator, value.denominator, ctx.prec, "n"))


def exported(value: Mpf) -> Mpf:
    """An ordinary `mpmath.mpf` with every bit of `value`; `mpmath.mpf(value)` would round to the global precision."""
    return mpmath.mp.make_mpf(value._mpf_)
