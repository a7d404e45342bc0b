"""The value of a sum or an integral that is given as rays."""

from collections.abc import Sequence
from itertools import pairwise

from flint import arb, ctx

from bigtheta.numeric.summation.panels import Panel, Rough, integrated, laid_out
from bigtheta.numeric.summation.rays import GUARD, ONE, ZERO, Goal, Ray, around, exponent
from bigtheta.numeric.summation.rules import first_degree
from bigtheta.numeric.summation.samples import Samples
from bigtheta.numeric.summation.survey import surveyed
from bigtheta.numeric.summation.work import Unreachable
from bigtheta.numeric.summation.zones import Terms, whole, zones

_RETRIES, _DIRECT = 4, 50_000


def total(rays: Sequence[Ray], bits: int) -> arb:
    """A ball around the sum of the rays, with estimated errors of about 2^-bits of their absolute mass."""
    with ctx.workprec(bits + GUARD):
        try:
            return _total(rays, Goal(bits), 5 * bits)
        except Unreachable:
            if not all(_is_short(ray, _DIRECT) for ray in rays):
                raise
        return _total(rays, Goal(bits), _DIRECT)


def _total(rays: Sequence[Ray], goal: Goal, few: int) -> arb:
    value = sum((Terms(ray, goal).total(1, whole(ray.length)) for ray in rays if _is_short(ray, few)), ZERO)
    surveys = surveyed([ray for ray in rays if not _is_short(ray, few)], goal)
    for samples in surveys:
        value += samples.beyond(1) if samples.ray.length is None else ZERO
        value += ZERO if samples.ray.discrete else samples.beyond(-1)
    terms = {samples: Terms(samples.ray, goal) for samples in surveys}
    rough: dict[Samples, list[arb]] = {samples: [] for samples in surveys}
    while True:
        parts = [_parts(samples, terms[samples], rough[samples]) for samples in surveys]
        try:
            smooth = integrated([panel for _, panels in parts for panel in panels], goal)
        except Rough as found:
            rough[found.samples].append(found.place)
        else:
            return value + smooth + sum(direct for direct, _ in parts)


def _is_short(ray: Ray, few: int) -> bool:
    """Whether to add every term. What oscillates is dear to integrate."""
    most = _DIRECT if not ray.smooth else 12 * few if ray.angles else few
    return ray.discrete and ray.length is not None and bool(ray.length < most)


def _parts(samples: Samples, terms: Terms, rough: list[arb]) -> tuple[arb, list[Panel]]:
    """What is added or bounded directly, and the panels for the rest."""
    ray, last = samples.ray, samples.all[-1]
    if not ray.smooth or len(rough) > _RETRIES:
        return _term_by_term(samples, terms), []
    value, holes = ZERO, []
    if ray.discrete:
        for a, b in zones(samples, terms, rough):
            value += terms.total(a, b)
            value -= terms.correction(a) if a > 1 else ZERO
            value += terms.correction(b + 1) if b < last.x else ZERO
            holes.append((arb((2 * a - 1, -1)), arb((2 * b + 1, -1))))
        # Where single terms are negligible, so is the difference between a sum and an integral.
        value += around(32 * samples.term(last)) if holes[-1][1] < last.x and ray.length is not None else ZERO
    for low, high, bound in samples.gaps:
        if not any(a <= low and high <= b for a, b in holes):
            value += around(bound * (high - low) * (32 if ray.discrete else 1))
            holes.append((low, high))
    if ray.length is not None and not ray.length.is_exact():
        value += around(2 * samples.term(last) * ray.length.rad())
    panels: list[Panel] = []
    start = samples.all[0].x
    for low, high in [*sorted(holes), (last.x, last.x)] if ray.twist is None else ():
        if start < low:
            panels += laid_out(samples, _marks(samples, start, low))
        start = max(start, high)
    return value, panels


def _marks(samples: Samples, low: arb, high: arb) -> list[tuple[arb, arb | None]]:
    """The marks from low to high, without those that a finer one nearby makes needless."""
    ray = samples.ray
    room = 2 * first_degree(samples.goal.bits) if ray.discrete else 0
    marks = [(s.x, max(s.width, (room / s.x).abs_upper())) for s in samples.all if s.width is not None]

    def width(x: arb) -> arb | None:
        if (x == samples.all[-1].x and ray.length is None) or (x == samples.all[0].x and not ray.discrete):
            return None
        own = [width for place, width in marks if place == x]
        return own[0] if own else (room / x).abs_upper() if room else ONE

    kept = [(low, width(low)), (high, width(high))]
    for x, own in sorted((mark for mark in marks or [(ONE, ONE)] if low < mark[0] < high), key=lambda mark: mark[1]):
        near = [i for i, (place, other) in enumerate(kept) if other is not None and 2 * abs(place - x) < own * x]
        if not near:
            kept.append((x, own))
        for i in near:
            kept[i] = kept[i][0], own.min(kept[i][1])
    return sorted(kept, key=lambda mark: mark[0])


def _term_by_term(samples: Samples, terms: Terms) -> arb:
    """Add the terms until all that the survey saw beyond them is negligible."""
    rest, last = ZERO, samples.all[-1].x
    for b, a in pairwise(reversed(samples.all)):
        more = rest + 4 * max(a.height, b.height) * (exponent(b.x) - exponent(a.x) + 1)
        if not more <= samples.goal.tolerance:
            break
        rest, last = more, a.x
    if exponent(last) > 64:
        raise Unreachable("too many of its terms must be added one by one")
    return terms.total(1, whole(last)) + around(rest)
