"""Every command as a user runs it, from start to exit. Others time `report`, the lessons and all of `check`."""

import shlex
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import command_row, process

CLAIMS = Path(__file__).parents[1] / "reference" / "own_claims"
COMMANDS = """
list
series a --order 8
series a --order 80
eval eta_opt --alpha 2 --beta 1.25 --T 1e12 --digits 30
eval lambda_opt --alpha 0.37 --T 1e100 --digits 300
check continual/lemD.1
explain continual/cor4
expand 'Sum(k^-beta*exp(-T*k^-alpha), (k, 1, oo)) as T -> oo' --assume 'alpha > 0, beta > 1'
verify 'Sum(1/(1 + lam*k^2), (k, 1, oo)) ~ pi/(2*sqrt(lam)) as lam -> 0'
"""


def measurements(path, count):
    x = np.geomspace(10, 1e7, count)
    y = 3 * x**-0.5 * np.log(x) * np.random.default_rng(0).lognormal(0, 0.02, count)
    np.savetxt(path, np.column_stack([x, y]), "%.10g", ",", header="step,loss", comments="")
    return path


def claims(path, count):
    """Evenly spaced through the corpus, so that every topic is among them."""
    files = sorted(set(CLAIMS.glob("*.txt")) - {CLAIMS / "hard.txt"})
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    path.write_text("\n".join(lines[k * len(lines) // count] for k in range(count)), "utf-8")
    return path


def rows():
    numpy, _ = min(process(sys.executable, "-c", "import numpy") for _ in range(5))
    yield command_row("`bigtheta --help`", "--help", repeats=5, peer="`import numpy`", theirs=numpy, goal=0.5)
    for line in COMMANDS.strip().splitlines():
        yield command_row(f"`bigtheta {line}`", *shlex.split(line))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for figure in ("continual/fig1", "continual/fig2"):
            yield command_row(f"`bigtheta experiment {figure}`", "experiment", figure, "--out", folder)
        for count in (100, 10**6):
            yield command_row(f"`bigtheta fit`, {count:,} rows", "fit", measurements(folder / "losses.csv", count))
        for count in (30, 300):
            file = claims(folder / "claims.txt", count)
            yield command_row(f"`bigtheta verify`, {count} claims", "verify", file, codes=(0, 1, 3))
