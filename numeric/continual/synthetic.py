"""Section 4 of the continual paper: Gaussian features, and teachers w_t* ~ N(w*, (tr Σ/d) I)."""

import math

import numpy as np

from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.scheme import MAX_ENTRIES, Grid, simulate_scheme
from bigtheta.numeric.inputs import whole


def synthetic_losses(tasks: Continual, lams: Grid, *, d: int, T: int, seed: int, run: int) -> Floats:
    """G_t of one run at [λ, t − 1], with n = αd samples a task.

    The law is invariant under rotations, so only the length of w* matters.
    """
    n = whole("alpha × d", tasks.alpha * d, at_least=1, at_most=MAX_ENTRIES)
    whole("T × d", T * d, at_least=1, at_most=MAX_ENTRIES)
    rng = np.random.default_rng([seed, run])
    teachers = rng.normal(math.sqrt(tasks.signal / d), math.sqrt(tasks.teacher_var / d), (T, d))
    runs = simulate_scheme(teachers, lams, n=n, vx=tasks.vx, vz=tasks.vz, runs=1, seed=int(rng.integers(2**63)))
    losses: Floats = runs.losses[0]
    return losses
