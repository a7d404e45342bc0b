"""No symbolic expansion is reported until numbers, which share no code with it, agree."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy as sp

from bigtheta.checks.domain import describe
from bigtheta.checks.evaluation import Ball, accurate, budget, refinements
from bigtheta.checks.judges.rates.ladder import Ladder, ladders
from bigtheta.numeric.brackets import balls
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Asymptotics
from bigtheta.symbolic.summation.problem import restored
from bigtheta.symbolic.summation.waves import truncated

_CLOSE = 1e-6
"""A relative error at which the last term is confirmed outright."""
_LOOSE, _SLACK = 0.3, 4
"""A larger error must be below the first, and shrink as the remainder does to within a factor of the second."""


def confirmed(expr: Expr, found: Asymptotics, x: Expr, facts: Facts) -> str:
    """Where the values of `expr` agree with its expansion as x → ∞. Raises Unsupported if they do not."""
    found = truncated(found, x)
    symbols = (expr.free_symbols | found.as_expr().free_symbols) - {x}
    reason = Unsupported("no values of the parameters were found that meet the assumptions")
    for point in facts.samples(symbols, 3) if symbols else [{}]:
        try:
            return ", ".join(filter(None, (describe(point), _agreement(expr, found, x, point))))
        except Disagreement:
            raise
        except Unsupported as obstacle:
            reason = obstacle
    raise reason


def confirm_growth(scale: Expr, pace: int, x: Expr, facts: Facts) -> None:
    """Raise Unsupported unless log(scale) has the sign `pace` at the farthest point at which it can be had."""
    for point in facts.samples(scale.free_symbols - {x}, 1) if scale.free_symbols - {x} else [{}]:
        forms = [sp.expand_log(sp.log(scale.xreplace(point)), force=True)]
        while len(forms) < 4 and forms[-1].has(sp.log):  # x = exp(y) takes y = 1e100 past any crossover of logarithms
            forms.append(sp.expand_log(forms[-1].xreplace({x: sp.exp(x)}), force=True))
        for form, size in product(reversed(forms), (10**100, 10**6, 100, 5)):
            with suppress(Unsupported), budget(100_000):
                if balls.sign(accurate(form, {x: sp.Integer(size)})) == pace:
                    return
                break
    raise Unsupported(f"values do not confirm that {scale} tends to {'∞' if pace > 0 else 0}")


class Disagreement(Unsupported):
    """The farthest values do not bear the expansion out."""


def _agreement(expr: Expr, found: Asymptotics, x: Expr, point: dict[Expr, Expr]) -> str:
    """What is left of `expr` after all terms but the last, in units of that term's scale, against its coefficient."""
    earlier, last = found.terms[:-1], found.terms[-1] if found.terms else None
    unit = last.scale if last else found.remainder
    rest = expr - sp.Add(*(term.coefficient * term.scale for term in earlier))
    if unit == 0:
        return _is_zero(rest.xreplace(point), x)
    measured = sp.Mul(rest.xreplace(point), (1 / unit).xreplace(point), evaluate=False)
    expected = last.coefficient.xreplace(point) if last else None
    bound = (found.remainder / unit).xreplace(point)
    obstacle, disagreement = "no range is within reach", ""
    for ladder in _ladders(measured, x):
        try:
            if _agrees(ladder, measured, expected, bound):
                return f"{restored(x)} up to {ladder.show(ladder.rungs[-1])}"
            disagreement = ladder.describe()
            break
        except Unsupported as reason:
            obstacle = str(reason)
    if not disagreement:
        raise Unsupported(f"the expansion could not be checked against values: {obstacle}")
    far = next(ladders(measured, x, sp.oo, far=True))
    with suppress(Unsupported):
        if _agrees(far, measured, expected, bound):
            return f"{restored(x)} up to {far.show(far.rungs[-1])}"
    raise Disagreement(f"the values for {disagreement} do not confirm the expansion")


def _ladders(measured: Expr, x: Expr) -> Iterator[Ladder]:
    """A double integral is dear at any size, so it gets more work on one ladder."""
    if any(len(node.limits) > 1 or node.function.has(sp.Integral) for node in measured.atoms(sp.Integral)):
        yield Ladder(x, sp.oo, 1e12, whole=bool(x.is_integer), effort=8)
    yield from ladders(measured, x, sp.oo, far=False)


def _agrees(ladder: Ladder, measured: Expr, expected: Expr | None, bound: Expr) -> bool:
    rungs = ladder.rungs
    top = [ladder.size(rungs[-1], k) for k in (0, 3)]
    lower = [ladder.size(rungs[j], k) for j in (0, len(rungs) // 3) for k in (0, 1)]
    if expected is None:
        high, low = (max(abs(ladder.value(measured, size, 32)).upper() for size in part) for part in (top, lower))
        return bool(high <= 10 * low or high < 1e-3)

    def error(size: Expr) -> Ball:
        return abs(ladder.value(measured, size, 32) - ladder.value(expected, size, 32)).mid()

    errors = [error(size) for size in top]
    height = max(abs(ladder.value(expected, size, 32)).mid() for size in top + lower)
    if max(errors) <= _CLOSE * height:
        return True
    if max(errors) > _LOOSE * height or bound == 0:
        return False
    bounds = {size: abs(ladder.value(bound, size, 32)).mid() for size in top + lower}
    below = [error(size) for size in lower]
    constant = max((e / bounds[size]).mid() for e, size in zip(below, lower, strict=True))
    shrinks = max(errors) < 0.6 * max(below)
    return bool(shrinks and all(e <= _SLACK * constant * bounds[size] for e, size in zip(errors, top, strict=True)))


def _is_zero(expr: Expr, x: Expr) -> str:
    for size in (10**30 + 1, 1001, 21):
        with suppress(Unsupported), budget(500_000):
            value = next(refinements(expr, {x: sp.Integer(size)}))
            if value.is_finite() and value.contains(0):
                return f"{x} = {size:.4g}"
    raise Unsupported("the values do not confirm that it is 0")
