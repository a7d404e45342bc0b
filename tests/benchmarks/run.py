"""Time each feature beside its peer, in one run and on one thread: `make bench`, or `make bench ARGS=series`."""

import importlib
import os
import sys
from pathlib import Path


def seconds(value):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if value >= size:
            return f"{value / size:.3g} {unit}"
    return f"{value * 1e6:.3g} µs"


def main(names):
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    print("| what | ours | peer | peer's time | ratio | goal | remark |\n|---|---|---|---|---|---|---|")
    missed = 0
    for name in names or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")):
        for what, ours, peer, theirs, goal, remark in importlib.import_module(f"bench_{name}").rows():
            timed = [seconds(theirs), f"{theirs / ours:.3g}"] if theirs else ["", ""]
            short = bool(theirs and goal and theirs / ours < goal)
            missed += short
            aim = f"{goal:g}{' MISSED' * short}" if goal else ""
            print("|", " | ".join([what, seconds(ours), peer or "", *timed, aim, remark or ""]), "|", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
