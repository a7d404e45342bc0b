"""Find the experiments: every `Experiment` that a module in a paper's folder assigns to a name."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache

import bigtheta.experiments
from bigtheta.experiments.record import Experiment
from bigtheta.numeric.suggestions import suggestion


@cache
def builtin() -> Mapping[str, Experiment]:
    found: dict[str, Experiment] = {}
    for module in _modules():
        for experiment in _defined_in(module):
            if found.setdefault(experiment.name, experiment) is not experiment:
                raise ValueError(f"two different experiments have the name {experiment.name!r}")
    return dict(sorted(found.items()))


def find(name: str) -> Experiment:
    """One whose module has its name is found without loading the others."""
    wanted = name.lower()
    if (module := f"bigtheta.experiments.{wanted.replace('/', '.')}") in _modules():
        for experiment in _defined_in(module):
            if experiment.name == wanted:
                return experiment
    if wanted not in builtin():
        raise ValueError(f"no experiment is called {name!r}{suggestion(name, builtin(), 'experiment')}")
    return builtin()[wanted]


def _modules() -> Iterator[str]:
    for paper in pkgutil.iter_modules(bigtheta.experiments.__path__, "bigtheta.experiments."):
        if paper.ispkg:
            for module in pkgutil.iter_modules(importlib.import_module(paper.name).__path__, f"{paper.name}."):
                yield module.name


def _defined_in(module: str) -> Iterator[Experiment]:
    for value in vars(importlib.import_module(module)).values():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, Experiment):
                yield item
