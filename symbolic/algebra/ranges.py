"""The range of each symbol: an interval whose ends may depend on other symbols."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import TypeAlias

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr

Ranges: TypeAlias = Mapping[Expr, Expr]
"""A `sympy.Interval` for each symbol. One that is left out ranges as its sympy assumptions allow."""


def completed(symbols: Iterable[Expr], ranges: Ranges) -> dict[Expr, Expr]:
    """An interval for each of `symbols` and for those in their ends, each after the symbols that it depends on."""
    result: dict[Expr, Expr] = {}
    for symbol in sorted(symbols, key=str):
        interval = ranges[symbol] if symbol in ranges else _assumed(symbol)
        result |= completed(interval.free_symbols, ranges)
        result[symbol] = interval
    return result


def faces(ranges: Ranges) -> Iterator[tuple[dict[Expr, Expr], dict[Expr, Expr]]]:
    """Split completed ranges into open pieces: the symbols held at a closed end, and open intervals for the rest.

    The interior comes first. A formula can change its nature on a face, as the coefficients do at α = 1.
    """
    ends = [
        [None, *([] if span.left_open else [span.start]), *([] if span.right_open else [span.end])]
        for span in ranges.values()
    ]
    for choice in product(*ends):
        held: dict[Expr, Expr] = {}
        free = {}
        for (symbol, span), end in zip(ranges.items(), choice, strict=True):
            if end is None:
                free[symbol] = sp.Interval.open(span.start.xreplace(held), span.end.xreplace(held))
            else:
                held[symbol] = end.xreplace(held)
        if all(isinstance(span, sp.Interval) for span in free.values()):
            yield held, free


def _assumed(symbol: Expr) -> Expr:
    if symbol.is_positive:
        return sp.Interval(1, sp.oo) if symbol.is_integer else sp.Interval.open(0, sp.oo)
    if symbol.is_negative:
        return sp.Interval.open(-sp.oo, 0)
    return sp.Interval(0 if symbol.is_nonnegative else -sp.oo, 0 if symbol.is_nonpositive else sp.oo)
