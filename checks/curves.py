"""The ratio of a left side to its claimed rate from small sizes outwards, which shows where the asymptotics set in.

These are data for plots. No verdict depends on them.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from bigtheta.checks.domain import Domain, Point
from bigtheta.checks.evaluation import accurate
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.cases import as_text
from bigtheta.checks.quantity import unfolded
from bigtheta.checks.results import Curve, Finding, Settings
from bigtheta.symbolic.algebra.ratio import Expr

_SIZES = (2, 3, 5, 10, 25, 100, 501, 10**4, 10**6 + 1, 10**9, 10**14 + 1, 10**22, 10**35 + 1, 10**60, 10**100)
"""About evenly spaced in log log x, odd and even."""
_MOST_CURVES, _MOST_MISSES = 4, 2


def ratio_curve(part: Rate, point: Point) -> Curve:
    """The curve at `point`, which gives each parameter a value. Sizes that cannot be evaluated are left out."""
    quotient = sp.Mul(unfolded(part.lhs, point), 1 / unfolded(part.rate, point), evaluate=False)
    found = dict(_logarithms(quotient, part))
    variable = part.variable if part.to == sp.oo else 1 / part.variable
    return Curve(as_text(point), tuple(found), tuple(found.values()), str(variable))


def ratio_curves(part: Rate, finding: Finding, settings: Settings) -> tuple[Curve, ...]:
    """The curves of a few of the cases that were judged, spread over them and ending with any that failed."""
    try:
        domain, curves = Domain.of(part.where, thorough=settings.thorough), []
    except (ValueError, TypeError):  # the judge has reported it
        return ()
    cases = domain.cases
    if failed := [case for case in cases if as_text(case).items() <= (finding.counterexample or {}).items()]:
        cases = cases[: cases.index(failed[0]) + 1]
    for index in sorted({round(k * (len(cases) - 1) / (_MOST_CURVES - 1)) for k in range(_MOST_CURVES)}):
        with suppress(Exception):  # the judge has reported any trouble
            curve = ratio_curve(part, domain.point(cases[index]))
            curves.append(Curve(as_text(cases[index]), curve.x, curve.y, curve.variable))
    return tuple(curve for curve in curves if len(curve.x) > 1)


def _logarithms(quotient: Expr, part: Rate) -> Iterator[tuple[float, float]]:
    misses, started = 0, False
    for size in (size for size in _SIZES if size <= 1.001 * part.upto):
        value = math.nan
        with suppress(Exception):  # a user's function may raise anything outside its asymptotic range
            ratio = accurate(quotient, {part.variable: sp.Integer(size) ** (1 if part.to == sp.oo else -1)})
            value = float(abs(ratio).log()) / math.log(10)
        if math.isfinite(value):
            misses, started = 0, True
            yield round(math.log10(size), 4), round(value, 6)
        elif started and (misses := misses + 1) > _MOST_MISSES:
            return
