"""Run a sweep from start to end, and tell the user how it goes."""

import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bigtheta.cli import INTERRUPTED
from bigtheta.cli.output import document
from bigtheta.experiments import files, workers
from bigtheta.experiments.folder import Folder
from bigtheta.experiments.sweep import Sweep, contents

_T = TypeVar("_T")
_QUIET = 10
"""The fewest seconds between two lines of progress in a log."""


def run(sweep: Sweep, out: Path, *, jobs: int | None, scheduler: str | None, force: bool) -> int:
    experiment = sweep.experiment
    cells = workers.plain(experiment.cells(sweep.values))
    folder = Folder(out, sweep, force=force)
    left = [cell for cell in cells if folder.recall(cell) is None]
    done = len(cells) - len(left)
    click.echo(f"{experiment.name}: {done} of {len(cells)} cells kept from before, {len(left)} to compute", err=True)
    try:
        with closing(workers.compute(sweep, left, jobs=jobs, scheduler=scheduler)) as results:
            for cell, rows in _with_progress(results, done, len(cells)):
                folder.keep(cell, rows)
                done += 1
                import_module("matplotlib.backends.backend_pdf")  # while the workers are busy, not before or after
    except KeyboardInterrupt:
        click.echo(f"Interrupted with {done} of {len(cells)} cells kept. The same command resumes.", err=True)
        return INTERRUPTED
    except BrokenExecutor:
        click.echo(f"A worker died with {done} cells kept. If memory ran out, resume with fewer --jobs.", err=True)
        return 1
    rows = [row for cell in cells for row in folder.recall(cell) or ()]
    summary = workers.plain(experiment.summarise(sweep.values, rows))
    observations = list(experiment.observe(sweep.values, summary))
    folder.publish(files.pictures(sweep, summary) | {"csv": files.table(summary), "json": _record(sweep, observations)})
    click.echo("\n".join(observations))
    click.echo(f"Wrote {folder.paths['png']}, and .pdf, .csv and .json beside it.", err=True)
    return 0


def _record(sweep: Sweep, observations: Sequence[str]) -> bytes:
    text = document(
        experiment=sweep.experiment.name,
        title=sweep.experiment.title,
        full=sweep.full,
        parameters=sweep.texts,
        given=sorted(sweep.given),
        chosen=[p.name for p in sweep.experiment.parameters if p.chosen and p.name not in sweep.given],
        inputs={name: contents(value) for name, value in sweep.values.items() if isinstance(value, Path)},
        seed=sweep.seed,
        versions=sweep.versions(),
        observations=observations,
    )
    return f"{text}\n".encode()


def _with_progress(results: Iterable[_T], done: int, total: int) -> Iterator[_T]:
    """A bar in a terminal, and a line now and then in a log."""
    console, last = Console(stderr=True), time.monotonic()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Cells", completed=done, total=total)
        for count, result in enumerate(results, done + 1):
            yield result
            bar.advance(task)
            if not console.is_terminal and time.monotonic() - last > _QUIET:
                click.echo(f"{count} of {total} cells", err=True)
                last = time.monotonic()
