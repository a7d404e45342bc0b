"""How often the 95% intervals of `fit_rate` hold the truth: `python tests/benchmarks/fit_coverage.py [TRIALS]`."""

import sys

import numpy as np
from scipy.signal import lfilter

from bigtheta import fit_rate

DESIGNS = {
    "6 points": np.geomspace(10, 1e5, 6),
    "20 points": np.geomspace(10, 1e5, 20),
    "8 × 5 replicates": np.repeat(np.geomspace(10, 1e5, 8), 5),
    "steps 10 to 1,000": np.arange(10.0, 1001),
}


def noise(kind, x, y, rng):
    """Of log y, about 2%."""
    z = 0.02 * rng.standard_normal(len(x))
    if kind == "additive":
        return np.log1p(2 * z * y.min() / y)
    if kind == "heavy tails":
        return 0.015 * rng.standard_t(3, len(x))
    if kind == "shared":  # by replicates, or else by neighbours
        distinct, index = np.unique(x, return_inverse=True)
        return z + z[: len(distinct)][::-1][index] if len(distinct) < len(x) else lfilter([0.44], [1, -0.9], z)
    return z


def coverage(x, kind, log, floor, trials, seed=0):
    """The share of intervals that hold the truth, for each parameter."""
    rng = np.random.default_rng(seed)
    truth = {"power": -0.5, "constant": 3} | ({"log_power": 1} if log else {}) | ({"floor": 0.1} if floor else {})
    y = 0.1 * floor + 3 * x**-0.5 * np.log(x) ** log
    fits = [fit_rate(x, y * np.exp(noise(kind, x, y, rng)), log=log, floor=floor) for _ in range(trials)]
    ends = {name: np.array([getattr(fit, f"{name}_interval") for fit in fits]) for name in truth}
    return {name: np.mean((ends[name][:, 0] <= value) & (value <= ends[name][:, 1])) for name, value in truth.items()}


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("| design | noise | power | log | floor | floor and log |\n|---|---|---|---|---|---|")
    for name, x in DESIGNS.items():
        for kind in ("relative", "additive", "heavy tails", "shared")[: 3 + (len(x) > 20)]:
            cells = [
                coverage(x, kind, log, floor, trials // (1 + 4 * floor)).values()
                for floor in (False, True)
                for log in (False, True)
            ]
            print(
                f"| {name} | {kind} |",
                " | ".join(f"{100 * min(c):.0f}–{100 * max(c):.0f}" for c in cells),
                "|",
                flush=True,
            )
