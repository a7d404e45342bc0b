"""Adaptive quadrature outwards from the marks of a survey, in the logarithm of the distance in log x."""

import heapq
from collections.abc import Iterator
from itertools import pairwise

from flint import arb, arb_mat, ctx

from bigtheta.numeric.summation.rays import GUARD, ONE, ZERO, Goal, Sampler, around, exponent
from bigtheta.numeric.summation.rules import chebyshev
from bigtheta.numeric.summation.survey import Survey, distance
from bigtheta.numeric.summation.work import Unreachable, spend

_MOST_PANELS, _DEEPEST = 6000, 60


class Rough(Exception):
    """A summand varies from one term to the next near this point, where it was taken to be smooth."""

    def __init__(self, survey: Survey, place: arb) -> None:
        self.survey, self.place = survey, place


def first_degree(bits: int) -> int:
    """A panel starts with this degree, and may double it twice."""
    return max(16, 1 << (bits // 5).bit_length())


class Flank:
    """x = mark · exp(width · (eˢ − 1)) for s ≥ 0. The width is negative to the left of the mark."""

    def __init__(self, survey: Survey, sampler: Sampler, mark: arb, width: arb) -> None:
        self.survey, self.sampler, self.mark, self.width = survey, sampler, mark, width
        self.fineness = max(0, -exponent(width))
        self.size = self.fineness + exponent(mark).bit_length()

    def bits(self, s: arb) -> int:
        """The precision that places a point up to s."""
        return self.survey.goal.bits + GUARD + max(self.fineness, int(1.5 * float(s)))

    def at(self, s: arb) -> tuple[arb, arb]:
        """x, and |d log x / ds|."""
        slope = self.width * s.exp()
        return (self.mark * (slope - self.width).exp()).mid(), abs(slope)

    def height(self, s: arb) -> tuple[arb, arb]:
        """x, and a bound on x·|f(x)|."""
        with ctx.workprec(self.bits(s)):
            x, slope = self.at(s)
        value = self.survey.sampler(x, self.size + int(1.5 * float(s)), self.survey.goal.tolerance / (x * slope * 256))
        return x, (value.abs_upper() * x).abs_upper() if value.is_finite() else arb("inf")


class Panel:
    """Until it is opened, it is bounded by the heights at its ends and those that the survey saw inside."""

    def __init__(self, flank: Flank, ends: tuple[arb, arb], heights: list[tuple[arb, arb]], depth: int = 0) -> None:
        self.flank, self.ends, self.heights, self.depth = flank, ends, heights, depth
        self.low, self.high = sorted(x for x, _ in heights)
        highest = max(heights[0][1], heights[1][1], flank.survey.highest(self.low, self.high))
        span = abs(flank.width) * ends[0].exp() * (ends[1] - ends[0]).expm1()
        self.value, self.error = ZERO, (4 * highest * span).abs_upper()
        self.bound, self.magnitude = self.error, ZERO
        self.values: list[arb] = []
        spend(25)

    def __lt__(self, other: "Panel") -> bool:
        return bool(self.error > other.error)

    def refined(self, goal: Goal) -> list["Panel"]:
        """Itself with more nodes, or its halves; nothing if neither would help."""
        degree, first = len(self.values) - 1, first_degree(goal.bits)
        if not self.values:
            (_, a), (_, b) = self.heights
            length = float(self.ends[1] - self.ends[0])
            if length > 12 or (length > 1 and max(a, b) > min(a, b) * arb((1, 3 * first))):
                return self._halves()
            return self._open(first, goal)
        if self.error < 16 * self.value.rad() or self.depth > _DEEPEST:
            return []
        rate = self.error / self.magnitude
        if degree < 4 * first and rate < 0.01 and self.magnitude * rate ** (4 * first // degree) < goal.tolerance:
            return self._open(2 * degree, goal)
        return self._halves()

    def _halves(self) -> list["Panel"]:
        (a, b), (left, right) = self.ends, self.heights
        with ctx.workprec(self.flank.bits(b) + self.depth):
            middle = ((a + b) / 2).mid()
        height = self.flank.height(middle)
        halves = ((a, middle), [left, height]), ((middle, b), [height, right])
        return [Panel(self.flank, ends, heights, self.depth + 1) for ends, heights in halves]

    def _open(self, degree: int, goal: Goal) -> list["Panel"]:
        flank, (a, b) = self.flank, self.ends
        # A polynomial of this degree could follow a period of one step, which the integral would not see.
        if flank.survey.ray.discrete and 3 * (self.high - self.low) < degree:
            raise Rough(flank.survey, self.low)
        bits, size = flank.bits(b), flank.size + int(1.5 * float(b))
        nodes, rows = chebyshev(degree, -(-bits // 128) * 128)
        with ctx.workprec(bits):
            length, sampler, values = b - a, flank.sampler, []
            tolerance = goal.tolerance / (16 * length)
            for i, node in enumerate(nodes):
                if self.values and i % 2 == 0:
                    values.append(self.values[i // 2])
                    continue
                x, slope = flank.at(a + length * node)
                slope *= x
                values.append(sampler(x, size, tolerance / slope) * slope)
            integral, *last = (rows * arb_mat(degree + 1, 1, values)).entries()
            if not integral.is_finite():
                raise Unreachable("it overflows, or is not a real number everywhere")
            self.values, self.magnitude = values, max(value.abs_upper() for value in values) * length
            self.value = integral * length + around(self.magnitude * arb((1, -goal.bits - 16)))
            self.error = (2 * length * sum(abs(coefficient) for coefficient in last)).abs_upper()
        if self.error * 1000 <= self.magnitude:
            goal.saw(abs(self.value) - self.error)
        else:
            self.error = max(self.error, self.bound, (4 * self.magnitude).abs_upper())
        return [self]


def laid_out(survey: Survey, sampler: Sampler, marks: list[tuple[arb, arb | None]]) -> Iterator[Panel]:
    """Panels from the first mark to the last. Each has a place and a width, which is None where the scan ends."""
    for (a, left), (b, right) in pairwise(marks):
        widths = [width for width in (left, right) if width is not None]
        fineness = max(exponent(a).bit_length(), exponent(b).bit_length()) - exponent(min(widths))
        with ctx.workprec(survey.goal.bits + 2 * GUARD + max(0, fineness)):
            span = distance(a, b)
            if left is not None and right is not None:
                if span < 4 * left and span < 4 * right:
                    left, right = min(left, right), None
                else:
                    span /= 2
            flanks = [
                (Flank(survey, sampler, mark, side * width), (span / width).log1p().mid())
                for mark, width, side in ((a, left, 1), (b, right, -1))
                if width is not None
            ]
        for flank, last in flanks:
            cuts = [ZERO, *(arb(s) for s in (2, 4, 8, 16, 64, 256) if s + 0.5 < last), last]
            heights = [flank.height(s) for s in cuts]
            for ends, pair in zip(pairwise(cuts), pairwise(heights), strict=True):
                yield Panel(flank, ends, list(pair))


def integrated(panels: list[Panel], goal: Goal) -> arb:
    """Refine the worst panel until all are good enough, and add them up with their errors."""
    heapq.heapify(panels)
    finished = []
    while panels and not panels[0].error <= goal.tolerance:
        if len(panels) + len(finished) > _MOST_PANELS:
            raise Unreachable("it oscillates too fast")
        worst = heapq.heappop(panels)
        parts = worst.refined(goal)
        if not parts:
            finished.append(worst)
            goal.saw(worst.error * arb((1, goal.bits)) * ONE)  # there is no use in doing better elsewhere
        for part in parts:
            heapq.heappush(panels, part)
    return sum((panel.value + around(panel.error) for panel in (*panels, *finished)), ZERO)
