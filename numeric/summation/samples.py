"""The points at which a ray has been looked at, and what they say about the rest of it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from math import prod
from operator import attrgetter

from flint import arb, ctx

from bigtheta.numeric.summation.rays import ONE, ZERO, Goal, Ray, Sampler, around, exponent, size
from bigtheta.numeric.summation.work import Diverges, Unreachable, spend

DEPTH = 1200
"""The bits to which a point can be located."""
_FARTHEST = 1500
_OFFSET = arb(37) / 32
"""Keeps the scan of an integrand off round numbers, at which it may be 0/0."""
_PLACE = attrgetter("x")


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

    def mark(self, width: arb) -> None:
        self.width = min(width.abs_upper(), ONE if self.width is None else self.width)

    def is_level_with(self, other: "Sample") -> bool:
        return bool(self.height <= 8 * other.height and other.height <= 8 * self.height)


class Samples:
    """In increasing order. Between two of them the function is taken to be monotone."""

    def __init__(self, ray: Ray, goal: Goal) -> None:
        self.ray, self.goal = ray, goal
        self.sampler = Sampler(ray, ray.envelope or ray.value, 12)
        self.gaps: list[tuple[arb, arb, arb]] = []
        """The ends of tiny intervals around kinks, and a bound on f inside."""
        reach = min(_FARTHEST, 2 * ray.scale + 8 * goal.bits) if ray.scale < _FARTHEST else 8 * goal.bits + 300
        self.reach = max(reach, ray.scale.bit_length() + 64)
        """The scan ends at 2^(2^reach)."""
        self.all = [Sample(x) for x in self._scan()]

    def _scan(self) -> list[arb]:
        ray, powers = self.ray, [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 1024, 4096]
        powers += [1 << (1 << j) for j in range(4, 11) if 3 << j < 2 * self.reach] + [1 << self.reach]
        if ray.discrete:
            points = [ONE, arb(3), arb(6), *(arb((1, power)) for power in powers)]
        else:
            points = [_OFFSET * arb((1, power)) for power in (0, *powers, *(-power for power in powers))]
        if ray.length is not None:
            end = ray.length.mid()
            points += [_OFFSET * arb((1, exponent(end) - power)) for power in (2, 3, 4, 6, 10, 20, 60, 300)]
            points = [x.floor() for x in points if x >= 1] if ray.discrete else points
            points = [*(x for x in points if x < end), end]
        points.sort()
        return [points[0], *(b for a, b in pairwise(points) if a < b)]

    def glance(self) -> None:
        """Look at every point once, with few bits."""
        for sample in self.all:
            self._record(sample, self.sampler.once(sample.x, 64 + size(sample.x)))
        self.weigh()

    def measure(self, sample: Sample) -> Sample:
        tolerance = self.goal.tolerance / (sample.x * self._weight(sample) * 4)
        self._record(sample, self.sampler(sample.x, size(sample.x), tolerance))
        return sample

    def _record(self, sample: Sample, value: arb) -> None:
        spend(4)
        sample.height = (value.abs_upper() * sample.x).abs_upper() if value.is_finite() else arb("inf")
        sample.known = value.rel_accuracy_bits() >= 4
        sample.least = (value.abs_lower() * sample.x).abs_lower() if sample.known else ZERO
        if self.ray.envelope and not sample.known and value.is_finite():
            # The ball may be wide because the function oscillates, and not for want of bits.
            coarse, fine = (self.sampler.once(sample.x, bits + size(sample.x)) for bits in (400, 700))
            sample.known = fine.is_finite() and bool(2 * fine.rad() > coarse.rad())
        if self.ray.discrete:
            self.goal.saw(sample.least / sample.x)

    def add(self, x: arb, *, measured: bool = True) -> Sample:
        i = bisect_left(self.all, x, key=_PLACE)
        if i == len(self.all) or self.all[i].x != x:
            self.all.insert(i, self.measure(Sample(x)) if measured else Sample(x))
        return self.all[i]

    def weigh(self) -> None:
        """Tell the goal of the mass that there must be between neighbours."""
        for a, b in pairwise(self.all if self.ray.twist is None else ()):
            if a.least > self.goal.mass and b.least > self.goal.mass:
                self.goal.saw(min(a.least, b.least) * distance(a.x, b.x).min(ONE))

    def is_negligible(self, sample: Sample) -> bool:
        return bool(sample.height * self._weight(sample) <= self.goal.tolerance)

    def _weight(self, sample: Sample) -> arb:
        """Far more than the length in log x for which a sample stands."""
        return 2**20 * (1 / sample.x if self.ray.twist else arb(abs(exponent(sample.x)) + 1) ** 2)

    def term(self, sample: Sample) -> arb:
        """A bound on |f| there and, in a sum, a few steps before: f may be 0 by chance, or its height that of waves."""
        x, sampler = sample.x, Sampler(self.ray, self.ray.value, 0)
        with ctx.workprec(DEPTH + size(x)):
            places = [x, *(y for y in (x - 1, x - 3) if self.ray.discrete and y.is_exact() and y >= 1)]
        values = (sampler(y, size(y), self.goal.tolerance / 256).abs_upper() for y in places)
        return reduce(arb.max, values, sample.height / x)

    def highest(self, low: arb, high: arb) -> arb:
        """The greatest height between two points."""
        first, last = bisect_left(self.all, low, key=_PLACE), bisect_right(self.all, high, key=_PLACE)
        return max((sample.height for sample in self.all[first:last]), default=ZERO)

    def beyond(self, side: int) -> arb:
        """A ball around what lies past the first sample (−1) or the last (1), from the decay in log log x."""
        inner, outer = self.all[-2:] if side > 0 else self.all[1::-1]
        near, far = (abs(exponent(sample.x)) + 1 for sample in (inner, outer))
        # The mass for each unit of log log x. Of waves, it is enough that the terms or the heights fall to 0.
        before, after = (1 / inner.x, 1 / outer.x) if self.ray.twist else (near, far)
        falls = inner.known and outer.height * after * 256 <= inner.height * before
        if falls or (self.is_negligible(outer) and not (outer.known and inner.known)):
            return around(outer.height * after * far.bit_length())
        soars = outer.least * after > inner.height * before * 2**64 and (
            not self.ray.waves or outer.least > inner.height
        )
        endless = soars or (far.bit_length() >= self.reach and self._keeps_up(inner.x, outer.x))
        if endless and self.ray.decisive and self.ray.scale < _FARTHEST // 2 and not self._alternates():
            raise Diverges("its terms do not fall fast enough" if self.ray.discrete else "it has no limit")
        raise Unreachable("it converges too slowly, if at all")

    def _alternates(self) -> bool:
        """The scan is of even numbers, and binomial(−½, k) does not show its signs in its form."""
        places = (arb(2**16), arb(2**16 + 1)) if self.ray.discrete else ()
        return bool(prod(self.sampler(x, 20) for x in places) < 0)

    def _keeps_up(self, inner: arb, outer: arb) -> bool:
        """Whether that mass does not fall, not even by a power as small as the constants."""
        bits = 2 * min(self.ray.scale, _FARTHEST) + 40

        def mass(x: arb) -> arb:
            value = abs(self.sampler.once(x, bits + 64 + size(x)))
            return value if self.ray.twist else value * x if self.ray.waves else value * x * abs(x.log())

        with ctx.workprec(bits + 64):
            return bool(mass(outer) > mass(inner) * (1 - arb((1, -bits))))

    def between(self, a: arb, b: arb) -> arb | None:
        """A simple point that halves a search; None if there is no whole number between two of a sum."""
        spend(5)
        low, high = exponent(a), exponent(b)
        if high - low > 2:
            near, far = sorted((abs(low).bit_length(), abs(high).bit_length()))
            power = (low + high) // 2 if far - near < 3 else (1 if high > -low else -1) << (near + far) // 2
            x = arb((1, power - 1))
            return x if self.ray.discrete else x * _OFFSET
        with ctx.workprec(max(a.bits(), b.bits()) + 8):
            gap = b - a
            if self.ray.discrete and gap < 2:
                return None
            ctx.prec = max(2, high - exponent(gap)) + 6
            if ctx.prec > DEPTH:
                raise Unreachable("it changes on too fine a scale")
            x = ((a + b) / 2).mid()
            return x.floor() if self.ray.discrete else x


def distance(a: arb, b: arb) -> arb:
    """log(b/a), accurate however near they are."""
    return ((b - a) / a).log1p()
