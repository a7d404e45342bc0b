"""Where a statement is claimed, and where it is tested."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import sympy as sp

from bigtheta.checks.quantities import exact_number
from bigtheta.symbolic.algebra.ranges import Ranges, completed
from bigtheta.symbolic.algebra.ratio import Expr

Where: TypeAlias = Mapping[Any, Any]
"""For each symbol, one of
- a `sympy.Interval`: the statement is claimed over all of it. Without an entry, its assumptions give the range;
- one value or expression: a hypothesis, such as α = 1;
- a list, or a `Widening`: the values at which it is tested. A tuple of symbols takes a list of tuples.
"""
Point: TypeAlias = dict[Expr, Expr]


@dataclass(frozen=True)
class Widening:
    """Values to test, and more of them for a thorough run."""

    default: Sequence[Any]
    thorough: Sequence[Any]


@dataclass(frozen=True)
class Domain:
    """A `Where`, sorted into its three kinds."""

    ranges: Ranges
    hypotheses: Point
    axes: Sequence[Sequence[Point]]
    """Each list of values."""

    @classmethod
    def of(cls, where: Where, *, thorough: bool) -> "Domain":
        ranges, hypotheses, axes = {}, {}, []
        for key, entry in where.items():
            if isinstance(entry, Widening):
                entry = [*entry.default, *(entry.thorough if thorough else ())]
            if isinstance(entry, sp.Interval):
                ranges[key] = entry
            elif isinstance(entry, list | tuple | range):
                if not entry:
                    raise ValueError(f"where: the list of values for {key} is empty")
                keys = key if isinstance(key, tuple) else (key,)
                rows: Sequence[Any] = entry if isinstance(key, tuple) else [(value,) for value in entry]
                axes.append([dict(zip(keys, map(exact_number, row), strict=True)) for row in rows])
            else:
                hypotheses[key] = exact_number(entry)
        return cls(ranges, hypotheses, axes)

    @property
    def cases(self) -> list[Point]:
        """Every combination of the listed values; one empty case if nothing is listed."""
        return [{k: v for piece in pieces for k, v in piece.items()} for pieces in product(*self.axes)]

    @property
    def is_whole(self) -> bool:
        """Whether no values are listed, so that a proof covers all that is claimed."""
        return not self.axes

    def point(self, case: Point) -> Point:
        """The case together with the hypotheses, each value written in the symbols that stay free."""
        point = self.hypotheses | case
        for _ in point:
            point = {symbol: value.xreplace(point) for symbol, value in point.items()}
        return point

    def ranges_at(self, point: Point) -> Ranges:
        return {symbol: span.xreplace(point) for symbol, span in self.ranges.items() if symbol not in point}

    def describe(self) -> str:
        pieces = [f"{symbol} in {_interval(span)}" for symbol, span in self.ranges.items()]
        if self.hypotheses:
            pieces.append(describe(self.hypotheses))
        for axis in self.axes:
            names, *rows = (", ".join(row) for row in (map(str, axis[0]), *(map(shown, p.values()) for p in axis)))
            pieces.append(f"({names}) = ({'), ('.join(rows)})" if len(axis[0]) > 1 else f"{names} = {', '.join(rows)}")
        return "; ".join(pieces) or "all values of its symbols"


def samples(symbols: set[Expr], ranges: Ranges, count: int) -> Iterator[Point]:
    """Up to `count` points of the ranges: the simplest first, so that a counterexample can be redone by hand."""
    spans = completed(symbols, ranges)
    choices = [dict.fromkeys(spans, 0)]
    choices += [choices[0] | {symbol: k} for k in range(1, 5) for symbol in spans]
    rng, seen = random.Random(0), []
    for choice in choices[:count] + [{s: rng.randrange(720) for s in spans} for _ in range(count - len(choices))]:
        point: Point = {}
        for symbol, span in spans.items():
            values = _values(span.xreplace(point), integer=bool(symbol.is_integer))
            if not values:  # an interval that depends on another symbol can be empty
                break
            point[symbol] = values[choice[symbol] % len(values)]
        if len(point) == len(spans) and point not in seen:
            seen.append(point)
            yield point


def describe(point: Point) -> str:
    return ", ".join(f"{symbol} = {shown(value)}" for symbol, value in point.items())


def shown(value: Expr) -> str:
    """A value for a reader: 1e12, not twelve zeros."""
    if value.is_Integer and abs(value) >= 10**5 and len(str(value).rstrip("0")) == 1:
        return f"{str(value)[0]}e{len(str(value)) - 1}"
    return str(value.tolist() if value.is_Matrix else value)


def _values(span: Expr, *, integer: bool) -> list[Expr]:
    if span.is_empty:
        return []
    low, high = span.inf, span.sup
    values = [*map(sp.Rational, ("1", "2", "1/2", "0", "-1", "3", "1/10", "10", "-5/2", "1/1000", "1000"))]
    if (high - low).is_finite:
        values = [low + (high - low) * sp.Rational(share) for share in ("1/2", "1", "0", "1/10", "9/10")] + values
    elif low.is_finite or high.is_finite:
        values += [low + value if low.is_finite else high - value for value in values]
    return [value for value in dict.fromkeys(values) if (value.is_Integer or not integer) and value in span]


def _interval(span: Expr) -> str:
    return f"{'(' if span.left_open else '['}{span.start}, {span.end}{')' if span.right_open else ']'}"
