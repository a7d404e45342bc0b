"""Read what `bigtheta check --json` saved. It is a user's input, so each field is held to its type."""

import dataclasses
import json
from collections.abc import Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from bigtheta.checks.ledger import matches
from bigtheta.checks.results import Curve, Run
from bigtheta.cli.output import FORMAT
from bigtheta.numeric.suggestions import suggestion

_MOST_BYTES, _MOST_POINTS = 50_000_000, 1000
_hints = cache(get_type_hints)


def read_run(path: Path) -> Run:
    """Fields that the file lacks take their defaults, and those that we do not know are ignored."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError(f"it is larger than {_MOST_BYTES // 10**6} MB")
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict) or "results" not in data:
            raise ValueError("it has no results")
        if data.get("format") != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        run: Run = _decoded(Run, data, "")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not the output of `bigtheta check --json`: {error}") from error
    return run


def _decoded(kind: Any, value: Any, place: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _decoded(arguments[0], value, place)
    if origin is tuple and isinstance(value, list):
        return tuple(_decoded(arguments[0], item, f"{place}[{k}]") for k, item in enumerate(value))
    if origin is dict and isinstance(value, dict):
        return {_decoded(str, key, place): _decoded(arguments[1], item, place) for key, item in value.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return _record(kind, value, place)
    if isinstance(kind, type) and issubclass(kind, Enum) and value in list(kind):
        return kind(value)
    if kind is str and isinstance(value, str):
        return "".join(c if c.isprintable() else " " if c.isspace() else "\N{REPLACEMENT CHARACTER}" for c in value)
    if kind is float and type(value) in (int, float) and abs(value) < 1e307:
        return float(value)
    if kind in (int, bool) and type(value) is kind:
        return value
    raise ValueError(f"{place.lstrip('.')} cannot be {ascii(value)[:40]}")


def _record(kind: type, value: dict[str, Any], place: str) -> Any:
    fields = {}
    for field in dataclasses.fields(kind):
        if field.name in value:
            fields[field.name] = _decoded(_hints(kind)[field.name], value[field.name], f"{place}.{field.name}")
        elif field.default is field.default_factory:  # both are missing
            raise ValueError(f"{f'{place}.{field.name}'.lstrip('.')} is missing")
    record = kind(**fields)
    if isinstance(record, Curve) and not 0 < len(record.x) == len(record.y) <= _MOST_POINTS:
        raise ValueError(f"{place.lstrip('.')} must have as many x as y, from 1 to {_MOST_POINTS}")
    return record


def chosen(runs: Sequence[Run], patterns: Sequence[str]) -> list[Run]:
    """The runs with only the results that ids, globs or papers' names select; with all, if there are none."""
    names = [result.id for run in runs for result in run.results]
    for pattern in patterns:
        if not any(matches(name, pattern) for name in names):
            raise ValueError(f"no saved result matches {pattern!r}{suggestion(pattern, names)}")

    def wanted(name: str) -> bool:
        return not patterns or any(matches(name, pattern) for pattern in patterns)

    return [
        dataclasses.replace(
            run, results=tuple(r for r in run.results if wanted(r.id)), left_out=tuple(filter(wanted, run.left_out))
        )
        for run in runs
    ]
