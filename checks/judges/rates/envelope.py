"""The course of a ratio that oscillates, from the highest and lowest values in clusters along a ladder."""

from decimal import Decimal
from itertools import pairwise

import numpy as np

from bigtheta.checks.judges.rates.behaviour import Trend
from bigtheta.checks.judges.rates.hazards import Hazards
from bigtheta.checks.judges.rates.ladder import BITS, Ladder, Track
from bigtheta.checks.judges.rates.trend import Course
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Expr

_CLUSTER = 10
_GENTLE = 0.7
"""A cluster that is narrower than this, in the logarithm, is taken to stay away from 0."""
_NARROW = 2e-3
"""A wider cluster could hide a drift like that of log(x)^0.1."""


def course(ratio: Expr, ladder: Ladder, bits: int, hazards: Hazards) -> Course | None:
    """None if the ratio turns out to be smooth at the top."""

    def cluster(rung: int) -> Track:
        return ladder.track(ratio, bits, [ladder.size(rung, k) for k in reversed(range(_CLUSTER))])

    *lower, top = ladder.rungs[::-1][::2][:5][::-1]
    if not _turns(last := cluster(top)):
        return None
    clusters = [*map(cluster, lower), last]
    high = np.array([track.y.max() for track in clusters])
    mixed = [len(set(track.positive)) > 1 for track in clusters]
    widths = np.array([np.inf if both else _width(track) for track, both in zip(clusters, mixed, strict=True)])
    steps, band = np.diff(high), (float(high[-1] - widths[-1] / 2), float(widths[-1] / 2))
    gentle = bool(np.all(widths[-3:] < _GENTLE))
    # A wide envelope is noisy enough to hide log log x, or a power such as x^(1/50).
    coarse = ladder.far or not (hazards.nested_logs or hazards.digits > 1.5)
    if not (gentle or coarse):
        return Course(Trend.UNSETTLED)
    if gentle and _dying(widths, ladder) and np.all(np.abs(steps[-3:]) < 2 * widths[-4:-1]):
        return (
            Course(Trend.CONVERGES, limit=(band[0], 2 * band[1])) if widths[-2] < _NARROW else Course(Trend.UNSETTLED)
        )
    noise = min(0.25, float(widths[-3:].max()) / 2)
    lasting = widths[-2:].mean() >= 0.7 * widths[:2].mean() and (ladder.far or not hazards.nested_logs)
    if not ladder.short and lasting and np.ptp(high if noise > 1e-3 else high[-3:]) <= noise:
        if gentle:
            return Course(Trend.SWINGS, limit=band)
        return Course(Trend.DIPS if hazards.continuous and all(mixed[-3:]) else Trend.OSCILLATES)
    sizes = steps[-3:] * np.sign(steps[-1])
    pace = sizes / np.diff([track.x[-1] for track in clusters])[-3:]
    steady = pace.min() > 0.2 if ladder.short else sizes.min() > noise and sizes[-1] > 0.8 * sizes[0]
    if steady and sizes.sum() > 4 * noise and coarse:
        crosses = Trend.CROSSES if hazards.continuous and all(mixed[-3:]) else Trend.SURGES
        return Course(Trend.VANISHES if steps[-1] < 0 else Trend.GROWS if gentle else crosses)
    return Course(Trend.UNSETTLED)


def spiky(ratio: Expr, ladder: Ladder, bits: int) -> bool:
    """Whether values near the top scatter over orders of magnitude: then rare peaks may be all that matters."""
    top, shares = ladder.rungs[-1], [1 - Decimal(k) / 125 for k in reversed(range(_CLUSTER))]
    rungs = sorted({int(top * share if ladder.far else top**share) for share in shares})
    track = ladder.track(ratio, bits, [ladder.size(rung) for rung in rungs])
    with balls.precision(BITS):
        points = [(x.exp() if ladder.far else x, y) for x, y in zip(track.scale, track.logarithms, strict=True)]
        triples = zip(points, points[1:], points[2:], strict=False)
        bends = [y - (y0 * (x1 - x) + y1 * (x - x0)) / (x1 - x0) for (x0, y0), (x, y), (x1, y1) in triples]
        return sum(abs(bend) > 3 for bend in bends) > 3 and {balls.sign(bend) for bend in bends} >= {-1, 1}


def _turns(track: Track) -> bool:
    with balls.precision(BITS):
        signs = {balls.sign(second - first) for first, second in pairwise(track.logarithms)}
    return signs >= {-1, 1} or len(set(track.positive)) > 1


def _width(track: Track) -> float:
    with balls.precision(BITS):
        return float(np.ptp([float(value - track.logarithms[0]) for value in track.logarithms]))


def _dying(widths: Array, ladder: Ladder) -> bool:
    """Like a power of x, which a factor of log x cannot pass for."""
    return all(later < earlier * (0.8 if ladder.short else 0.3) for earlier, later in pairwise(widths[-4:]))
