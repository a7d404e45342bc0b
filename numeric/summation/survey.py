"""Where a function has its mass and changes its course: a scan on a log-log scale, then bisection."""

from collections.abc import Callable
from itertools import pairwise

from flint import arb, ctx

from bigtheta.numeric.summation.rays import GUARD, ONE, Function, Goal, Ray, Sampler, exponent, size
from bigtheta.numeric.summation.samples import DEPTH, Sample, Samples, distance
from bigtheta.numeric.summation.work import Unreachable

_QUARTERS = 64


def surveyed(rays: list[Ray], goal: Goal) -> list[Samples]:
    """Samples of each ray, marked at its knees, kinks and peaks."""
    found = [Samples(ray, goal) for ray in rays]
    for samples in found:  # first a look at all, so that the goal knows what is negligible
        _knees(samples, measured=False)
        samples.glance()
    for samples in found:
        _sharpen(samples, 1)
        _sharpen(samples, -1)
        if not all(sample.height.is_finite() for sample in samples.all):
            raise Unreachable("it overflows, or is not a real number everywhere")
        if samples.ray.smooth:
            _features(samples)
        samples.weigh()
    return found


def _features(samples: Samples) -> None:
    ray = samples.ray
    for guides, state, settle in (
        (ray.ticks, _quarter, _seen),
        (ray.edges, _sign, _enclosed),
        (ray.angles, _quarter, _enclosed),
    ):
        for guide in guides:
            _edges(samples, guide, state, settle)
    for slope in ray.slopes:
        _edges(samples, slope, _sign, _stationary(slope), falling=True)
    for frequency in ray.frequencies:
        _edges(samples, frequency, _sign, _stationary(frequency))
    if samples.gaps:
        _knees(samples, measured=True)
    if ray.length is not None:
        _probe(samples, samples.all[-1], -1)
    for a, top, b in list(zip(samples.all, samples.all[1:], samples.all[2:], strict=False)):
        if top.height > a.height and top.height >= b.height:
            _peak(samples, a, top, b)


def _sharpen(samples: Samples, side: int) -> None:
    """Spend bits on the samples that matter, and end the scan where it overflows or cancels for good."""
    unbounded, end = (samples.ray.length is None, -1) if side > 0 else (not samples.ray.discrete, 0)

    def settled(sample: Sample) -> bool:
        return sample.known or samples.is_negligible(sample)

    for i, sample in enumerate([sample for sample in samples.all[::side] if (sample.x >= 1) == (side > 0)]):
        if not settled(sample):
            if samples.measure(sample).known:
                samples.weigh()
            elif unbounded and i > 2 and not sample.height.is_finite():
                break
    if not unbounded or settled(samples.all[end]):
        return
    far = samples.all[end].x
    rising = any(
        side * Sampler(samples.ray, slope, 0).once(far, 64 + size(far)) * far > 2**20 for slope in samples.ray.slopes
    )
    while len(samples.all) > 3 and not settled(samples.all[end]):
        if samples.all.pop(end).width is not None:
            raise Unreachable("it cannot be evaluated at a point where it changes its course")
    if rising and samples.is_negligible(samples.all[end]):
        raise Unreachable("it grows again where it overflows")
    last = samples.all[end].x
    for power in (4, 8, 32, 256):
        if settled(sample := samples.measure(Sample(last.mid() * arb((1, side * power))))) and sample.x.is_exact():
            samples.all.insert(len(samples.all) if side > 0 else 0, sample)


def _knees(samples: Samples, *, measured: bool) -> None:
    places = [sample.x for sample in samples.all]
    for knee in samples.ray.knees if samples.ray.smooth else ():
        sampler = Sampler(samples.ray, knee, 0, cost=2)

        def at(x: arb, sampler: Sampler = sampler) -> arb:
            value = abs(sampler.once(x, 64 + size(x)))
            return value if value >= 1 or value < 1 or not value.is_finite() else abs(sampler(x, size(x)))

        values = [(x, value) for x in places if (value := at(x)) >= 1 or value < 1]
        for (a, left), (b, right) in pairwise(values):
            if (left < 1) == (right < 1):
                continue
            while not (b < 4 * a and left < 3 * right and right < 3 * left) and (x := samples.between(a, b)):
                value = at(x)
                if not (value < 1 or value >= 1 or value.rad() < 0.01):
                    break
                same = (value.mid() < 1) == (left.mid() < 1)
                a, left, b, right = (x, value, b, right) if same else (a, left, x, value)
            samples.add(b, measured=measured)
            samples.add(a, measured=measured).mark(distance(a, b))


def _edges(
    samples: Samples,
    guide: Function,
    state: Callable[[arb], int | None],
    settle: Callable[[Samples, arb, arb, bool], bool],
    *,
    falling: bool = False,
) -> None:
    """Close in on every change in the state of a guide, until `settle` accepts the interval."""
    sampler = Sampler(samples.ray, guide, 0, cost=2)

    def states(places: list[arb]) -> list[tuple[arb, int]]:
        found = [(x, state(sampler.once(x, 64 + size(x)))) for x in places]
        found = [(x, state(sampler.once(x, 500 + 2 * size(x))) if own is None else own) for x, own in found]
        return [(x, own) for x, own in found if own is not None]

    def changes(points: list[tuple[arb, int]], steps: int) -> list[tuple[tuple[arb, int], tuple[arb, int], int]]:
        return [(a, b, steps) for a, b in pairwise(points) if a[1] > b[1] or (a[1] < b[1] and not falling)]

    pending = changes(states([sample.x for sample in samples.all]), 0)
    while pending:
        left, right, steps = pending.pop()
        a, b = left[0], right[0]
        x = samples.between(a, b)
        if (x is None or (steps % 12 == 4 and b < 2 * a)) and settle(samples, a, b, x is None):
            continue
        inner = states([x]) or states([y for y in (samples.between(a, x), samples.between(x, b)) if y is not None])
        if not inner and not settle(samples, a, b, samples.ray.discrete and bool(b - a < 4)):
            raise Unreachable("a kink or a peak cannot be located")
        pending += changes([left, *inner, right], steps + 1) if inner else []


def _enclosed(samples: Samples, a: arb, b: arb, last: bool) -> bool:
    """Make a gap of [a, b] if all that it can hold is negligible."""
    goal, sampler = samples.goal, Sampler(samples.ray, samples.ray.value, 0)
    bits = goal.bits + GUARD + max(size(a), size(b)) + samples.sampler.extra
    with ctx.workprec(bits):
        bound, width = sampler.once(a.union(b), bits).abs_upper(), b - a
    if bound.is_finite() and not samples.ray.twist:
        goal.saw(samples.sampler.once(a, bits).abs_lower() * width)
    if not (last or bound * width <= goal.tolerance):
        return False
    samples.gaps.append((a, b, bound))
    _probe(samples, samples.add(a), -1)
    _probe(samples, samples.add(b), 1)
    return True


def _seen(samples: Samples, a: arb, b: arb, last: bool) -> bool:
    """Just look at both ends of a short interval."""
    if short := last or bool(1000 * (b - a) < a):
        samples.add(a)
        samples.add(b)
    return short


def _stationary(frequency: Function) -> Callable[[Samples, arb, arb, bool], bool]:
    """Marks an interval across which a phase, or the logarithm of a factor, hardly changes."""

    def settle(samples: Samples, a: arb, b: arb, last: bool) -> bool:
        sampler = Sampler(samples.ray, frequency, 0)
        if still := last or all(abs(sampler(x, size(x))) * (b - a) < 1 for x in (a, b)):
            with ctx.workprec(size(a) + size(b)):
                before = (2 * a - b).mid()
            for x in before, b:
                samples.add(max(x, samples.all[0].x))
            samples.add(a).mark(distance(a, b))
        return still

    return settle


def _probe(samples: Samples, mark: Sample, side: int) -> None:
    """Close in on a point from one side until the function is level, and make it a mark."""
    power, goal = 1, samples.goal
    while True:
        with ctx.workprec(power + 8 + mark.x.bits()):
            step = mark.x * arb((side, -power))
            x = (mark.x + step).floor() if samples.ray.discrete else (mark.x + step).mid()
        if samples.ray.discrete and abs(step) < 2:
            break
        if samples.all[0].x < x < samples.all[-1].x:
            other = samples.add(x)
            samples.weigh()
            if mark.is_level_with(other) or (samples.is_negligible(mark) and not other.height > mark.height):
                break
            # f may be 0 at the mark, and then it is never level.
            if power > 16 and mark.height < other.height < goal.tolerance * arb((1, power)):
                break
        if power > DEPTH:
            raise Unreachable("it changes on too fine a scale")
        power = 2 * power if power < 32 else power + 32
    mark.mark(ONE if power == 1 else arb((1, -power)))


def _peak(samples: Samples, a: Sample, top: Sample, b: Sample) -> None:
    underflowed = not top.known and exponent(top.height).bit_length() > 100 + size(top.x) + samples.sampler.spare
    if underflowed or (top.is_level_with(a) and top.is_level_with(b)):
        return
    stale = 0
    while (level := top.is_level_with(a) + top.is_level_with(b)) < 2:
        # What looks like a peak may be a step, or the noise of bounds on a negligible function.
        if stale > 12 and top.least.is_zero() and samples.is_negligible(top):
            return
        if stale > 40 and level:
            break
        sides = [(a.x, top.x), (top.x, b.x)][:: 1 if distance(a.x, top.x) > distance(top.x, b.x) else -1]
        if (x := samples.between(*sides[0]) or samples.between(*sides[1])) is None:
            break
        if not (new := samples.measure(Sample(x))).height.is_finite():
            raise Unreachable("it cannot be evaluated near a peak")
        stale = 0 if new.height > 2 * top.height else stale + 1
        if new.height > top.height:
            a, top, b = (a, new, top) if x < top.x else (top, new, b)
        else:
            a, b = (new, b) if x < top.x else (a, new)
    samples.add(a.x)
    samples.add(b.x)
    samples.add(top.x).mark(distance(a.x, b.x))


def _sign(value: arb) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else None


def _quarter(angle: arb) -> int | None:
    if abs(angle) > _QUARTERS * 1.6:
        return _QUARTERS if angle > 0 else -_QUARTERS
    with ctx.workprec(angle.bits() + 64):
        count = (2 * angle / arb.pi()).floor().unique_fmpz() if angle.is_finite() else None
    return None if count is None else max(-_QUARTERS, min(_QUARTERS, int(count)))
