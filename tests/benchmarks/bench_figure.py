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


def rows():
    for full in (False, True):
        values = Sweep.of(fig1a, {"d": D}, full=full).values
        model, cells = settings.model(values), fig1a.cells(values)

        def dense(model=model, cell=cells[len(cells) // 2]):
            bartlett_draws(model.eigenvalues, model.weights, **cell, draws=SAMPLE, seed=0)

        draws = len(cells) * values["draws"]
        ours, theirs = best(lambda full=full: command(*["--full"] * full), 3), best(dense, 3) * draws / SAMPLE
        remark = f"ours includes start-up and the figure; the peer's {draws} draws are scaled from {SAMPLE}"
        yield f"Figure 1a, d = {D}, {len(cells)} widths", ours, "Bartlett + eigh", theirs, 200, remark
