"""The method of regions: expand the term at each scale of the index on which it changes form, and add finite parts.

The parts of two neighbouring regions that depend on where they meet cancel, apart from logarithms. For a harmonic sum
the regions are the two families of poles of its Mellin transform.
"""

from dataclasses import replace

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.terms import Remainder, UnknownSign
from bigtheta.symbolic.summation.charts import Chart
from bigtheta.symbolic.summation.constants import regularised
from bigtheta.symbolic.summation.convergence import alternation
from bigtheta.symbolic.summation.expander import Expander, expanded, powers
from bigtheta.symbolic.summation.guards import dies, is_harmonic, require_end
from bigtheta.symbolic.summation.ledger import Ledger, Region
from bigtheta.symbolic.summation.mellin import finite_part, log_scale
from bigtheta.symbolic.summation.orders import ONE, UNIT, ZERO, Order, Series, sign
from bigtheta.symbolic.summation.peaks import LINE, gaussian, stationary_points, v
from bigtheta.symbolic.summation.problem import Estimate, Problem, shown
from bigtheta.symbolic.summation.scales import walk
from bigtheta.symbolic.summation.shapes import flat
from bigtheta.symbolic.summation.signs import Span, Vanishes, u
from bigtheta.symbolic.summation.waves import ripple

_MAX_PEELED = 3
_z = sp.Dummy("z", positive=True)


class Regions:
    """A sum from a positive constant to ∞ or to a power of x, or an integral over (0, 1) or (0, ∞)."""

    def __init__(self, problem: Problem, depth: int, chart: Chart | None = None, partial: bool = False) -> None:
        """`partial` says that the term is one harmonic of several, and may diverge at a finite end by itself."""
        self.partial = partial
        self.problem, self.depth, self.chart = problem, depth, chart
        self.x, self.facts, self.name = problem.x, problem.facts, "z" if chart else problem.index.name
        self.ledger = Ledger(problem, depth)
        self.sudden = False
        """Whether the first terms outweigh the rest by more than any power of x."""
        self.alternates = (turn := alternation(problem.term, problem.index)) != 1
        smooth = replace(problem, term=problem.term.xreplace({turn: ONE}))
        self.term = chart.term(smooth, _z) if chart else smooth.term.subs(problem.index, _z)
        self.density = self.term * (chart.weight(_z) if chart else 1)

    def estimate(self) -> Estimate:
        problem = self.problem
        if self.chart:
            self.ledger.slow = self.chart.gamma != 1
            self.ledger.note(f"Write the term in z = {shown(self.chart.forward(problem.index))}.")
            if self.chart.gamma == 1:
                self.ledger.note(
                    "By Poisson's formula, poles off the real axis add a periodic function of the logarithm."
                )
        if not problem.discrete:
            self._outer(self.density, UNIT, self.name, Span(ZERO, problem.high))
            self._scales(self.density, -1, None, self.name)
            far = (self.density, 1) if problem.high == sp.oo else (self.density.subs(_z, 1 - _z), -1)
            self._scales(*far, None, self.name if problem.high == sp.oo else f"1 - {self.name}")
        elif problem.high == sp.oo:
            self._scales(self.density, 1, None, self.name)
            self._inner(problem, self.name)
        elif problem.high.has(self.x):
            self._finite_sum()
        else:
            self._fixed_length()
        found = self.ledger.total()
        plain = problem.high == sp.oo and not (self.sudden or self.alternates or self.chart or self.term.has(sp.I))
        if not plain or not is_harmonic(self.term.subs(_z, u), self.x, self.facts):
            return found
        reason = "These are the poles of the Mellin transform, which falls exponentially along vertical lines."
        return replace(found + Estimate(ZERO, (reason,)), formal=False)

    def _fixed_length(self) -> None:
        """A sum of many terms whose number stays fixed: the expansion of the term holds throughout."""
        problem, k = self.problem, self.problem.index
        if self.alternates or not problem.high.is_Integer:
            raise Unsupported("the number of terms is a parameter; give it a value")
        span = Span(problem.low - sp.S.Half, problem.high + sp.S.Half)
        expander, series = self._series(self.term, Series.of(u), span)
        if steep := expander.steep(series):
            rises = span.sign(sp.factor_terms(flat(steep[1].diff(u))), self.facts) > 0
            self._few(problem, problem.high if rises else problem.low, -1 if rises else 1, self.name)
        else:
            total = Region(
                series, lambda h: replace(problem, term=h.subs(u, k)).as_expr(), "Term by term", "the sum of", False
            )
            self.ledger.add(total)

    def _few(self, problem: Problem, start: Expr, step: int, name: str) -> None:
        self.sudden = True
        first = [problem.at(start + step * j) for j in range(self.depth + 1)]
        self.ledger.exact(sp.Add(*first[:-1], Remainder.of(first[-1])))
        self.ledger.note(f"From {name} = {start} on, each term is negligible beside the one before.")

    def _finite_sum(self) -> None:
        problem, k = self.problem, self.problem.index
        extra, length = problem.high.as_independent(self.x, as_Add=True)
        if not extra.is_Integer:
            extra, length = ZERO, problem.high
        expander, series = self._series(length, Series.of(u), Span())
        if series.exponent or sign((end := expander.lead(series)[0]).power, self.facts) <= 0:
            raise Unsupported("the number of terms does not grow like a power of x")
        self._outer(self.density.subs(_z, length * _z) * length, UNIT, self.name, Span(ZERO, ONE), length)
        self._scales(self.density, 1, end, self.name)
        self._scales(self.density.subs(_z, length - _z), 1, end, f"{shown(length)} - {self.name}")
        self._inner(problem, self.name)
        start = max(ONE, -extra)
        self.ledger.exact(sp.Add(*(problem.at(length - j) for j in range(-extra, start))))
        self._inner(problem.moved(length - k, start, sp.oo), f"{shown(length)} - {self.name}")

    def _series(self, expr: Expr, position: Series, span: Span, level: Order | None = None) -> tuple[Expander, Series]:
        return expanded(
            expr,
            {self.x: Series.of(ONE, Order(ONE)), _z: position},
            self.facts,
            self.depth + 2 * bool(level),
            span,
            level,
        )

    def _scales(self, density: Expr, direction: int, end: Order | None, name: str) -> None:
        for start, series, stop in walk(density, self.x, _z, direction, end, self.facts):
            if not stop:
                require_end(
                    self.problem, series, direction, not self.alternates and (direction > 0 or not self.partial)
                )
            self.ledger.gap(series, start, stop, direction, name)
            if stop and stop != end:
                self._outer(density, stop, name, Span())

    def _outer(self, density: Expr, scale: Order, name: str, span: Span, length: Expr = ONE) -> None:
        """The region in which the index is length · scale · u."""
        try:
            expander, series = self._series(density, Series.of(u, scale), span)
        except Vanishes as zero:
            raise Vanishes(
                zero.expr, zero.point * scale.at(self.x) if zero.point and name == self.name else None
            ) from zero
        series = expander.ring.scaled(series, ONE, scale)
        size = length * scale.at(self.x)
        if steep := expander.steep(series):
            if sign(steep[0].power, self.facts) <= 0 or (
                self.problem.discrete
                and steep[1].has(sp.I)
                and (sign(steep[0].power - scale.power - sp.degree(length, self.x), self.facts) >= 0)
            ):
                raise Unsupported("the term is exponential in log x, or oscillates from one index to the next")
            for point in stationary_points(steep[1], span, self.facts):
                self._peak(density, scale, point, steep[0], name, length)
            self.ledger.inexact = True
            return
        if self.alternates:
            if self.chart:
                raise Unsupported("the sum alternates over an exponential spectrum")
            tiny = tuple(order.times(Order(-4 * self.depth * ONE)) for order in expander.ring.largest(series.orders))
            self.ledger.add(Region(Series({}, tiny, series.exponent), lambda h: h, "", ""))
            return
        logarithm = sp.expand_log(sp.log(size))

        def value(h: Expr) -> Expr:
            if self.chart and sign(self.chart.gamma - 1, self.facts) > 0:
                raise Unsupported("the spectrum falls too fast for a sum to be an integral")
            found = finite_part(h, span.high == 1, self.facts)
            if found.has(log_scale) and self.ledger.slow:
                raise Unsupported("a pole meets a slowly varying factor")
            if self.chart and self.chart.gamma == 1:
                found += ripple(h, self.chart.rate, logarithm, self.x, self.facts)
            return found.subs(log_scale, logarithm)

        place = shown(sp.Symbol(f"({name})" if " " in name else name) / size)
        region = Region(
            series, value, f"For fixed u = {place}", f"the finite part of the integral over (0, {span.high}) of"
        )
        self.ledger.add(region, scale, self.chart)

    def _peak(self, density: Expr, scale: Order, point: Expr, height: Order, name: str, length: Expr) -> None:
        width = scale.times(height.raised(-sp.S.Half))
        if (
            self.chart
            or self.alternates
            or (self.problem.discrete and sign(width.power + sp.degree(length, self.x), self.facts) <= 0)
        ):
            raise Unsupported("the peak is too narrow for a sum to be an integral")
        expander, series = self._series(density, Series({scale: point, width: v}), LINE, height.raised(sp.S.Half))
        if expander.steep(series):
            raise Unsupported("the peak of the term drifts by more than its width")
        place = shown(length * (point * scale.at(self.x) + v * width.at(self.x)))
        series = expander.ring.scaled(series, ONE, width)
        self.ledger.add(
            Region(
                series, lambda h: gaussian(h, self.facts), f"At the peak, {name} = {place}", "the integral of", False
            )
        )

    def _inner(self, problem: Problem, name: str) -> None:
        """The region in which the index stays fixed. Terms at which the expansion breaks down are added singly."""
        for peeled in range(_MAX_PEELED + 1):
            try:
                return self._fixed(replace(problem, low=problem.low + peeled), name)
            except UnknownSign as error:
                if peeled and error.expr.has(sp.log, sp.Pow):
                    raise Unsupported(f"{error}; give the parameters values") from error
                raise
            except Unsupported:
                if peeled == _MAX_PEELED:
                    raise
                self.ledger.exact(problem.at(problem.low + peeled))
        return None

    def _fixed(self, problem: Problem, name: str) -> None:
        k, chart = problem.index, self.chart
        span = Span(chart.forward(problem.low) if chart else problem.low, closed=True)
        turn = alternation(problem.term, k)
        smooth = self.term if chart else problem.term.xreplace({turn: ONE}).subs(k, _z)
        if not chart and dies(smooth.subs(_z, u), span, self.x, self.facts):
            return
        expander, series = self._series(smooth, Series.of(u), span)
        if steep := expander.steep(series):
            if steep[1].has(sp.I):
                raise Unsupported("the term oscillates from one index to the next")
            slope = sp.factor_terms(flat(steep[1].diff(u)))
            if replace(span, closed=False).sign(slope, self.facts) < 0:
                self._few(problem, problem.low, 1, name)
            elif sign(steep[0].power, self.facts) <= 0 and not powers(steep[1], self.facts, u, 0).has(u):
                raise Unsupported("the term turns over where the index is a power of log x")
            return

        def value(h: Expr) -> Expr:
            back = sp.expand_log(h.subs(u, chart.forward(k)), force=True) if chart else h.subs(u, k)
            if turn == 1:
                return regularised(replace(problem, term=back, high=sp.oo))
            return turn.subs(k, 0) * regularised(replace(problem, term=(-1) ** k * back, high=sp.oo))

        operation = f"the finite part of the {'alternating ' * (turn != 1)}sum of"
        self.ledger.add(Region(series, value, f"For fixed u = {name}", operation, False))
