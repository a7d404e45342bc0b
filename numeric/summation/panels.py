"""Adaptive quadrature outwards from the marks of a survey, in the logarithm of the distance in log x."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from bigtheta.numeric.summation.levin import levin
from bigtheta.numeric.summation.rays import GUARD, ZERO, Function, Goal, Sampler, Wave, around, exponent, size
from bigtheta.numeric.summation.rules import clenshaw_curtis, first_degree, nodes
from bigtheta.numeric.summation.samples import Samples, distance
from bigtheta.numeric.summation.work import Unreachable, spend

_MOST_PANELS, _DEEPEST = 6000, 60


class Rough(Exception):
    """A summand varies from one term to the next near this point, where it was taken to be smooth."""

    def __init__(self, samples: Samples, place: arb) -> None:
        self.samples, self.place = samples, place


class End(NamedTuple):
    s: arb
    x: arb
    height: arb


class Flank:
    """x = mark · exp(width · (eˢ − 1)) for s ≥ 0. The width is negative to the left of the mark."""

    def __init__(self, samples: Samples, mark: arb, width: arb) -> None:
        self.samples, self.mark, self.width = samples, mark, width
        self.fineness = max(0, -exponent(width))
        self.samplers: dict[Function, Sampler] = {}

    def bits(self, s: arb) -> int:
        """The precision that places a point up to s."""
        return self.samples.goal.bits + GUARD + max(self.fineness, int(1.5 * float(s)))

    def size(self, s: arb) -> int:
        return self.fineness + max(exponent(self.mark).bit_length(), int(1.5 * float(s)) - self.fineness)

    def at(self, s: arb) -> tuple[arb, arb]:
        """x, and |dx/ds|."""
        slope = self.width * s.exp()
        x = (self.mark * (slope - self.width).exp()).mid()
        return x, abs(slope) * x

    def end(self, s: arb, shared: arb | None = None) -> End:
        """Neighbours must end at the very same x: at a high frequency, the last bit decides the phase."""
        with ctx.workprec(self.bits(s)):
            x, slope = self.at(s)
        x = x if shared is None else shared
        value = self.samples.sampler(x, self.size(s), self.samples.goal.tolerance / (slope * 256))
        return End(s, x, (value.abs_upper() * x).abs_upper() if value.is_finite() else arb("inf"))

    def sampler(self, function: Function) -> Sampler:
        if function not in self.samplers:
            self.samplers[function] = Sampler(self.samples.ray, function, self.samples.goal.bits)
        return self.samplers[function]


class Panel:
    """Until it is opened, it is bounded by the heights at its ends and those that the survey saw inside."""

    def __init__(self, flank: Flank, a: End, b: End, depth: int = 0) -> None:
        self.flank, self.a, self.b, self.depth = flank, a, b, depth
        self.low, self.high = sorted((a.x, b.x))
        span = abs(flank.width) * a.s.exp() * (b.s - a.s).expm1()
        highest = max(a.height, b.height, flank.samples.highest(self.low, self.high))
        self.waves = flank.samples.ray.waves(self.low, self.high) if flank.samples.ray.waves else ()
        self.bound = (4 * highest * (span + 1 if flank.samples.ray.waves else span)).abs_upper()
        self.value, self.error, self.magnitude, self.rate, self.degree = ZERO, self.bound, ZERO, ZERO, 0
        self.values: list[arb] = []
        spend(25)

    def __lt__(self, other: "Panel") -> bool:
        return bool(self.error > other.error)

    def refined(self, goal: Goal) -> list["Panel"]:
        """Itself with more nodes, or its halves; nothing if neither would help."""
        first = first_degree(goal.bits)
        if not self.degree:
            (low, high), length = sorted((self.a.height, self.b.height)), float(self.b.s - self.a.s)
            steep = length > 12 or (length > 1 and high > low * arb((1, 3 * first)))
            return self._halves() if steep else self._opened(first, goal)
        if self.error < 16 * self.value.rad() or self.depth > _DEEPEST:
            return []
        doublings = (2 if self.waves else 4) * first // self.degree
        if doublings > 1 and self.rate < 0.01 and self.magnitude * self.rate**doublings < goal.tolerance:
            return self._opened(2 * self.degree, goal)
        if min(self.a.height, self.b.height) * self.rate > goal.tolerance and self._turns() > _MOST_PANELS:
            raise Unreachable("it oscillates too fast")
        return self._halves()

    def _turns(self) -> arb:
        """The most radians through which an angle passes that the panels have to follow."""
        samplers = map(self.flank.sampler, self.flank.samples.ray.angles)
        spans = (angle(self.high, size(self.high)) - angle(self.low, size(self.low)) for angle in samplers)
        return max((span.abs_lower() for span in spans), default=ZERO)

    def _halves(self) -> list["Panel"]:
        with ctx.workprec(self.flank.bits(self.b.s) + self.depth):
            middle = self.flank.end(((self.a.s + self.b.s) / 2).mid())
        return [Panel(self.flank, a, b, self.depth + 1) for a, b in pairwise((self.a, middle, self.b))]

    def _opened(self, degree: int, goal: Goal) -> list["Panel"]:
        flank, ray = self.flank, self.flank.samples.ray
        # A polynomial of this degree could follow a period of one step, which the integral would not see.
        if ray.discrete and 3 * (self.high - self.low) < degree:
            raise Rough(flank.samples, self.low)
        with ctx.workprec(flank.bits(self.b.s)):
            length = self.b.s - self.a.s
            places = [flank.at(self.a.s + length * node) for node in nodes(degree)]
            places = [(x, slope * length) for x, slope in places]
            spend(3 * degree)
            if not self._oscillating(self.waves, places, goal):
                known = self.values
                self.values = self._sampled(ray.value, places[1::2] if known else places, goal.tolerance / 16)
                if known:
                    self.values = [*(v for pair in zip(known, self.values, strict=False) for v in pair), known[-1]]
                self.value, self.error, self.magnitude = clenshaw_curtis(self.values)
                self.rate = self.error / self.magnitude
            if not self.value.is_finite():
                raise Unreachable("it overflows, or is not a real number everywhere")
            self.value += around(self.magnitude * arb((1, -goal.bits - 16)))
        self.degree = degree
        if self.error * 1000 <= self.magnitude:
            goal.saw(abs(self.value) - self.error)
        else:
            self.error = max(self.error, self.bound, (4 * self.magnitude).abs_upper())
        return [self]

    def _sampled(self, function: Function, places: list[tuple[arb, arb]], tolerance: arb) -> list[arb]:
        sampler, bits = self.flank.sampler(function), self.flank.size(self.b.s)
        return [sampler(x, bits, tolerance / slope) * slope for x, slope in places]

    def _oscillating(self, waves: Sequence[Wave], places: list[tuple[arb, arb]], goal: Goal) -> bool:
        """Integrate wave by wave, if one of them is too fast for the nodes."""
        frequencies = [self._sampled(wave.frequency, places, arb((1, -goal.bits - 8))) for wave in waves]
        fast = [any(abs(w) > 0.7 * len(places) for w in own) for own in frequencies]
        if not any(fast):
            return False
        self.values, self.value, self.error, self.magnitude, left = [], ZERO, ZERO, ZERO, ZERO
        for wave, own, is_fast in zip(waves, frequencies, fast, strict=True):
            if self.flank.samples.ray.discrete and not all(
                abs(w) < 2 * d for w, (_, d) in zip(own, places, strict=True)
            ):
                raise Rough(self.flank.samples, self.low)
            if is_fast:
                amplitudes = self._sampled(wave.amplitude, places, goal.tolerance / 16)
                p = levin(amplitudes, [w * self.flank.width.sgn() for w in own], goal.tolerance)
                if p is None:
                    self.error, self.rate = self.bound, arb(1)
                    return True
                first, last = (self.flank.sampler(wave.turn)(end.x, size(end.x)) for end in (self.a, self.b))
                value = (p.last * last - p.first * first).real + around(p.noise)
                error, magnitude = p.error, p.magnitude
                self.error += ZERO if p.solved else 8 * magnitude
            else:
                value, error, magnitude = clenshaw_curtis(self._sampled(wave.value, places, goal.tolerance / 16))
            self.value, self.magnitude, left = self.value + value, self.magnitude + magnitude, left + error
        self.error, self.rate = (self.error + left).abs_upper(), left / self.magnitude
        return True


def laid_out(samples: Samples, marks: list[tuple[arb, arb | None]]) -> Iterator[Panel]:
    """Panels from the first mark to the last. Each has a place and a width, which is None where the scan ends."""
    for (a, left), (b, right) in pairwise(marks):
        least = min(width for width in (left, right) if width is not None)
        fineness = max(exponent(a).bit_length(), exponent(b).bit_length()) - exponent(least)
        with ctx.workprec(samples.goal.bits + 2 * GUARD + max(0, fineness)):
            span = distance(a, b)
            if left is None:
                sides = [(b, -least, a)]
            elif right is None or span < 4 * least:
                sides = [(a, least, b)]
            else:
                span /= 2
                middle = (a * span.exp()).mid()
                sides = [(a, left, middle), (b, -right, middle)]
            flanks = [(Flank(samples, mark, w), (span / abs(w)).log1p().mid(), end) for mark, w, end in sides]
        for flank, last, end in flanks:
            inner = [flank.end(arb(s)) for s in (2, 4, 8, 16, 64, 256) if s + 0.5 < last]
            for ends in pairwise((flank.end(ZERO, flank.mark), *inner, flank.end(last, end))):
                yield Panel(flank, *ends)


def integrated(panels: list[Panel], goal: Goal) -> arb:
    """Refine the worst panel until all are good enough, and add them up with their errors."""
    heapq.heapify(panels)
    finished: list[Panel] = []
    while panels and not panels[0].error <= goal.tolerance:
        if len(panels) + len(finished) > _MOST_PANELS:
            raise Unreachable("it oscillates too fast")
        worst = heapq.heappop(panels)
        parts = worst.refined(goal)
        if not parts:
            finished.append(worst)
            goal.saw(worst.error * arb((1, goal.bits)))  # there is no use in doing better elsewhere
        for part in parts:
            heapq.heappush(panels, part)
    return sum((panel.value + around(panel.error) for panel in (*panels, *finished)), ZERO)
