"""Figure 1a at d = 1000, from starting the command to its written files, against the paper's protocol."""

import subprocess
import sys
import tempfile

from timing import best

from bigtheta.experiments.sweep import Sweep
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.fig1a import fig1a
from bigtheta.numeric.transfer.witnesses import bartlett_draws

D, SAMPLE = "1000", 3


def command(*options):
    """A new process and an empty folder, so that nothing is kept from before."""
    with tempfile.TemporaryDirectory() as out:
        arguments = ["experiment", fig1a.name, "--d", D, "--jobs", "1", "--out", out, *options]
        subprocess.run([sys.executable, "-m", "bigtheta", *arguments], capture_output=True, check=True)


def row(full):
    values = Sweep.of(fig1a, {"d": D}, full=full).values
    model, cells = settings.model(values), fig1a.cells(values)
    draws, middle = len(cells) * values["draws"], cells[len(cells) // 2]
    ours = best(lambda: command(*["--full"] * full), 3)
    sample = best(lambda: bartlett_draws(model.eigenvalues, model.weights, **middle, draws=SAMPLE, seed=0), 3)
    remark = f"ours includes start-up and the figure; the peer's {draws} draws are scaled from {SAMPLE}"
    return f"Figure 1a, d = {D}, {len(cells)} widths", ours, "Bartlett + eigh", sample * draws / SAMPLE, 200, remark


def rows():
    yield row(full=False)
    yield row(full=True)
