"""The row of the table, and the measures of time and memory that every benchmark shares."""

import subprocess
import sys
import timeit
import tracemalloc
from typing import NamedTuple

BIGTHETA = (sys.executable, "-m", "bigtheta")

# A child's ru_maxrss starts from its parent's, so a command is started by this small process.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(code, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    """Times are in seconds and the peak in bytes. The goal is the least `theirs / ours`."""

    what: str
    ours: float
    peer: str | None = None
    theirs: float | None = None
    goal: float | None = None
    remark: str = ""
    peak: float | None = None


def best(function, repeats=5):
    """The least wall time of one call, in seconds."""
    return min(timeit.repeat(function, number=1, repeat=repeats))


def allocated(function):
    """The most bytes that one call holds at a time, in Python objects and numpy arrays."""
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def call_row(what, function, repeats=3, **fields):
    """The time of a call, and the memory of one more."""
    return Row(what, best(function, repeats), peak=allocated(function), **fields)


def process(*arguments, codes=(0,)):
    """The wall time of a command, and the peak resident bytes of the largest process that it waits for."""
    done = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, *map(str, arguments)], capture_output=True, text=True)
    code, seconds, resident = done.stdout.split()
    if int(code) not in codes:
        raise RuntimeError(f"{arguments} exited with {code}: {done.stderr}")
    return float(seconds), int(resident) * (1 if sys.platform == "darwin" else 1024)


def command_row(what, *arguments, repeats=1, codes=(0,), **fields):
    """The quickest run of `bigtheta ARGUMENTS`."""
    seconds, peak = min(process(*BIGTHETA, *arguments, codes=codes) for _ in range(repeats))
    return Row(what, seconds, peak=peak, **fields)
