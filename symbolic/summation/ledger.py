"""Adding up the regions of a sum or an integral, with a bound on all that is left out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.terms import Remainder, UnknownSign
from bigtheta.symbolic.summation.charts import Chart
from bigtheta.symbolic.summation.convergence import alternation
from bigtheta.symbolic.summation.mellin import finite_part, log_scale
from bigtheta.symbolic.summation.orders import LOG, LOGLOG, UNIT, ZERO, Order, Ring, Series, delta, sign
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.shapes import flat
from bigtheta.symbolic.summation.signs import u


@dataclass(frozen=True)
class Region:
    series: Series
    value: Callable[[Expr], Expr]
    """From a coefficient of the series to its sum or integral."""
    where: str
    operation: str
    poles: bool = True
    """Whether a term that is left out may carry further logarithms."""


class Ledger:
    def __init__(self, problem: Problem, depth: int) -> None:
        self.x, self.facts, self.depth, self.ring = problem.x, problem.facts, depth, Ring(problem.facts)
        self.term, self.index = problem.term, problem.index
        self.regions: list[Region] = []
        self.gaps: list[tuple[Series, Order, Order | None, int, str]] = []
        self.peaks: list[tuple[Order, Expr]] = []
        """Scales that have no pole at their leading power of x, unless a gap beside them fails to fall away."""
        self.sum = Estimate(ZERO, formal=True)
        self.inexact = problem.discrete
        """Whether something smaller than every power of x is dropped."""
        self.slow = False
        """Whether the expansion runs in powers of 1/log x."""
        self.settled: list[Expr] = []
        """The powers of x at which no pole can be left, in a slow expansion."""
        logs = [
            node for node in sp.preorder_traversal(problem.term) if isinstance(node, sp.log) and node.has(problem.index)
        ]
        degrees = [p.exp for p in problem.term.atoms(sp.Pow) if p.base in logs and p.exp.is_Integer and p.exp > 0]
        self.pole = LOG.raised(1 + len(logs) + sum(degree - 1 for degree in degrees))
        """The most that colliding poles can add."""

    def note(self, step: str) -> None:
        self.sum += Estimate(ZERO, (step,))

    def exact(self, expr: Expr) -> None:
        self.sum += Estimate(expr)

    def add(self, region: Region, scale: Order = UNIT, chart: Chart | None = None) -> None:
        series = region.series
        self.slow |= scale.log != 0 or _is_slow(series)
        if chart and chart.gamma != 1:
            self.peaks += [(scale, order.power) for order in self.ring.largest(series.terms)]
            # The sum differs from the integral by less than every power of the number of terms that count, if it grows.
            few = sign(chart.gamma - 1, self.facts) > 0
            loss = LOG.raised(1 - 1 / chart.gamma if few else -self.depth)
            series = self.ring.add(series, Series({}, tuple(order.times(loss) for order in series.terms)))
        self.regions.append(replace(region, series=replace(series, exponent=region.series.exponent)))

    def gap(self, series: Series, start: Order, stop: Order | None, direction: int, name: str) -> None:
        if series.exponent and any(c.has(u) for c in series.exponent.terms.values()):
            self.inexact = True
        else:
            self.slow |= _is_slow(series)
            self.gaps.append((series, start, stop, direction, name))

    def total(self) -> Estimate:
        if self.slow and alternation(self.term, self.index) == 1:
            for gap in self.gaps:
                self._plateau(*gap)
            self.settled += [power for _, power in self.peaks]
        groups: dict[Expr, list[Region]] = {}
        for region in self.regions:
            groups.setdefault(self._prefactor(region.series), []).append(region)
        for prefactor, regions in groups.items():
            self._group(prefactor, regions)
        if self.sum.expr == 0:
            raise Unsupported("no scale of the index contributes a power of x")
        return self.sum

    def _prefactor(self, series: Series) -> Expr:
        terms = series.exponent.terms if series.exponent else {}
        return sp.exp(sp.Add(*(flat(c * order.at(self.x)) for order, c in terms.items())))

    def _plateau(self, series: Series, start: Order, stop: Order | None, direction: int, name: str) -> None:
        """A stretch between two scales on which each power of x that the index passes adds about the same."""
        if not series.terms:
            return
        order, *rivals = self.ring.largest(series.terms)
        if rivals:
            raise UnknownSign(
                order.power - rivals[0].power or order.drift - rivals[0].drift or order.log - rivals[0].log
            )
        pace = sign(order.drift + direction, self.facts)
        higher = [stop] * (pace <= 0) + [start] * (pace >= 0)
        self.peaks = [peak for peak in self.peaks if peak[0] not in higher]
        if pace:
            return
        height, order = flat(series.terms[order] * u), order.times(start)._replace(drift=ZERO)
        if height.has(u) or series.exponent:
            raise Unsupported("the term varies too slowly")
        if stop:
            length = (stop.power - start.power) * direction
            mass = finite_part(flat(height.subs(delta, length * u) * length), True, self.facts)
        else:
            mass = finite_part(height.subs(delta, u), False, self.facts)
        self.settled.append(order.power)
        # A logarithm of a cut-off comes with a constant that the neighbouring region decides.
        unsure = LOG if mass.has(log_scale) else LOGLOG
        found = mass.subs(log_scale, sp.log(sp.log(self.x))) * order.times(LOG).at(self.x)
        self.exact(found + Remainder.of(order.times(unsure).at(self.x)))
        self.note(
            f"With {name} = {shown(start.at(self.x) * self.x ** (direction * delta))}, each unit of delta adds "
            f"{shown(height * order.times(LOG).at(self.x))}; in all, {shown(found)}."
        )

    def _bound(self, order: Order, region: Region) -> Order:
        if not region.poles or order.power in self.settled:
            return order
        return order.times(LOG.times(LOGLOG) if self.slow else self.pole)

    def _group(self, prefactor: Expr, regions: list[Region]) -> None:
        errors, failures, total = [], [], ZERO
        for region in regions:
            powers = [order.power for order in region.series.terms]
            errors += [e if self.slow and e.power in powers else self._bound(e, region) for e in region.series.errors]
            if self.inexact:
                errors += [Order(order.power - 4 * self.depth) for order in self.ring.largest(region.series.terms)]
        errors = list(self.ring.largest(errors))
        for region in regions:
            parts = []
            for order, h in sorted(region.series.terms.items(), key=self._rank(region)):
                if self.ring.covered(bound := self._bound(order, region), errors):
                    continue
                try:
                    value = tidy(region.value(h))
                except Unsupported as error:
                    errors = list(self.ring.largest([*errors, bound]))
                    failures.append((bound, error))
                    continue
                if value != 0:
                    total += flat(value * (scale := order.at(self.x)))
                    parts.append(
                        f"{region.operation} {shown(sp.powsimp(h))}, times {shown(scale)}, gives {shown(value * scale)}"
                    )
            if parts:
                factor = "" if prefactor == 1 else f" and {shown(prefactor)} taken out"
                self.note(f"{region.where}{factor}, expand the term: {'; '.join(parts[: max(self.depth - 1, 1)])}.")
        signs = tuple(e for bound, e in failures if isinstance(e, UnknownSign) and bound in errors)
        size = prefactor.replace(sp.exp, lambda e: sp.exp(e.subs(sp.I, 0)))
        rest = sp.Add(*(Remainder.of(size * error.at(self.x)) for error in errors))
        self.sum += Estimate(prefactor * total + rest, open_signs=signs)

    def _rank(self, region: Region) -> Callable[[tuple[Order, Expr]], int]:
        return lambda pair: sum(pair[0].within(other, self.facts) for other in region.series.terms)


def _is_slow(series: Series) -> bool:
    return any(not (order.log.is_Integer and order.log >= 0) or order.loglog != 0 for order in series.orders)


def tidy(value: Expr) -> Expr:
    """Exponents and arguments in one form, so that equal constants cancel."""
    value = value.replace(sp.gamma, lambda z: sp.gamma(sp.factor(z)))
    return value.replace(lambda e: e.is_Pow and not e.exp.is_Rational, lambda e: e.base ** sp.factor(e.exp))
