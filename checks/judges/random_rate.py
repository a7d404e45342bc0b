"""The judge of rates in probability and in L²: the slope of the typical ratio, over two ranges that must agree."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import sympy as sp

from bigtheta.checks.domain import Domain, Point, shown
from bigtheta.checks.evaluation import sample
from bigtheta.checks.forms import RandomRate
from bigtheta.checks.judges.cases import over_cases
from bigtheta.checks.judges.sampling import ERROR_RATE, INTERVAL, Measurement, measure
from bigtheta.checks.quantities import unfolded
from bigtheta.checks.results import Evidence, Finding, Fit, Settings, Verdict
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Unsupported

SLOPE = 0.025
"""The tolerance on the power of the variable. It is below the 0.043 that one logarithm adds between 1e8 and 1e12."""

_CLAIMED = {"Theta": (0.0, 0.0), "O": (-math.inf, 0.0), "o": (-math.inf, -2 * SLOPE)}


def judge(part: RandomRate, domain: Domain, settings: Settings) -> Finding:
    n = part.variable

    def decide(point: Point) -> Finding:
        ratio = unfolded(part.lhs / part.rate, point)

        def estimate(draws: int) -> list[Measurement]:
            ratios = (sample(unfolded(ratio, {n: sp.Integer(k)}), draws=draws, seed=settings.seed) for k in part.sizes)
            levels = [_log_size(values, part.sense) for values in ratios]
            # One seed serves all sizes, so the errors are taken draw by draw: they are right whatever that correlates.
            slopes = [(b - a) / math.log(t / s) for (a, s), (b, t) in pairwise(zip(levels, part.sizes, strict=True))]
            return [
                Measurement(
                    "slope", float(x.mean()), float(x.std()) / math.sqrt(draws), SLOPE, *_CLAIMED[part.relation]
                )
                for x in slopes
            ]

        verdict, (early, late), draws = measure(estimate, _unanimous, least=8000 if settings.thorough else 0)
        slopes = f"{n}^{early.value:.3f}, then {n}^{late.value:.3f} (± {INTERVAL * late.error:.1g}, {draws} draws)"
        detail = f"the ratio to the claimed rate goes like {slopes}"
        if verdict == Verdict.UNDECIDED:
            return Finding(verdict, None, f"{detail}; larger sizes may settle it")
        if verdict == Verdict.HOLDS:
            detail = f"the bound is not attained: {detail}" if part.relation == "O" and late.value < -2 * SLOPE else ""
        fit = Fit(f"power of {n} in {part.lhs}/rate", {}, 0.0, late.value, INTERVAL * late.error)
        fits = (fit,) if part.relation == "Theta" or verdict == Verdict.FAILS else ()
        return Finding(verdict, Evidence.STATISTICAL, detail, fits=fits, slack=min(early.value, late.value))

    sizes = ", ".join(shown(sp.Integer(size)) for size in part.sizes)
    return over_cases(domain, decide, f"{n} = {sizes}; power to {SLOPE}; {ERROR_RATE}")


def _log_size(values: Array, sense: str) -> Array:
    """Each draw's share of the logarithm of the size: the geometric mean, or the L² norm to first order."""
    if sense == "L2" and (square := float(np.mean(values**2))):
        return np.asarray(math.log(square) / 2 + (values**2 / square - 1) / 2)
    if not values.all():
        raise Unsupported("some draws are exactly 0, so they have no rate")
    return np.log(np.abs(values))


def _unanimous(measurements: Sequence[Measurement]) -> Verdict:
    early, late = measurements
    same_side = early.verdict == Verdict.HOLDS or (early.value > early.high) == (late.value > late.high)
    return late.verdict if early.verdict == late.verdict and same_side else Verdict.UNDECIDED
