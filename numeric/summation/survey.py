"""Where a function has its mass and changes its course: a scan on a log-log scale, then bisection."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from flint import arb, ctx

from bigtheta.numeric.summation.rays import GUARD, ONE, ZERO, Function, Goal, Ray, Sampler, around, exponent, size
from bigtheta.numeric.summation.work import Diverges, Unreachable, spend

_DEPTH, _FARTHEST, _QUARTERS = 1200, 1500, 64
_OFFSET = arb(37) / 32
"""Keeps the scan of an integrand off round numbers, at which it may be 0/0."""


@dataclass
class Sample:
    x: arb
    height: arb = ZERO
    """An upper bound on x·|f(x)|, the mass for each unit of log x."""
    least: arb = ZERO
    known: bool = False
    """Whether f(x) is known to a few bits."""
    width: arb | None = None
    """Makes it a mark: within this distance in log x, the function changes little."""


class Survey:
    """Samples in increasing order, between which the function is taken to be monotone."""

    def __init__(self, ray: Ray, goal: Goal) -> None:
        self.ray, self.goal = ray, goal
        self.sampler = Sampler(ray.envelope or ray.value, ray.cost + 6, 12)
        self.gaps: list[tuple[arb, arb, arb]] = []
        """The ends of tiny intervals around kinks, and a bound on f inside."""
        self.reach = min(_FARTHEST, 2 * ray.scale + 8 * goal.bits) if ray.scale < _FARTHEST else 400 + goal.bits
        self.reach = max(self.reach, ray.scale.bit_length() + 64)
        self.samples = [Sample(x) for x in self._scan()]
        self._knees(self.samples[:], measured=False)
        for sample in self.samples:
            self._record(sample, self.sampler.once(sample.x, 64 + size(sample.x)))
        self._weigh()

    def complete(self) -> None:
        """Once every ray has had a first look, and so the goal knows what is negligible."""
        self._sharpen()
        if self.ray.smooth:
            for edge in self.ray.edges:
                self._edges(edge, _sign)
            for angle in self.ray.angles:
                self._edges(angle, _quarter)
            if self.gaps:
                self._knees(self.samples[:], measured=True)
            if self.ray.length is not None:
                self._probe(self.samples[-1], -1)
            self._peaks()
        self._weigh()

    def highest(self, low: arb, high: arb) -> arb:
        """The greatest height among the samples between two points."""
        first, last = bisect_left(self.samples, low, key=_place), bisect_right(self.samples, high, key=_place)
        return max((sample.height for sample in self.samples[first:last]), default=ZERO)

    def beyond(self, side: int) -> arb:
        """A ball around what lies past the first sample (−1) or the last (1), from the decay in log log x."""
        inner, outer = self.samples[-2:] if side > 0 else self.samples[1::-1]
        near, far = (abs(exponent(sample.x)) + 1 for sample in (inner, outer))
        if self.negligible(outer, margin=far.bit_length() + 8) and not (outer.known and outer.height > inner.height):
            if not (outer.known and inner.known) or outer.height * far * 256 <= inner.least * near:
                return around(outer.height * far * far.bit_length())
        elif outer.least * far * 1.01 > inner.height * near > 0 and self.ray.scale < _FARTHEST // 2:
            if far.bit_length() >= self.reach or outer.least > inner.height * 2**64:
                raise Diverges("its terms do not fall fast enough" if self.ray.discrete else "it has infinite mass")
        if outer.known and outer.height * far * 256 <= inner.least * near:
            return around(outer.height * far * far.bit_length())
        raise Unreachable("it converges too slowly, if at all")

    def negligible(self, sample: Sample, margin: int = 0) -> bool:
        return bool(sample.height * (abs(exponent(sample.x)) + 1 << margin) <= self.goal.tolerance)

    def _scan(self) -> list[arb]:
        ray, powers = self.ray, [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 1024, 4096]
        bits = 16
        while bits < self.reach // 1.5:
            powers.append(1 << bits)
            bits *= 2
        powers.append(1 << self.reach)
        if ray.discrete:
            points = [ONE, arb(3), arb(6), *(arb((1, power)) for power in powers)]
        else:
            points = [_OFFSET * arb((1, power)) for power in (0, *powers, *(-power for power in powers))]
        if ray.length is not None:
            end = ray.length.mid()
            top = exponent(end)
            points += [_OFFSET * arb((1, top - power)) for power in (2, 3, 4, 6, 10, 20, 60, 300)]
            points = [x.floor() for x in points if x >= 1] if ray.discrete else points
            points = [*(x for x in points if x < end), end]
        points.sort()
        return [points[0], *(b for a, b in pairwise(points) if a < b)]

    def _record(self, sample: Sample, value: arb) -> None:
        sample.height = (value.abs_upper() * sample.x).abs_upper() if value.is_finite() else arb("inf")
        sample.known = value.rel_accuracy_bits() >= 4
        sample.least = (value.abs_lower() * sample.x).abs_lower() if sample.known else ZERO
        if self.ray.envelope and value.is_finite() and value.mid().is_zero() and self._blurred(sample.x, value):
            sample.known, sample.least = True, sample.height
        if self.ray.discrete:
            self.goal.saw(sample.least / sample.x)

    def _blurred(self, x: arb, value: arb) -> bool:
        """Whether the ball is wide because the function oscillates, and not for want of bits."""
        return bool(2 * self.sampler.once(x, 200 + size(x)).rad() > value.rad())

    def _measure(self, sample: Sample) -> None:
        tolerance = self.goal.tolerance / (sample.x * (abs(exponent(sample.x)) + 1 << 20))
        self._record(sample, self.sampler(sample.x, size(sample.x), tolerance))

    def _add(self, x: arb, *, measured: bool = True) -> Sample:
        i = bisect_left(self.samples, x, key=_place)
        if i == len(self.samples) or self.samples[i].x != x:
            self.samples.insert(i, Sample(x))
            if measured:
                self._measure(self.samples[i])
        return self.samples[i]

    def _weigh(self) -> None:
        if not self.ray.waves:  # which cancel, so that their height says nothing
            for a, b in pairwise(self.samples):
                if a.known and b.known:
                    self.goal.saw(min(a.least, b.least) * distance(a.x, b.x).min(ONE))

    def _sharpen(self) -> None:
        """Spend bits on the samples that matter, and end the scan where it overflows or cancels for good."""
        for side in (1, -1):
            unbounded = self.ray.length is None if side > 0 else not self.ray.discrete
            outwards = [sample for sample in self.samples[::side] if (sample.x >= 1) == (side > 0)]
            for i, sample in enumerate(outwards):
                if not (sample.known or self.negligible(sample, 20)):
                    self._measure(sample)
                    if sample.known:
                        self._weigh()
                    elif unbounded and i > 2 and not sample.height.is_finite():
                        break
            while unbounded and len(self.samples) > 3:
                last = self.samples[-1 if side > 0 else 0]
                if last.known or self.negligible(last, 20):
                    break
                if last.width is not None:
                    raise Unreachable("it cannot be evaluated at a point where it changes its course")
                self.samples.pop(-1 if side > 0 else 0)
        if not all(sample.height.is_finite() for sample in self.samples):
            raise Unreachable("it overflows, or is not a real number everywhere")

    def _between(self, a: arb, b: arb) -> arb | None:
        """A simple point that halves the search; None if there is no whole number between those of a sum."""
        spend(4)
        low, high = exponent(a), exponent(b)
        if high - low > 2:
            near, far = sorted((abs(low).bit_length(), abs(high).bit_length()))
            power = (low + high) // 2 if far - near < 3 else (1 if high > -low else -1) << (near + far) // 2
            x = arb((1, power - 1))
            return x if self.ray.discrete else x * _OFFSET
        bits = max(a.bits(), b.bits()) + 8
        with ctx.workprec(bits):
            gap = b - a
            if self.ray.discrete and gap < 2:
                return None
            ctx.prec = max(2, high - exponent(gap)) + 6
            if ctx.prec > _DEPTH:
                raise Unreachable("it changes on too fine a scale")
            x = ((a + b) / 2).mid()
            return x.floor() if self.ray.discrete else x

    def _knees(self, samples: list[Sample], *, measured: bool) -> None:
        for knee in self.ray.knees if self.ray.smooth else ():
            sampler = Sampler(knee, 4, 0)

            def at(x: arb, sampler: Sampler = sampler) -> arb:
                value = abs(sampler.once(x, 64 + size(x)))
                return value if value > 1 or value < 1 or not value.is_finite() else abs(sampler(x, size(x)))

            values = [(sample.x, at(sample.x)) for sample in samples]
            for (a, left), (b, right) in pairwise((x, value) for x, value in values if value >= 1 or value < 1):
                if (left < 1) == (right < 1):
                    continue
                while not (b < 4 * a and left < 3 * right and right < 3 * left) and (x := self._between(a, b)):
                    value = at(x)
                    if not (value < 1 or value >= 1):
                        a, b = (x, b) if value.is_finite() and value.rad() < 1 else (a, b)
                        break
                    a, left, b, right = (x, value, b, right) if (value < 1) == (left < 1) else (a, left, x, value)
                self._add(b, measured=measured)
                _mark(self._add(a, measured=measured), distance(a, b))

    def _edges(self, edge: Function, state: Callable[[arb], int | None]) -> None:
        sampler = Sampler(edge, 4, 0)

        def at(x: arb) -> int | None:
            found = state(sampler.once(x, 64 + size(x)))
            return state(sampler.once(x, 500 + 2 * size(x))) if found is None else found

        states = [(sample.x, found) for sample in self.samples if (found := at(sample.x)) is not None]
        pending = [(*left, *right, 0) for left, right in pairwise(states) if left[1] != right[1]]
        while pending:
            a, left, b, right, steps = pending.pop()
            x = self._between(a, b)
            if self._enclosed(a, b, last=x is None) if x is None or (steps % 12 == 4 and b < 2 * a) else False:
                continue
            assert x is not None
            if (middle := at(x)) is None:  # right on the edge
                x = self._between(a, x) or self._between(x, b)
                if x is None or (middle := at(x)) is None:
                    if self._enclosed(a, b, last=x is None):
                        continue
                    raise Unreachable("a kink or a peak cannot be located")
            halves = (a, left, x, middle, steps + 1), (x, middle, b, right, steps + 1)
            pending += [half for half in halves if half[1] != half[3]]

    def _enclosed(self, a: arb, b: arb, *, last: bool) -> bool:
        """Make a gap of [a, b] if all that it can hold is negligible."""
        bits = self.goal.bits + GUARD + max(size(a), size(b))
        with ctx.workprec(bits):
            value, width = self.sampler.once(a.union(b), bits + self.sampler.extra), b - a
            if not (last or value.is_finite()):
                return False
            self.goal.saw(self.sampler.once(a, bits + self.sampler.extra).abs_lower() * width)
        if not (last or value.abs_upper() * width <= self.goal.tolerance):
            return False
        self.gaps.append((a, b, value.abs_upper()))
        self._probe(self._add(a), -1)
        self._probe(self._add(b), 1)
        return True

    def _probe(self, mark: Sample, side: int) -> None:
        """Close in on a point from one side until the function is level, and make it a mark."""
        power = 1
        while True:
            with ctx.workprec(power + 8 + mark.x.bits()):
                step = mark.x * arb((side, -power))
                x = (mark.x + step).floor() if self.ray.discrete else (mark.x + step).mid()
            if self.ray.discrete and abs(step) < 2:
                break
            if self.samples[0].x < x < self.samples[-1].x:
                other = self._add(x)
                if _level(mark, other) or (self.negligible(mark) and (power > 32 or not other.height > mark.height)):
                    break
                if power > self.goal.bits and mark.height < other.height < self.goal.mass * 2**self.goal.bits:
                    if other.height * arb((1, -power)) < self.goal.tolerance:  # the function is 0 at the mark
                        break
            if power > _DEPTH:
                raise Unreachable("it changes on too fine a scale")
            power = 2 * power if power < 32 else power + 32
        _mark(mark, ONE if power == 1 else arb((1, -power)))

    def _peaks(self) -> None:
        triples = list(zip(self.samples, self.samples[1:], self.samples[2:], strict=False))
        for a, top, b in triples:
            if not (top.height > a.height and top.height >= b.height) or _underflowed(top):
                continue
            if _level(top, a) and _level(top, b):
                continue
            while not (_level(top, a) and _level(top, b)):
                left, right = distance(a.x, top.x), distance(top.x, b.x)
                if self.negligible(top) and not top.known and top.height < 2**64 * min(a.height, b.height):
                    break
                sides = [(a, top), (top, b)][:: 1 if left > right else -1]
                x = self._between(sides[0][0].x, sides[0][1].x) or self._between(sides[1][0].x, sides[1][1].x)
                if x is None or min(left, right) < 2**-20 * max(left, right) < 2**-20 and top.width is not None:
                    break
                self._measure(new := Sample(x))
                if not new.height.is_finite():
                    raise Unreachable("it cannot be evaluated near a peak")
                if new.height > top.height:
                    a, top, b = (a, new, top) if x < top.x else (top, new, b)
                else:
                    a, b = (new, b) if x < top.x else (a, new)
            for sample in (a, b):
                self._add(sample.x)
            _mark(self._add(top.x), distance(a.x, b.x))


def distance(a: arb, b: arb) -> arb:
    """log(b/a), accurate however near they are."""
    return ((b - a) / a).log1p()


def _place(sample: Sample) -> arb:
    return sample.x


def _mark(sample: Sample, width: arb) -> None:
    sample.width = min(width.abs_upper(), ONE if sample.width is None else sample.width)


def _level(a: Sample, b: Sample) -> bool:
    return bool(a.height <= 8 * b.height and b.height <= 8 * a.height)


def _underflowed(sample: Sample) -> bool:
    return not sample.known and exponent(sample.height).bit_length() > 100 + size(sample.x)


def _sign(value: arb) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else None


def _quarter(angle: arb) -> int | None:
    if abs(angle) > _QUARTERS * 1.6:
        return _QUARTERS if angle > 0 else -_QUARTERS
    with ctx.workprec(angle.bits() + 64):
        count = (2 * angle / arb.pi()).floor().unique_fmpz() if angle.is_finite() else None
    return None if count is None else max(-_QUARTERS, min(_QUARTERS, int(count)))
