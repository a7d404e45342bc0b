"""Compute cells through joblib, on this machine's cores or on a Dask cluster."""

import signal
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

import joblib
import numpy as np
from threadpoolctl import threadpool_limits

from bigtheta.experiments.record import Row
from bigtheta.experiments.sweep import Sweep
from bigtheta.numeric import extras

PATIENCE = 10
"""Seconds to wait for a scheduler, and then for its first worker."""


def compute(
    sweep: Sweep, cells: Sequence[Row], *, jobs: int | None, scheduler: str | None
) -> Generator[tuple[Row, list[Row]], None, None]:
    """Each cell with its rows, as soon as it is done. Closing the iterator stops the workers."""
    if not cells:
        return
    with _cluster(scheduler) if scheduler else _cores(min(jobs or joblib.cpu_count(), len(cells))):
        parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        with _deaf_to_ctrl_c():
            results = parallel(joblib.delayed(_work)(sweep, sweep.identity, cell) for cell in cells)
        try:
            for result in results:  # noqa: UP028, as `yield from` would close it before the warning is silenced
                yield result
        finally:
            with warnings.catch_warnings(action="ignore"):  # that tasks were cancelled
                results.close()


def plain(rows: Sequence[Row]) -> list[Row]:
    """With Python's numbers in place of numpy's, as they come back from JSON."""
    return [{key: value.item() if isinstance(value, np.generic) else value for key, value in r.items()} for r in rows]


def _work(sweep: Sweep, identity: str, cell: Row) -> tuple[Row, list[Row]]:
    import_module("scipy.linalg")  # it brings its own BLAS, and only a loaded one can be limited
    with threadpool_limits(1):
        rows = plain(sweep.experiment.compute(sweep.values, cell, sweep.seed))
    if sweep.fingerprint() != identity:
        raise ValueError(
            "a worker has other input files, source or package versions than the sweep began with; "
            f"it has {', '.join(map(' '.join, sweep.versions().items()))}"
        )
    return cell, rows


@contextmanager
def _cores(jobs: int) -> Iterator[None]:
    with joblib.parallel_config("loky", n_jobs=jobs, inner_max_num_threads=1):
        yield


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    if problem := extras.missing(["cluster"]):
        raise ValueError(f"--scheduler {problem}")
    distributed = import_module("distributed")
    try:
        client = distributed.Client(address, timeout=PATIENCE)
    except (OSError, ValueError) as error:
        raise ValueError(f"scheduler = {address}: no Dask scheduler answers there ({error})") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise ValueError(f"scheduler = {address}: it has no workers") from error
        with joblib.parallel_config("dask", n_jobs=-1):
            yield


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile stay deaf, so that only this one answers Ctrl-C, by stopping them."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
