"""The judge of laws: mean, variance and shape, by simulation."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from bigtheta.checks.domain import Domain, Point
from bigtheta.checks.evaluation import accurate, sample
from bigtheta.checks.forms import Law
from bigtheta.checks.judges.cases import as_text, over_cases
from bigtheta.checks.judges.sampling import ERROR_RATE, INTERVAL, WIDTH, Measurement, measure, tolerance
from bigtheta.checks.quantities import unfolded
from bigtheta.checks.results import Curve, Evidence, Finding, Fit, Settings, Verdict
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Unsupported

VARIANCE = 0.2
"""The tolerance on the logarithm of a variance."""
CENTRE = 0.15
"""On a mean, in claimed standard deviations; in measured ones if the mean is 0 and no variance is claimed."""
MEAN = 0.04
"""On any other mean, relative to it."""
SHAPE = 0.07
"""On the Kolmogorov distance from a normal law."""
_QUANTILES = np.linspace(-2.5, 2.5, 21)
"""Where a Q-Q plot has its points, in standard deviations."""


def judge(part: Law, domain: Domain, settings: Settings) -> Finding:
    quantiles: list[Curve] = []

    def decide(point: Point) -> Finding:
        lhs, mean = unfolded(part.lhs, point), float(accurate(unfolded(part.mean, point)))
        variance = None if part.variance is None else float(accurate(unfolded(part.variance, point)))
        if variance is not None and variance <= 0:
            raise Unsupported(f"the claimed variance is {variance:g}, and a simulation can only test a positive one")
        seen: list[Array] = []

        def estimate(draws: int) -> list[Measurement]:
            seen.append(sample(lhs, draws=draws, seed=settings.seed))
            return _measurements(seen[-1], mean, variance, part.normal, settings)

        least = 0 if variance is None else round(2 * (WIDTH / tolerance(VARIANCE, settings)) ** 2)
        verdict, measurements, draws = measure(estimate, _worst, least=least)
        values = seen[-1]
        fits = [Fit("mean", {}, mean, float(values.mean()), INTERVAL * float(values.std()) / math.sqrt(draws))]
        if variance is not None:
            spread = float(values.var(ddof=1))
            fits.append(Fit("variance", {}, variance, spread, INTERVAL * measurements[1].error * spread))
            if part.normal:
                standard = (np.quantile(values, scipy.special.ndtr(_QUANTILES)) - mean) / math.sqrt(variance)
                case = {symbol: point[symbol] for symbol in domain.cases[0]}
                quantiles.append(Curve(as_text(case), tuple(_QUANTILES.tolist()), tuple(standard.round(4).tolist())))
        detail = ""
        if verdict != Verdict.HOLDS:
            m = next(m for m in measurements if m.verdict == verdict)
            shown = [
                f"the {f.name} is {f.fitted:.5g} ± {f.error:.2g}, not {f.claimed:.5g}" for f in fits if f.name == m.name
            ]
            detail = (shown or [f"the distance from a normal law is {m.value:.3f}"])[0] + f" ({draws} draws)"
            detail += "; that is too near the tolerance to decide" if verdict == Verdict.UNDECIDED else ""
        return Finding(
            verdict, None if verdict == Verdict.UNDECIDED else Evidence.STATISTICAL, detail, fits=tuple(fits)
        )

    if part.variance is not None:
        scope = f"mean to {tolerance(CENTRE, settings):g} sd, variance to {tolerance(VARIANCE, settings):.0%}"
    else:
        scope = f"mean to {tolerance(MEAN, settings):.0%} (to {tolerance(CENTRE, settings):g} sd if it is 0)"
    shape = f", shape to {tolerance(SHAPE, settings):g}" if part.normal else ""
    return replace(over_cases(domain, decide, f"{scope}{shape}; {ERROR_RATE}"), quantiles=tuple(quantiles))


def _measurements(
    values: Array, mean: float, variance: float | None, normal: bool, settings: Settings
) -> list[Measurement]:
    draws, deviation = len(values), float(values.std(ddof=1))
    if not deviation:
        raise Unsupported("every draw is the same; state it as an Identity")
    allowed = CENTRE * math.sqrt(variance) if variance else MEAN * abs(mean) if mean else CENTRE * deviation
    found = [
        Measurement("mean", float(values.mean()) - mean, deviation / math.sqrt(draws), tolerance(allowed, settings))
    ]
    z = (values - values.mean()) / deviation
    if variance is not None:
        error = math.sqrt(float(np.var(z**2)) / draws)
        found.append(Measurement("variance", math.log(deviation**2 / variance), error, tolerance(VARIANCE, settings)))
    if normal:
        distance = float(np.abs(scipy.special.ndtr(np.sort(z)) - (np.arange(draws) + 0.5) / draws).max()) + 0.5 / draws
        # Dvoretzky-Kiefer-Wolfowitz: the empirical law strays by 2.3/√draws with probability below 6e-5.
        found.append(Measurement("shape", distance, 2.3 / INTERVAL / math.sqrt(draws), tolerance(SHAPE, settings)))
    return found


def _worst(measurements: Sequence[Measurement]) -> Verdict:
    return max((m.verdict for m in measurements), key=list(Verdict).index)
