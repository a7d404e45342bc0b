"""The judge of rates: it follows the ratio of the left side to the whole claimed rate, out to 1e100."""

import math

import numpy as np
import sympy as sp

from bigtheta.checks.domain import Domain, Point
from bigtheta.checks.evaluation import Ball, accurate, strength
from bigtheta.checks.forms import LOG_POWER, POWER, Rate
from bigtheta.checks.judges.cases import over_cases
from bigtheta.checks.judges.trend import BITS, Exponents, Trend, exponents, far_trend, floats, grid, limit, trend
from bigtheta.checks.quantity import Quantity, unfolded
from bigtheta.checks.results import Evidence, Finding, Fit, Settings, Verdict
from bigtheta.numeric.brackets import balls
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_ACCEPTED = {
    "~": {Trend.CONVERGES},
    "Theta": {Trend.CONVERGES},
    "O": {Trend.CONVERGES, Trend.VANISHES},
    "o": {Trend.VANISHES},
    "Omega": {Trend.CONVERGES, Trend.GROWS},
}
_LIMIT_ERROR = 1e-4
"""To accept `~`, the limit of the ratio must be known this well."""


def judge(part: Rate, domain: Domain, settings: Settings) -> Finding:
    sizes, x = grid(part.upto), part.variable
    scope = f"{x if part.to == sp.oo else 1 / x} from {sizes[0]:.0e} to {sizes[-1]:.0e}".replace("e+", "e")
    return over_cases(domain, lambda point: decide(part, point), scope)


def decide(part: Rate, point: Point) -> Finding:
    """One case, in which every symbol but the variable has a value."""
    x, sizes = part.variable, grid(part.upto)
    places = [{x: sp.Integer(size) ** (1 if part.to == sp.oo else -1)} for size in sizes]
    lhs, rate = unfolded(part.lhs, point), unfolded(part.rate, point)
    if rate == 0:
        raise Unsupported("the claimed rate is 0 here, so there is no ratio to follow")
    if lhs == 0 or all(accurate(lhs, place).is_zero() for place in places):
        verdict = Verdict.HOLDS if Trend.VANISHES in _ACCEPTED[part.relation] else Verdict.FAILS
        return Finding(verdict, Evidence.NUMERIC, "the left side is 0")

    logarithms, positive = _logarithms(lhs, rate, places)
    found, (log_x, log_ratio) = trend(sizes, logarithms), floats(sizes, logarithms)
    if found == Trend.UNSETTLED:
        ends = " to ".join(f"10^{value / math.log(10):.4g}" for value in log_ratio[[0, -1]])
        reason = f"the ratio to the claimed rate is still drifting, from {ends}; a longer range may settle it"
        return Finding(Verdict.UNDECIDED, None, reason)

    if _contradicted_far_out(part, lhs / rate, found):
        return Finding(Verdict.UNDECIDED, None, "the ratio to the claimed rate changes its course beyond the range")

    excess = exponents(log_x, log_ratio)
    try:
        own = exponents(*floats(sizes, _logarithms(lhs, sp.S.One, places)[0]))
    except Unsupported:  # far from any power, though its ratio to the rate is tame
        own = Exponents(np.zeros(2), np.full(2, np.inf), settling=False)
    verdict, detail = Verdict.HOLDS if found in _ACCEPTED[part.relation] else Verdict.FAILS, ""
    if found != Trend.CONVERGES:
        unattained = "the bound is not attained: " if verdict == Verdict.HOLDS and part.relation != "o" else ""
        detail = f"{unattained}the true rate is {_shown(own, x, part.to)}"
    elif part.relation == "o":
        detail = f"the ratio tends to {math.exp(limit(log_x, log_ratio)[0]):.6g}, not 0"
    elif part.relation == "~":
        verdict, detail = _tends_to_one(log_x, log_ratio, positive)
    if verdict == Verdict.UNDECIDED:
        return Finding(verdict, None, detail)

    evidence = Evidence.STATISTICAL if strength(lhs / rate) == Evidence.STATISTICAL else Evidence.NUMERIC
    if verdict == Verdict.HOLDS and evidence == Evidence.NUMERIC and part.derived is not None:
        confirmation = decide(Rate(lhs, "~", unfolded(part.derived, point), x, part.to, upto=part.upto), {})
        evidence = Evidence.FORMAL if confirmation.verdict == Verdict.HOLDS else evidence
    slack = float(excess.values[0]) * (1 if part.to == sp.oo else -1) if excess.errors[0] < 1e-3 else None
    return Finding(verdict, evidence, detail, fits=_fits(part, rate, own) if own.errors[0] < 1 else (), slack=slack)


def _logarithms(lhs: Expr, rate: Expr, places: list[Point]) -> tuple[list[Ball], bool]:
    """log |lhs/rate| at each place, and whether the ratio is positive at the last few."""
    quotient = sp.Mul(lhs, 1 / rate, evaluate=False)
    cheap = all(leaf.binding.max_digits > 30 for leaf in quotient.atoms(Quantity))  # far from their limit
    ratios = [accurate(quotient, place, bits=90) if cheap else accurate(quotient, place) for place in places]
    if any(ratio.is_zero() for ratio in ratios):
        raise Unsupported("the left side is 0 at some sizes and not at others")
    with balls.precision(BITS):
        logarithms = [abs(ratio).log() for ratio in ratios]
    if any(abs(value) > 1e150 for value in logarithms):
        raise Unsupported("the ratio to the claimed rate is beyond exp(±1e150); lower `upto`")
    return logarithms, all(ratio > 0 for ratio in ratios[-5:])


def _contradicted_far_out(part: Rate, ratio: Expr, found: Trend) -> bool:
    """A formula of powers and logarithms can also be asked at x = exp(1e25), exp(1e50) and exp(1e100)."""
    if ratio.has(Quantity) or strength(ratio) != Evidence.CERTIFIED or ratio.has(sp.sin, sp.cos, sp.tan, sp.zeta):
        return False
    places = [{part.variable: sp.exp(10**k * (1 if part.to == sp.oo else -1), evaluate=False)} for k in (25, 50, 100)]
    try:
        ratios = [accurate(ratio, place, bits=60) for place in places]
    except Unsupported:
        return False
    with balls.precision(BITS):
        logarithms = [float(abs(value).log()) for value in ratios]
    return bool(np.isfinite(logarithms).all()) and far_trend(logarithms) != found


def _tends_to_one(log_x: Array, log_ratio: Array, positive: bool) -> tuple[Verdict, str]:
    value, error = limit(log_x, log_ratio)
    if not positive:
        return Verdict.FAILS, "the two sides differ in sign"
    if abs(value) <= 3 * error and error <= _LIMIT_ERROR:
        return Verdict.HOLDS, ""
    detail = f"the ratio tends to {math.exp(value):.8g} ± {math.exp(value) * error:.1g}"
    return (Verdict.FAILS, detail) if abs(value) > 30 * error else (Verdict.UNDECIDED, f"{detail}: too near 1 to tell")


def _fits(part: Rate, rate: Expr, measured: Exponents) -> tuple[Fit, ...]:
    turn = np.array([1 if part.to == sp.oo else -1, 1])
    x = part.variable
    claimed = _exponents_of(rate if part.to == sp.oo else rate.xreplace({x: 1 / x}), x)

    def figure(formula: Expr, values: Array) -> float:
        return float(formula.xreplace(dict(zip((POWER, LOG_POWER), map(sp.Float, values * turn), strict=True))))

    return tuple(
        Fit(
            name,
            {},
            None if claimed is None else figure(formula, np.array(claimed, dtype=float)) + 0.0,
            figure(formula, measured.values),
            abs(figure(formula, measured.values + measured.errors) - figure(formula, measured.values)),
        )
        for name, formula in part.report.items()
    )


def _exponents_of(rate: Expr, x: Expr) -> tuple[Expr, Expr] | None:
    """(p, q) of a rate that is built from powers and logarithms of x → ∞, without cancellation."""
    if not rate.has(x):
        return sp.S.Zero, sp.S.Zero
    if rate == x:
        return sp.S.One, sp.S.Zero
    found = [_exponents_of(argument, x) for argument in rate.args]
    pairs = [pair for pair in found if pair is not None]
    if not found or len(pairs) < len(found):
        return None
    if rate.is_Add:
        return max(pairs)
    if rate.is_Mul:
        return sum(p for p, _ in pairs), sum(q for _, q in pairs)
    if rate.is_Pow and not rate.exp.has(x):
        return pairs[0][0] * rate.exp, pairs[0][1] * rate.exp
    return (sp.S.Zero, sp.S.One) if isinstance(rate, sp.log) and pairs[0][0] else None


def _shown(fit: Exponents, x: Expr, to: Expr) -> str:
    (p, q), inverse = np.round(fit.values, 3), x if to == sp.oo else 1 / x
    if fit.errors[0] > 1e-2:
        return f"not a power of {x}"
    factors = [f"{x}^{p if to == sp.oo else -p:g}"] if p else []
    if abs(q) > max(0.05, 3 * fit.errors[1]):
        factors.append(f"log({inverse})^{q:.2g}")
    return " ".join(factors) or "constant"
