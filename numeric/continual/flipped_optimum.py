"""From the error curves of several runs to the best strength at each horizon, and to how fast it grows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.search import log_vertex

RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Growth:
    """Standard errors come from resampling whole runs, since a run's horizons share their images and labels."""

    best: Floats
    """λ* of the mean curve, at each horizon."""
    log_error: Floats
    """The standard error of ln λ*."""
    at_edge: list[bool]
    """Whether an end of the grid does as well as any strength, so that λ* is not located."""
    slope: float
    """Of ln λ* against ln T."""
    margin: float
    """Half the width of the slope's 95% interval."""
    theory: float
    """The slope that T/ln T shows on these horizons."""


def growth(errors: Floats, lams: Floats, horizons: Sequence[int]) -> Growth:
    """`errors` is at [run, horizon, λ], with two or more runs and horizons, T ≥ 2, and λ evenly spaced in log λ."""
    runs, log_T, mean = len(errors), np.log(horizons), errors.mean(axis=0)
    counts = np.random.default_rng(0).multinomial(runs, np.full(runs, 1 / runs), RESAMPLES)
    resampled = np.array([_log_best(np.tensordot(count / runs, errors, 1), lams) for count in counts])
    unbiased = np.sqrt(runs / (runs - 1))
    log_best = _log_best(mean, lams)
    return Growth(
        best=np.exp(log_best),
        log_error=unbiased * resampled.std(axis=0),
        at_edge=[bool(lowest[0] or lowest[-1]) for lowest in _lowest(mean)],
        slope=float(np.polyfit(log_T, log_best, 1)[0]),
        margin=float(scipy.special.stdtrit(runs - 1, 0.975) * unbiased * np.polyfit(log_T, resampled.T, 1)[0].std()),
        theory=float(np.polyfit(log_T, log_T - np.log(log_T), 1)[0]),
    )


def _lowest(curves: Floats) -> NDArray[np.bool_]:
    """Errors are counts, so they can tie, up to rounding."""
    lowest: NDArray[np.bool_] = curves <= curves.min(axis=1, keepdims=True) + 1e-12
    return lowest


def _log_best(curves: Floats, lams: Floats) -> Floats:
    """The vertex of the parabola through each curve's lowest point and its neighbours; the centre of a tie."""
    pairs = zip(curves, _lowest(curves), strict=True)
    return np.array([np.log(lams[tied]).mean() if tied.sum() > 1 else log_vertex(lams, curve) for curve, tied in pairs])
