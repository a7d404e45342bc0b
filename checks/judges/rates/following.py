"""The numeric route: follow the ratio of the two sides along the farthest ladder that it can reach."""

import math
from dataclasses import replace

import numpy as np
import sympy as sp

from bigtheta.checks.evaluation import strength
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.rates import envelope, figures, short_range, trend, words
from bigtheta.checks.judges.rates.behaviour import Trend, verdict_of
from bigtheta.checks.judges.rates.hazards import Hazards, unruly
from bigtheta.checks.judges.rates.ladder import Ladder, Track, Vanishing, ladders
from bigtheta.checks.judges.rates.trend import Course
from bigtheta.checks.quantities import Quantity
from bigtheta.checks.results import Evidence, Finding, Verdict
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_LIMIT_ERROR = 1e-4
"""To accept `~`, the limit of the ratio must be known this well."""
_PLAIN_DIGITS = 3.1
"""Numbers this long are taken to move no crossover out of even the shortest range."""


def decide(part: Rate) -> Finding:
    """Decide a rate in which only the variable is free."""
    ratio = part.lhs if part.rate == 1 else sp.Mul(part.lhs, 1 / part.rate, evaluate=False)
    formula = sp.S.One if ratio.has(Quantity) else ratio
    hazards = Hazards.of(formula, part.variable)
    if hazard := unruly(formula, part.variable, part.to):
        raise Unsupported(f"no leading term was found, and values cannot settle it: {hazard}")
    bits, obstacle = _bits(ratio, hazards, part.relation), ""
    for ladder in ladders(ratio, part.variable, part.to, part.upto, far=not hazards.periodic, bits=bits):
        if hazards.digits > (1e6 if ladder.far else max(_PLAIN_DIGITS, math.log10(ladder.top) / 3)):
            raise Unsupported(
                f"its long numbers may put a crossover past the range within reach{obstacle and '; '}{obstacle}"
            )
        try:
            return replace(_along(part, ratio, ladder, hazards, bits), tested=ladder.describe())
        except Unsupported as reason:
            if isinstance(reason, Vanishing) and reason.everywhere and not (hazards.periodic or ladder.short):
                verdict = verdict_of(part.relation, Trend.VANISHES)
                return Finding(verdict, Evidence.NUMERIC, "the left side is 0", ladder.describe())
            obstacle = str(reason)
    raise Unsupported(obstacle)


def _bits(ratio: Expr, hazards: Hazards, relation: str) -> int:
    if ratio.has(sp.Sum, sp.Product, sp.Integral) and not ratio.has(Quantity):
        ripple = min(hazards.ripple_bits, 100) + 20 if relation == "~" else 0
        return round(max(ripple, 44 + 3.4 * min(max(hazards.digits - _PLAIN_DIGITS, 0), 100)))
    cheap = all(leaf.binding.max_digits > 30 for leaf in ratio.atoms(Quantity))  # far from their limit
    return 90 + round(3.4 * min(hazards.digits, 100)) if cheap else 32


def _along(part: Rate, ratio: Expr, ladder: Ladder, hazards: Hazards, bits: int) -> Finding:
    track = ladder.track(ratio, bits)
    found = short_range.course(track) if ladder.short else trend.course(track)
    if not ratio.has(Quantity) and (hazards.periodic or hazards.ripple_bits or trend.ripples(track)):
        found = envelope.course(ratio, ladder, bits, hazards) or found
    if (hazards.lattice or hazards.periodic) and found.trend != Trend.CONVERGES and envelope.spiky(ratio, ladder, bits):
        return Finding(Verdict.UNDECIDED, None, "the ratio jumps by orders of magnitude, so it may have rare peaks")
    if found.trend == Trend.UNSETTLED:
        ends = " to ".join(figures.magnitude(value) for value in track.y[[0, -1]])
        reason = f"the ratio to the claimed rate is still drifting, from {ends}; a longer range may settle it"
        return Finding(Verdict.UNDECIDED, None, reason)

    verdict, detail = verdict_of(part.relation, found.trend), f"the ratio {found.trend.value}"
    fits, slack, true_rate = figures.measure(part, ladder, track, found, bits)
    if found.trend in (Trend.GROWS, Trend.VANISHES):
        detail = true_rate or words.unequal(part.relation, found.trend, "", None)
    elif found.trend == Trend.SWINGS:
        centre, swing = figures.magnitude(found.limit[0]), f"{found.limit[1]:.1g}"
        detail = f"the ratio oscillates for ever around {centre}, by about {swing} of that"
    elif found.trend == Trend.CONVERGES and part.relation == "~":
        verdict, detail = _tends_to_one(found, track, hazards, ladder)
    elif found.trend == Trend.CONVERGES:
        detail = f"the ratio tends to {figures.magnitude(found.limit[0])}, not 0" if part.relation == "o" else ""
    if verdict == Verdict.UNDECIDED:
        return Finding(verdict, None, detail if found.trend == Trend.CONVERGES else f"{detail}, and may come near 0")
    evidence = Evidence.STATISTICAL if strength(ratio) == Evidence.STATISTICAL else Evidence.NUMERIC
    return Finding(verdict, evidence, detail, fits=fits, slack=slack, argument=figures.argument(ladder, track, found))


def _tends_to_one(found: Course, track: Track, hazards: Hazards, ladder: Ladder) -> tuple[Verdict, str]:
    value, error = found.limit
    if not any(track.positive[-5:]):
        return Verdict.FAILS, f"the two sides differ in sign: the ratio tends to -{figures.magnitude(value)}"
    if not all(track.positive[-5:]):
        return Verdict.FAILS, "the two sides differ in sign again and again"
    with np.errstate(over="ignore"):
        detail = f"the ratio tends to {np.exp(value):.8g} ± {np.exp(value) * error:.1g}"
    if abs(value) > 30 * error:
        return Verdict.FAILS, detail
    if abs(value) > 3 * error or error > min(_LIMIT_ERROR, 10 ** -(hazards.figures + 1)):
        return Verdict.UNDECIDED, f"{detail}: too near 1 to tell"
    flat = np.abs(track.y[-3:]).max() < 2 ** -(hazards.ripple_bits + 10)
    if hazards.ripple_bits and (hazards.ripple_bits > 90 or not (ladder.far or flat)):
        return Verdict.UNDECIDED, f"{detail}, but such a sum may oscillate for ever by less than that"
    return Verdict.HOLDS, ""
