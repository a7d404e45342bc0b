"""One run of an experiment: its settings, and the identity under which its cells are kept."""

import hashlib
import json
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import metadata
from pathlib import Path

import joblib

from bigtheta.experiments.record import Experiment, Values
from bigtheta.numeric import extras

_PACKAGES = ("bigtheta", "numpy", "scipy", "mpmath", "gmpy2", "python-flint")
version = cache(metadata.version)
"""Every cell asks, and a process keeps the packages that it has loaded."""


@dataclass(frozen=True)
class Sweep:
    experiment: Experiment
    texts: Mapping[str, str]
    """Every parameter, as it was typed or as its default is written."""
    values: Values
    given: frozenset[str]
    """The parameters that the user set."""
    full: bool
    seed: int

    @classmethod
    def of(cls, experiment: Experiment, given: Mapping[str, str], *, full: bool = False, seed: int = 0) -> "Sweep":
        texts = {
            p.name: given.get(p.name, p.full if full and p.full is not None else p.quick) for p in experiment.parameters
        }
        values = {p.name: p.read(p.name, texts[p.name]) for p in experiment.parameters}
        sweep = cls(experiment, texts, values, frozenset(given), full, seed)
        if problem := extras.missing(sweep.needs):
            raise ValueError(f"{experiment.name} {problem}")
        return sweep

    @property
    def needs(self) -> list[str]:
        """The extras. "mnist" only brings images, so a user's own `data` takes its place."""
        return [extra for extra in self.experiment.extras if not (extra == "mnist" and self.values.get("data"))]

    @cached_property
    def identity(self) -> str:
        """The fingerprint where and when the sweep began."""
        return self.fingerprint()

    def fingerprint(self) -> str:
        """A digest of all that a cell depends on: parameters, seed, input files, versions and source."""
        return digest([self.experiment.name, dict(self.values), self.seed, self.versions(), source()])

    def versions(self) -> dict[str, str]:
        optional = [package for extra in self.needs for package in extras.PACKAGES[extra]]
        return {"python": platform.python_version()} | {name: version(name) for name in (*_PACKAGES, *optional)}


@cache
def source() -> str:
    """A digest of the code that computes cells, which in a clone changes while the version stays."""
    folders = (Path(module).parent for module in (__file__, extras.__file__))
    return digest(sorted(contents(path) for folder in folders for path in folder.rglob("*.py")))


def digest(value: object) -> str:
    """Equal for equal values, in any process. A path stands for its contents."""
    text = json.dumps(value, sort_keys=True, default=lambda v: contents(v) if isinstance(v, Path) else joblib.hash(v))
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def contents(path: Path) -> str:
    """The SHA-256 of a file, or a digest of the files that lie directly in a folder."""
    if path.is_dir():
        return digest({file.name: file for file in path.iterdir() if file.is_file() and file.name[0] != "."})
    status = path.stat()
    return _sha256(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=64)
def _sha256(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
