"""Find claims: those of the papers, those in a user's file, and those that ids or patterns select."""

import fnmatch
import importlib
import importlib.util
import pkgutil
import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

import bigtheta.checks
from bigtheta.checks.claim import Claim
from bigtheta.checks.verification import SUFFIXES, Line, lines
from bigtheta.numeric.suggestions import suggestion

_MACHINERY = {"evaluation", "judges"}
"""Every other folder under `checks` is a paper."""


@dataclass(frozen=True)
class Entry:
    """A claim, and the module, Python file or line of text from which another process can load it."""

    claim: Claim
    source: str | Path | Line


def select(patterns: Sequence[str]) -> list[Entry]:
    """The claims that ids, globs, papers' names or users' files name; all of the papers' if there are none."""
    if not patterns:
        return list(builtin().values())
    chosen: dict[str, Entry] = {}
    for pattern in patterns:
        if pattern.endswith(".py"):
            path = Path(pattern).resolve()
            found = [Entry(claim, path) for claim in load(path).values()]
            if not found:
                raise ValueError(f"{pattern} defines no claim: assign a Claim, or a list of them, to a name")
        elif pattern.lower().endswith(SUFFIXES):
            found = from_text(Path(pattern))
        else:
            found = _matching(pattern)
        for entry in found:
            _add(chosen, entry)
    return list(chosen.values())


def matches(name: str, pattern: str) -> bool:
    """Whether an id is the one named, fits a glob, or belongs to the paper named."""
    wanted = pattern.lower().rstrip("/")
    return any(fnmatch.fnmatchcase(name.lower(), glob) for glob in (wanted, f"{wanted}/*"))


def from_text(path: Path, assume: Sequence[str] = ()) -> list[Entry]:
    """The claims of a text file, one a line."""
    entries = []
    for line in lines(path.resolve(), assume):
        try:
            entries.append(Entry(load(line)[line.id], line))
        except ValueError as error:
            raise ValueError(f"{path.name}, line {line.id.rpartition(':')[2]}: {error}") from error
    return entries


def by_default(entries: Sequence[Entry], patterns: Sequence[str]) -> list[Entry]:
    """Those that a run judges unless it is thorough: the quick ones, and those that a pattern names exactly."""
    named = {pattern.lower() for pattern in patterns}
    return [entry for entry in entries if not entry.claim.on_request or entry.claim.id.lower() in named]


@cache
def builtin() -> Mapping[str, Entry]:
    """The papers' claims by id, in reading order."""
    entries: dict[str, Entry] = {}
    for paper in pkgutil.iter_modules(bigtheta.checks.__path__):
        if paper.ispkg and paper.name not in _MACHINERY:
            package = importlib.import_module(f"bigtheta.checks.{paper.name}")
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                for claim in load(module.name).values():
                    _add(entries, Entry(claim, module.name))
    return dict(sorted(entries.items(), key=lambda item: _reading_order(item[0])))


@cache
def load(source: str | Path | Line) -> Mapping[str, Claim]:
    """The claims of a module, of a line of text, or of a Python file, which is run as `pytest` would run it."""
    if isinstance(source, Line):
        return {source.id: source.claim()}
    module = importlib.import_module(source) if isinstance(source, str) else _run(source)
    entries: dict[str, Entry] = {}
    for value in vars(module).values():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, Claim):
                _add(entries, Entry(item, source))
    return {name: entry.claim for name, entry in entries.items()}


def foundations(entries: Sequence[Entry]) -> dict[str, Claim]:
    """These claims by id, with the papers' if they rest on any, after making sure that all they rest on exists."""
    papers = builtin().values() if any(entry.claim.rests_on for entry in entries) else ()
    known = {entry.claim.id: entry.claim for entry in (*papers, *entries)}
    for entry in entries:
        beneath(entry.claim, known)
    return known


def beneath(claim: Claim, known: Mapping[str, Claim]) -> list[str]:
    """Everything that a claim rests on, directly or not."""
    found = list(claim.rests_on)
    for name in found:
        if name not in known:
            raise ValueError(f"{claim.id} rests on {name!r}, which is no claim{suggestion(name, known)}")
        found += [below for below in known[name].rests_on if below not in found]
    return found


def _run(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"bigtheta_claims_{path.stem}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise ValueError(f"{path}: no such file")
    sys.path.append(str(path.parent))  # so that it can import the user's functions beside it
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        with redirect_stdout(sys.stderr):  # a user's print must not break the JSON
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        rows = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f"{path.name}, line {rows[-1]}" if rows else path.name
        raise ValueError(f"{place}: {type(error).__name__}: {error}") from error
    return module


def _matching(pattern: str) -> list[Entry]:
    found = [entry for name, entry in builtin().items() if matches(name, pattern)]
    if not found:
        raise ValueError(f"no claim matches {pattern!r}{suggestion(pattern, builtin())}")
    return found


def _add(entries: dict[str, Entry], entry: Entry) -> None:
    if entries.setdefault(entry.claim.id, entry).claim is not entry.claim:
        raise ValueError(f"two different claims have the id {entry.claim.id!r}")


def _reading_order(name: str) -> tuple[object, ...]:
    """By paper; then numbered statements, the appendices' statements, equations, and the rest."""
    paper, _, rest = name.partition("/")
    if match := re.fullmatch(r"(thm|lem|cor|prop|rem|eq|footnote)(?:([A-Z])\.)?(\d+)(.*)", rest):
        kind, appendix, number, tail = match.groups("")
        return paper, {"eq": 1, "footnote": 2}.get(kind, 0), appendix, int(number), tail
    return paper, 3, rest
