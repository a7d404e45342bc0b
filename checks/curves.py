"""The ratio of a left side to its claimed rate from small sizes outwards, which shows where the asymptotics set in.

These are data for plots. No verdict depends on them.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from bigtheta.checks.domain import Domain, Point
from bigtheta.checks.evaluation import accurate, budget
from bigtheta.checks.forms import Rate
from bigtheta.checks.judges.cases import as_text
from bigtheta.checks.quantities import exact_number, unfolded
from bigtheta.checks.results import Curve, Finding, Settings
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.facts import Facts

_SIZES = (2, 3, 5, 10, 25, 100, 501, 10**4, 10**6 + 1, 10**9, 10**14 + 1, 10**22, 10**35 + 1, 10**60, 10**100)
"""About evenly spaced in log log x, odd and even."""
_MOST_CURVES, _MOST_MISSES, _SAMPLES = 4, 2, 2
_WORK = 200_000
"""For each size."""


def ratio_curve(part: Rate, point: Point) -> Curve:
    """The curve at `point`, which gives each parameter a value. Sizes that cannot be evaluated are left out."""
    quotient = sp.Mul(unfolded(part.lhs, point), 1 / unfolded(part.rate, point), evaluate=False)
    found = dict(_logarithms(quotient, part))
    variable = part.variable if part.to == sp.oo else 1 / part.variable
    return Curve(as_text(point), tuple(found), tuple(found.values()), str(variable))


def ratio_curves(part: Rate, finding: Finding, settings: Settings) -> tuple[Curve, ...]:
    """The curves of a few of the cases that were judged, spread over them and ending with any that failed."""
    curves = []
    with suppress(Exception):  # the judge has reported any trouble
        domain = Domain.of(part.where, thorough=settings.thorough)
        for case in _cases(part, domain, finding):
            curves.append(replace(ratio_curve(part, domain.point(case)), params=as_text(case)))
    return tuple(curve for curve in curves if len(curve.x) > 1)


def _cases(part: Rate, domain: Domain, finding: Finding) -> list[Point]:
    """Parameters that `where` leaves free take the counterexample's values, or else simple ones that are allowed."""
    cases, example = domain.cases, finding.counterexample or {}
    if failed := [case for case in cases if as_text(case).items() <= example.items()]:
        cases = cases[: cases.index(failed[0]) + 1]
    cases = [cases[k] for k in sorted({round(k * (len(cases) - 1) / (_MOST_CURVES - 1)) for k in range(_MOST_CURVES)})]
    sides = sp.Tuple(*(unfolded(side, domain.point(cases[-1])) for side in (part.lhs, part.rate)))
    if not (free := sorted(sides.free_symbols - {part.variable}, key=str)):
        return cases
    with suppress(KeyError, ValueError):
        return [cases[-1] | {symbol: exact_number(example[str(symbol)]) for symbol in free}]
    return [cases[-1] | sample for sample in Facts(part.assuming).samples(free, _SAMPLES)]


def _logarithms(quotient: Expr, part: Rate) -> Iterator[tuple[float, float]]:
    misses, started = 0, False
    for size in (size for size in _SIZES if size <= 1.001 * part.upto):
        value = math.nan
        with suppress(Exception), budget(_WORK):  # a user's function may raise anything outside its asymptotic range
            ratio = accurate(quotient, {part.variable: sp.Integer(size) ** (1 if part.to == sp.oo else -1)})
            value = float(abs(ratio).log()) / math.log(10)
        if math.isfinite(value):
            misses, started = 0, True
            yield round(math.log10(size), 4), round(value, 6)
        elif started and (misses := misses + 1) > _MOST_MISSES:
            return
