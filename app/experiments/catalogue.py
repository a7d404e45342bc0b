"""Find the experiments: every `Experiment` that a module in a paper's folder assigns to a name."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache

import bigtheta.experiments
from bigtheta.checks.ledger import suggestion
from bigtheta.experiments.record import Experiment


@cache
def builtin() -> Mapping[str, Experiment]:
    found: dict[str, Experiment] = {}
    for paper in pkgutil.iter_modules(bigtheta.experiments.__path__, "bigtheta.experiments."):
        if paper.ispkg:
            for module in pkgutil.walk_packages(importlib.import_module(paper.name).__path__, f"{paper.name}."):
                for value in vars(importlib.import_module(module.name)).values():
                    for item in value if isinstance(value, list | tuple) else [value]:
                        if isinstance(item, Experiment) and found.setdefault(item.name, item) is not item:
                            raise ValueError(f"two different experiments have the name {item.name!r}")
    return dict(sorted(found.items()))


def find(name: str) -> Experiment:
    if name.lower() not in builtin():
        raise ValueError(f"no experiment is called {name!r}{suggestion(name, builtin(), 'experiment')}")
    return builtin()[name.lower()]
