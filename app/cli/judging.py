"""The options and the run that `check`, `report`, `explain` and `verify` share."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from bigtheta.checks.claim import Claim
    from bigtheta.checks.ledger import Entry
    from bigtheta.checks.results import Run, Settings

HOW = "add --thorough, or give the exact id"
_PACKAGES = ("bigtheta", "sympy", "mpmath", "numpy", "scipy", "python-flint", "gmpy2")
_Command = TypeVar("_Command", bound=Callable[..., object])
_OPTIONS = (
    click.option("--mutants", is_flag=True, help="Also judge false neighbours of each part that holds."),
    click.option("--thorough", is_flag=True, help="Slow claims too, more parameters, and stricter simulations."),
    click.option(
        "--seed", type=click.IntRange(0, 2**63 - 1), default=0, show_default=True, help="For the simulations."
    ),
    click.option("--jobs", "-j", type=click.IntRange(1, 1024), help="Worker processes.  [default: one a core]"),
    click.option("--timeout", type=click.IntRange(1, 10**6), help="Seconds a claim.  [default: 120; 1200 if thorough]"),
)


def run_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def judge(
    claims: Sequence[str],
    *,
    for_report: bool,
    mutants: bool,
    thorough: bool,
    seed: int,
    jobs: int | None,
    timeout: int | None,
) -> tuple["Run", int]:
    """The run, and the number of claims that it set out to judge. Ctrl-C leaves the results so far."""
    from bigtheta.checks import ledger
    from bigtheta.checks.results import Settings

    selected = ledger.select(claims)
    entries = selected if thorough else ledger.by_default(selected, claims)
    running = {entry.claim.id for entry in entries}
    left_out = tuple(entry.claim.id for entry in selected if entry.claim.id not in running)
    if not entries:
        raise ValueError(f"each of {', '.join(left_out)} is slow or needs an extra: {HOW}")
    settings, seconds = Settings(seed, thorough, for_report), timeout or (1200 if thorough else 120)
    run = run_of(entries, ledger.foundations(selected), settings, mutants=mutants, jobs=jobs, seconds=seconds)
    return replace(run, left_out=left_out), len(entries)


def run_of(
    entries: Sequence["Entry"],
    known: Mapping[str, "Claim"],
    settings: "Settings",
    *,
    mutants: bool = False,
    jobs: int | None,
    seconds: float,
) -> "Run":
    """Judge these claims behind a progress bar."""
    import platform
    from importlib.metadata import version

    from bigtheta.checks import runner
    from bigtheta.checks.results import Run
    from bigtheta.cli import tables

    results, interrupted = [], False
    try:
        with closing(runner.run(entries, settings, mutate=mutants, jobs=jobs, timeout=seconds)) as run:
            for result in tables.with_progress(run, len(entries)):
                results.append(result)
    except KeyboardInterrupt:
        interrupted = True
    versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    ordered = tuple(runner.with_foundations(results, entries, known))
    return Run(settings.seed, settings.thorough, interrupted, (), versions, ordered)
