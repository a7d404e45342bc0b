"""The lazy Wishart sampler against dense draws: d = 1000, T = 10, α = 2, β = 1.25, in seconds for each draw.

Like is set beside like. A tuned draw has η_n and its loss; an untuned one is the Gauss rule that gives every loss.
"""

import numpy as np
from scipy.linalg import eigh_tridiagonal
from timing import Row, allocated, best

from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.witnesses import bartlett_draws, bartlett_factor
from bigtheta.numeric.wishart.batches import stream
from bigtheta.numeric.wishart.lanczos import Ensemble

D, T, N, DRAWS = 1000, 10, 10**5, 2000
EIGENVALUES, WEIGHTS = np.arange(1.0, D + 1) ** -2, np.arange(1.0, D + 1) ** -1.25


def tuned(n=N, draws=DRAWS, d=D):
    """A new model every time, so that its own optimum is paid for too."""
    return PowerLaw(alpha=2, beta="1.25").truncate(d).simulate(n=n, T=T, draws=draws, seed=0).loss


def untuned():
    return Ensemble(EIGENVALUES, np.sqrt(WEIGHTS), N, T, DRAWS, 0).rules()


def untruncated(alpha):
    return PowerLaw(alpha=alpha, beta="1.25").simulate(n=N, T=T, draws=DRAWS, seed=0).loss


def bartlett_and_eigh():
    return bartlett_draws(EIGENVALUES, WEIGHTS, n=N, T=T, draws=1, seed=0).loss


def bartlett_and_lanczos():
    """One dense factor and its Gauss rule."""
    factor = bartlett_factor(EIGENVALUES, N, stream(0))
    q, diagonal, beside = np.zeros((T + 2, D)), np.empty(T + 1), np.empty(T + 1)
    q[0] = np.sqrt(WEIGHTS / WEIGHTS.sum())
    for j in range(T + 1):
        x = factor @ (q[j] @ factor)
        diagonal[j] = q[j] @ x
        for _ in range(2):
            x -= (q @ x) @ q
        beside[j] = np.linalg.norm(x)
        q[j + 1] = x / beside[j]
    return eigh_tridiagonal(diagonal, beside[:-1])


def normals_alone():
    rng, normals = stream(0), np.empty((100, D))
    for _ in range(DRAWS * T // len(normals)):
        rng.standard_normal(out=normals)


def rows():
    ours, rule, floor = (best(function, 7) / DRAWS for function in (tuned, untuned, normals_alone))
    what, lanczos, peak = f"Wishart draw, d = {D}, T = {T}", best(bartlett_and_lanczos, 7), allocated(tuned)
    yield Row(f"{what}, tuned", ours, "Bartlett + eigh, tuned", best(bartlett_and_eigh, 7), 1000, peak=peak)
    yield Row(f"{what}, untuned", rule, "Bartlett + Lanczos, untuned", lanczos, 50)
    yield Row(f"{what}, tuned", ours, "Bartlett + Lanczos, untuned", lanczos, remark="only ours tunes η")
    yield Row(f"{what}, untuned", rule, "its normals alone", floor, remark="the floor: T · d variates from SFC64")
    narrow, wide = (best(lambda n=n: tuned(n), 3) / DRAWS for n in (10**3, 10**12))
    yield Row("Wishart draw, n = 1e12", wide, "the same at n = 1e3", narrow, remark="the cost does not grow with n")
    truncated = best(lambda: tuned(d=2000), 3) / DRAWS
    for alpha in ("2", "1.1"):
        ours = best(lambda alpha=alpha: untruncated(alpha)) / DRAWS
        yield Row(f"Untruncated draw, α = {alpha}, T = {T}", ours, "ours at d = 2000", truncated, 1, "set-up included")
