"""Run a function in another process, which is killed at a time limit and has a cap on its memory.

sympy and FLINT cannot be interrupted from inside. `multiprocessing` is not used because it would run the caller's
script again, and cannot start from a pool's worker; this process imports only what the function needs.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

MEMORY = 2 * 2**30
"""Bytes for a call of `limited`, where the system can enforce it."""
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "PJRT_NPROC"), "1"
)


class Stopped(Exception):
    """The call ran out of time or memory, or its process died."""


class OutOfTime(Stopped):
    """The call was killed at its time limit."""


class Workers:
    """Processes that start on demand and serve one call at a time. Any number of threads may call."""

    def __init__(self, memory: int | None = None) -> None:
        self.memory = memory
        self.idle: list[subprocess.Popen[bytes]] = []
        self.alive: set[subprocess.Popen[bytes]] = set()
        self.lock, self.closed = threading.Lock(), False

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        """The result of a module-level function. A ValueError is raised again here, and any other is `Stopped`."""
        process, late = self._process(), threading.Event()
        assert process.stdin
        assert process.stdout

        def give_up() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(seconds, give_up)
        timer.start()
        try:
            pickle.dump((function, arguments, seconds), process.stdin)
            process.stdin.flush()
            failure, result = pickle.load(process.stdout)
        except BaseException as error:
            self._end(process)
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            if late.is_set():
                raise OutOfTime(f"no answer within {seconds:g} s") from None
            raise Stopped(f"the worker crashed with exit code {process.returncode}") from None
        finally:
            timer.cancel()
            timer.join()
        with self.lock:
            if late.is_set() or self.closed or isinstance(failure, Stopped):
                self._end(process)
            else:
                self.idle.append(process)
        if failure:
            raise failure
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        """Kill every process, also those at work."""
        with self.lock:
            self.closed = True
            for process in list(self.alive):
                process.kill()
            while self.idle:
                self._end(self.idle.pop())

    def _process(self) -> subprocess.Popen[bytes]:
        with self.lock:
            if self.closed:
                raise Stopped("the workers were stopped")
            while self.idle:
                if (process := self.idle.pop()).poll() is None:
                    return process
                self._end(process)
            command = [sys.executable, "-P", "-c", f"import {__name__} as w; w.serve({self.memory})"]
            environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            # In a session of its own it is deaf to Ctrl-C, which the caller answers by killing it.
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
            )
            self.alive.add(process)
            return process

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        with suppress(BrokenPipeError), process:
            process.kill()
        self.alive.discard(process)


_shared: dict[int, Workers] = {}
"""By process id, so that a forked child does not talk to its parent's workers."""


def usable_seconds(timeout: float) -> float:
    """What a user's time limit leaves for the worker, after starting and stopping."""
    if not (isinstance(timeout, int | float) and 0 < timeout <= 10**6):
        raise ValueError(f"timeout = {timeout!r}: must be above 0 and at most 1e6 seconds")
    return 0.95 * timeout


def limited(function: Callable[..., T], *arguments: Any, seconds: float) -> T:
    """`Workers.call` under the memory cap, in a process that is kept for the next call."""
    return _shared.setdefault(os.getpid(), Workers(MEMORY)).call(function, *arguments, seconds=seconds)


@atexit.register
def close() -> None:
    """Stop the processes of `limited`."""
    if workers := _shared.pop(os.getpid(), None):
        workers.close()


def serve(memory: int | None) -> None:
    """The worker's side: answer calls from standard input until it closes."""
    gc.set_threshold(50_000)  # sympy makes many objects, and few cycles
    if memory and sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower cap is in force already
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    with open(os.dup(0), "rb") as calls, open(os.dup(1), "wb") as answers, open(os.devnull, "r+") as nowhere:
        os.dup2(nowhere.fileno(), 0)
        os.dup2(2, 1)  # a user's print must not break the answers
        while calls.peek(1):
            answer: tuple[Exception | None, Any]
            try:
                function, arguments, seconds = pickle.load(calls)
                faulthandler.dump_traceback_later(seconds + 5, exit=True, file=nowhere)  # should the caller be killed
                answer = None, function(*arguments)
            except MemoryError:
                answer = Stopped("the work ran out of memory"), None
            except ValueError as error:
                answer = ValueError(str(error)), None
            except Exception as error:
                answer = Stopped(f"the worker crashed with {type(error).__name__}: {error}"), None
            faulthandler.cancel_dump_traceback_later()
            sys.stdout.flush()
            pickle.dump(answer, answers)
            answers.flush()
