"""What is reported of a ratio once its course is known: fitted exponents, the true rate, and values to check."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import sympy as sp

from bigtheta.checks.evaluation import budget
from bigtheta.checks.forms import LOG_POWER, POWER, Rate
from bigtheta.checks.judges.rates import trend, words
from bigtheta.checks.judges.rates.behaviour import Trend
from bigtheta.checks.judges.rates.ladder import BITS, Ladder, Track
from bigtheta.checks.judges.rates.trend import Course, Exponents
from bigtheta.checks.quantities import Quantity
from bigtheta.checks.results import Fit
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_WORK = 300_000


def measure(
    part: Rate, ladder: Ladder, track: Track, found: Course, bits: int
) -> tuple[tuple[Fit, ...], float | None, str]:
    """The exponents beside the claimed ones, the power of the variable in the ratio, and the true rate in words."""
    excess, factor = _far_excess(ladder, track) if ladder.far else (found.exponents, None)
    if excess is None:
        return (), None, ""
    if not ladder.far and None not in (powers := [*map(words.simple, excess.values, excess.errors)]):
        factor = ladder.large ** powers[0] * sp.log(ladder.large) ** powers[1]
    slack = float(excess.values[0]) * (1 if part.to == sp.oo else -1) if excess.errors[0] < 1e-3 else None
    own = _own_exponents(part, ladder, excess, bits)
    true_rate = words.measured(own, part.variable, part.to) if own else ""
    factor = None if factor == 1 else factor
    if factor is not None and not (own and part.lhs.has(Quantity)):
        true_rate = str(sp.powsimp(part.rate.as_independent(part.variable, as_Add=False)[1] * factor))
    detail = words.unequal(part.relation, found.trend, true_rate and f"the true rate is {true_rate}", factor)
    return _fits(part, own) if own and own.errors[0] < 1 else (), slack, detail


def fits(part: Rate) -> tuple[Fit, ...]:
    """The exponents of the left side alone, if they come cheaply."""
    with suppress(Unsupported), budget(_WORK):
        if part.report and _claimed(part) is not None:
            own = trend.exponents(Ladder(part.variable, part.to, part.upto).track(part.lhs, 44))
            return _fits(part, own) if own.errors[0] < 1e-3 else ()
    return ()


def argument(ladder: Ladder, track: Track, found: Course) -> tuple[str, ...]:
    values = [
        f"{'' if track.positive[k] else '-'}{magnitude(track.y[k])} at {ladder.large} ≈ {ladder.show(ladder.rungs[k])}"
        for k in (0, len(ladder.rungs) // 2, -1)
    ]
    behaviour = f"tends to ±{magnitude(found.limit[0])}" if found.trend == Trend.CONVERGES else found.trend.value
    behaviour = behaviour.replace("±", "" if track.positive[-1] else "-")
    return (
        f"The ratio of the two sides is {', '.join(values[:2])} and {values[2]}.",
        f"On this range it {behaviour}.",
    )


def magnitude(logarithm: float) -> str:
    """A positive number from its natural logarithm."""
    return f"{math.exp(logarithm):.8g}" if abs(logarithm) < 600 else f"10^({logarithm / math.log(10):.4g})"


def _far_excess(ladder: Ladder, track: Track) -> tuple[Exponents | None, Expr | None]:
    """Out there a power of x swamps all else, so it is read off exactly and taken out before the logarithms show."""
    with balls.precision(BITS):
        L = [value.exp() for value in track.scale]
        slope = float((track.logarithms[-1] - track.logarithms[-2]) / (L[-1] - L[-2]))
        if (p := words.simple(slope, 1e-14)) is None:
            steady = abs(float(track.logarithms[-2] / L[-2]) - slope) < 1e-12
            return Exponents(np.array([slope, 0]), np.array([1e-12, np.inf]), True) if steady else None, None
        rest = [value - size * int(p.p) / int(p.q) for value, size in zip(track.logarithms, L, strict=True)]
    logs = trend.exponents(replace(track, logarithms=rest))
    q, r = map(words.simple, logs.values, logs.errors)
    x = ladder.large
    factor = None if q is None or r is None else x**p * sp.log(x) ** q * sp.log(sp.log(x)) ** r
    return Exponents(np.array([float(p), logs.values[0]]), np.array([1e-15, logs.errors[0]]), True), factor


def _own_exponents(part: Rate, ladder: Ladder, excess: Exponents, bits: int) -> Exponents | None:
    if ladder.far or ladder.short or not part.lhs.has(Quantity):
        claimed = _claimed(part)
        return None if claimed is None else replace(excess, values=excess.values + claimed)
    with suppress(Unsupported):  # far from any power, though its ratio to the rate is tame
        return trend.exponents(ladder.track(part.lhs, bits))
    return None


def _claimed(part: Rate) -> Array | None:
    x = part.variable
    claimed = words.exponents_of(part.rate.xreplace({x: x if part.to == sp.oo else 1 / x}), x)
    return None if claimed is None else np.array(claimed, dtype=float)


def _fits(part: Rate, own: Exponents) -> tuple[Fit, ...]:
    turn, claimed = np.array([1 if part.to == sp.oo else -1, 1]), _claimed(part)

    def figure(formula: Expr, values: Array) -> float:
        return float(formula.xreplace(dict(zip((POWER, LOG_POWER), map(sp.Float, values * turn), strict=True))))

    found = (
        Fit(
            name,
            {},
            None if claimed is None else figure(formula, claimed) + 0.0,
            figure(formula, own.values),
            abs(figure(formula, own.values + own.errors) - figure(formula, own.values)),
        )
        for name, formula in part.report.items()
    )
    return tuple(fit for fit in found if math.isfinite(fit.error))
