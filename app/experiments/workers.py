"""Compute cells on this machine's cores through joblib, or on a Dask cluster."""

import os
import signal
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TypeAlias

import joblib
import numpy as np
from threadpoolctl import threadpool_limits

from bigtheta.experiments.record import Row
from bigtheta.experiments.sweep import Sweep
from bigtheta.numeric import extras

_Done: TypeAlias = tuple[Row, list[Row]]
PATIENCE = 10
"""Seconds to wait for a scheduler, and then for its first worker."""


def compute(
    sweep: Sweep, cells: Sequence[Row], *, jobs: int | None, scheduler: str | None
) -> Generator[_Done, None, None]:
    """Each cell with its rows, as soon as it is done. Closing the iterator stops the workers."""
    if not cells:
        return
    work = partial(_work, sweep, sweep.identity)
    if scheduler:
        yield from _on_cluster(work, cells, scheduler)
    else:
        yield from _on_cores(work, cells, min(jobs or joblib.cpu_count(), len(cells)))


def plain(rows: Sequence[Row]) -> list[Row]:
    """With Python's numbers in place of numpy's, as they come back from JSON."""
    return [{key: value.item() if isinstance(value, np.generic) else value for key, value in r.items()} for r in rows]


def _work(sweep: Sweep, identity: str, cell: Row) -> _Done:
    os.environ.setdefault("PJRT_NPROC", "1")  # the threads of JAX, which reads it when it first computes
    import_module("scipy.linalg")  # it brings its own BLAS, and only a loaded one can be limited
    with threadpool_limits(1):
        rows = plain(sweep.experiment.compute(sweep.values, cell, sweep.seed))
    if sweep.fingerprint() != identity:
        raise ValueError(
            "a worker has other input files, source or package versions than the sweep began with; "
            f"it has {', '.join(map(' '.join, sweep.versions().items()))}"
        )
    return cell, rows


def _on_cores(work: Callable[[Row], _Done], cells: Sequence[Row], jobs: int) -> Iterator[_Done]:
    with joblib.parallel_config("loky", n_jobs=jobs, inner_max_num_threads=1):
        parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        with _deaf_to_ctrl_c():
            results = parallel(map(joblib.delayed(work), cells))
        try:
            for result in results:  # noqa: UP028, as `yield from` would close it before the warning is silenced
                yield result
        finally:
            with warnings.catch_warnings(action="ignore"):  # that tasks were cancelled
                results.close()


def _on_cluster(work: Callable[[Row], _Done], cells: Sequence[Row], address: str) -> Iterator[_Done]:
    """Not through joblib, which counts the workers once, and computes here if it finds only one."""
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
        try:
            for future in distributed.as_completed(client.map(work, cells, pure=False)):
                yield future.result()
        except distributed.KilledWorker as error:
            raise BrokenExecutor from error


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile stay deaf, so that only this one answers Ctrl-C, by stopping them."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
