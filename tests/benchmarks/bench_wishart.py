"""The lazy Wishart sampler against dense draws: d = 1000, T = 10, α = 2, β = 1.25, in seconds for each draw."""

import subprocess
import sys

import numpy as np
from scipy.linalg import eigh_tridiagonal
from timing import best

from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.witnesses import bartlett_draws, bartlett_factor
from bigtheta.numeric.wishart.batches import batches, stream

D, T, N, DRAWS = 1000, 10, 10**5, 2000
EIGENVALUES, WEIGHTS = np.arange(1.0, D + 1) ** -2, np.arange(1.0, D + 1) ** -1.25


def lazy(n, draws=DRAWS, d=D):
    """A new model every time, so that its own optimum is paid for too."""
    return PowerLaw(alpha=2, beta="1.25").truncate(d).simulate(n=n, T=T, draws=draws, seed=0)


def untruncated(alpha):
    return PowerLaw(alpha=alpha, beta="1.25").simulate(n=N, T=T, draws=DRAWS, seed=0)


def bartlett_and_lanczos():
    """One dense factor and its Gauss rule. This peer is spared the tuning of η."""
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
    rng = stream(0)
    for batch in batches(DRAWS * T, 8 * D):
        rng.standard_normal((len(batch), D))


def peak_megabytes():
    """The peak resident memory of a new process that makes 10,000 draws, imports included."""
    report = subprocess.run([sys.executable, __file__], capture_output=True, check=True, text=True)
    return float(report.stdout)


def own_peak_megabytes():
    """On Linux, ru_maxrss starts from the parent's peak, and VmHWM does not."""
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def rows():
    ours, narrow, wide = (best(lambda n=n: lazy(n)) / DRAWS for n in (N, 10**3, 10**12))
    what = f"Wishart draw, d = {D}, T = {T}"
    dense = best(lambda: bartlett_draws(EIGENVALUES, WEIGHTS, n=N, T=T, draws=1, seed=0))
    yield what, ours, "Bartlett + eigh", dense, 300, f"10,000 draws peak at {peak_megabytes():.0f} MB (goal 500)"
    yield what, ours, "Bartlett + Lanczos", best(bartlett_and_lanczos), None, "the peer does not tune η"
    yield what, ours, "its normals alone", best(normals_alone) / DRAWS, None, "the floor: T · d variates from SFC64"
    yield "Wishart draw, n = 1e12", wide, "the same at n = 1e3", narrow, None, "the cost does not grow with n"
    truncated = best(lambda: lazy(N, d=2000), repeats=3) / DRAWS
    for alpha in ("2", "1.1"):
        ours = best(lambda alpha=alpha: untruncated(alpha)) / DRAWS
        yield f"Untruncated draw, α = {alpha}, T = {T}", ours, "ours at d = 2000", truncated, 1, "set-up included"


if __name__ == "__main__":
    lazy(N, draws=10_000)
    print(own_peak_megabytes())
