"""Lay out what rests on what: in layers from the foundations on, across the page or down it, with few crossings."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import scipy

HEIGHT = 18
"""Of a box. All lengths are in pixels, for labels of 11 pixels."""
_LETTER, _PADDING, _GAP, _MARGIN, _LANE, _SWEEPS = 6.2, 10, 28, 6, 7, 16
_WIDE = 900
"""A graph that is wider across the page goes down it, if that is narrower."""
Place = tuple[float, float]
_Cell = Hashable
"""A claim's id, or (below, above, column) where an edge passes through a column."""


@dataclass(frozen=True)
class Box:
    id: str
    x: float
    y: float
    """Of its centre."""
    width: float


@dataclass(frozen=True)
class Layout:
    boxes: tuple[Box, ...]
    edges: Mapping[tuple[str, str], tuple[tuple[Place, ...], ...]]
    """From a claim to its use: a Bézier curve of four points for each hop between layers, and straight between."""
    width: float
    height: float


def layout(rests_on: Mapping[str, Sequence[str]], labels: Mapping[str, str]) -> Layout:
    """Claims with no edge are left out, and so are edges that a longer path implies or that would close a cycle."""
    parts = []
    for edges in _components(_reduced(rests_on)):
        across = _part(edges, labels, down=False)
        options = [across, _part(edges, labels, down=True)] if across.width > _WIDE else [across]
        parts.append(min(options, key=lambda part: part.width))
    width = max((part.width for part in parts), default=0)
    boxes, hops, x, y, height = [], {}, 0.0, 0.0, 0.0
    for part in sorted(parts, key=lambda part: -part.height):  # small parts share a row
        if x and x + part.width > width:
            x, y = 0, height + _LANE
        boxes += [Box(box.id, box.x + x, box.y + y, box.width) for box in part.boxes]
        for edge, path in part.edges.items():
            hops[edge] = tuple(tuple((a + x, b + y) for a, b in hop) for hop in path)
        x, height = x + part.width + _GAP, max(height, y + part.height)
    return Layout(tuple(boxes), hops, width, height)


def _reduced(rests_on: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    beneath: dict[str, set[str]] = defaultdict(set)
    edges = []
    for above, belows in rests_on.items():
        for below in dict.fromkeys(belows):
            if below != above and above not in beneath[below]:
                edges.append((below, above))
                for name in [above, *(name for name, found in beneath.items() if above in found)]:
                    beneath[name] |= {below, *beneath[below]}
    direct = {*edges}
    return [(b, a) for b, a in edges if not any(b in beneath[other] for other in rests_on[a] if (other, a) in direct)]


def _components(edges: Sequence[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    groups: list[list[tuple[str, str]]] = []
    for edge in edges:
        touching = [group for group in groups if any({*edge} & {*other} for other in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(other for group in touching for other in group), edge])
    return groups


def _part(edges: Sequence[tuple[str, str]], labels: Mapping[str, str], *, down: bool) -> Layout:
    column = _columns(edges)
    paths: dict[tuple[str, str], list[_Cell]] = {
        (b, a): [b, *((b, a, k) for k in range(column[b] + 1, column[a])), a] for b, a in edges
    }
    columns: list[list[_Cell]] = [[] for _ in range(max(column.values()) + 1)]
    neighbours: dict[_Cell, list[_Cell]] = defaultdict(list)
    for (below, _), path in paths.items():
        for k, cell in enumerate(path, column[below]):
            columns[k] += [] if cell in columns[k] else [cell]
        for left, right in pairwise(path):
            neighbours[left].append(right)
            neighbours[right].append(left)
    widths = {name: _PADDING + _LETTER * len(labels[name]) for name in column}
    rooms: dict[_Cell, float] = {name: _MARGIN + (widths[name] if down else HEIGHT) for name in column}
    depths = [HEIGHT if down else max(widths[c] for c in cells if isinstance(c, str)) for cells in columns]
    x, y = [0.0, *accumulate(depth + _GAP for depth in depths)], _offsets(columns, neighbours, rooms)
    low, high = (end(y[cell] + side * rooms.get(cell, _LANE) / 2 for cell in y) for end, side in ((min, -1), (max, 1)))

    def place(along: float, aside: float) -> Place:
        return (aside - low, along) if down else (along, aside - low)

    def hop(k: int, start: _Cell, end: _Cell) -> tuple[Place, ...]:
        alongs = (x[k + 1] - _GAP * share for share in (1, 0.5, 0.5, 0))
        return tuple(map(place, alongs, (y[start], y[start], y[end], y[end])))

    hops = {e: tuple(hop(k, *ends) for k, ends in enumerate(pairwise(p), column[e[0]])) for e, p in paths.items()}
    boxes = (
        Box(name, *place(x[k] + depths[k] / 2, y[name]), widths[name] if down else depths[k])
        for name, k in column.items()
    )
    return Layout(tuple(boxes), hops, *place(x[-1] - _GAP, high))


def _columns(edges: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Each claim comes after all that it rests on, and then moves up to its uses unless that lengthens more edges."""
    column = {name: 0 for edge in edges for name in edge}
    while late := [(below, above) for below, above in edges if column[above] <= column[below]]:
        column |= {above: column[below] + 1 for below, above in late}
    for name in sorted(column, key=lambda name: -column[name]):
        uses = [column[above] for below, above in edges if below == name]
        if uses and len(uses) >= sum(above == name for _, above in edges):
            column[name] = min(uses) - 1
    used = sorted({*column.values()})
    return {name: used.index(k) for name, k in column.items()}


def _offsets(
    columns: list[list[_Cell]], neighbours: Mapping[_Cell, list[_Cell]], rooms: Mapping[_Cell, float]
) -> dict[_Cell, float]:
    """Sweep to and fro, moving each cell as near to its neighbours' mean as the others leave room for."""
    y = {cell: float(HEIGHT * k) for cells in columns for k, cell in enumerate(cells)}
    for sweep in range(_SWEEPS):
        way = -1 if sweep % 2 else 1
        for k in range(len(columns))[::way]:
            behind = {*columns[k - way]} if 0 <= k - way < len(columns) and sweep < _SWEEPS - 4 else y.keys()
            wanted = {}
            for cell in columns[k]:
                near = [y[other] for other in neighbours[cell] if other in behind] or [y[cell]]
                wanted[cell] = sum(near) / len(near)
            cells = sorted(columns[k], key=wanted.__getitem__)
            sizes = [rooms.get(cell, _LANE) for cell in cells]
            offsets = [end - size / 2 for end, size in zip(accumulate(sizes), sizes, strict=True)]
            shifts = scipy.optimize.isotonic_regression(
                [wanted[cell] - offset for cell, offset in zip(cells, offsets, strict=True)]
            ).x
            y |= {cell: float(shift) + offset for cell, shift, offset in zip(cells, shifts, offsets, strict=True)}
    return y
