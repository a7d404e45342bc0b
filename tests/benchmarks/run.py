"""Time each feature beside its peer, in one run and on one thread: `make bench`, or `make bench ARGS=series`."""

import importlib
import os
import sys
from pathlib import Path

from timing import Row


def seconds(value):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if value >= size:
            return f"{value / size:.3g} {unit}"
    return f"{value * 1e6:.3g} µs"


def missed(row):
    return bool(row.goal and row.theirs / row.ours < row.goal)


def line(row):
    peak = "" if row.peak is None else f"{row.peak / 1e6:,.{2 * (row.peak < 1e7)}f} MB"
    peer = [row.peer, seconds(row.theirs), f"{row.theirs / row.ours:.4g}"] if row.peer else ["", "", ""]
    goal = f"{row.goal:g}{' MISSED' * missed(row)}" if row.goal else ""
    return "| " + " | ".join([row.what, seconds(row.ours), peak, *peer, goal, row.remark]) + " |"


def main(names):
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    print("| what | ours | peak | peer | peer's time | ratio | goal | remark |\n" + "|---" * 8 + "|")
    misses = 0
    for name in names or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")):
        for fields in importlib.import_module(f"bench_{name}").rows():
            row = Row(*fields)
            misses += missed(row)
            print(line(row), flush=True)
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
