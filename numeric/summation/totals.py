"""The value of a sum or an integral that is given as rays."""

from collections.abc import Sequence
from itertools import pairwise

from flint import arb, ctx

from bigtheta.numeric.summation.panels import Panel, Rough, first_degree, integrated, laid_out
from bigtheta.numeric.summation.rays import GUARD, ONE, ZERO, Goal, Ray, Sampler, around, exponent, size
from bigtheta.numeric.summation.survey import Survey
from bigtheta.numeric.summation.work import Unreachable
from bigtheta.numeric.summation.zones import Terms, whole, zones

_RETRIES = 4


def total(rays: Sequence[Ray], bits: int) -> arb:
    """A ball around the sum of the rays, with estimated errors of about 2^-bits of their absolute mass."""
    goal = Goal(bits)
    with ctx.workprec(bits + GUARD):
        short = [ray.discrete and ray.length is not None and (ray.length < 5 * bits or not ray.smooth) for ray in rays]
        value, surveys = ZERO, []
        for ray, direct in zip(rays, short, strict=True):
            if direct and ray.length < 50_000:
                value += Terms(ray, goal).total(1, whole(ray.length))
            else:
                surveys.append(Survey(ray, goal))
        for survey in surveys:
            survey.complete()
        for survey in surveys:
            value += survey.beyond(1) if survey.ray.length is None else ZERO
            value += ZERO if survey.ray.discrete else survey.beyond(-1)
        terms = {survey: Terms(survey.ray, goal) for survey in surveys}
        rough: dict[Survey, list[arb]] = {survey: [] for survey in surveys}
        while True:
            parts = [_parts(survey, terms[survey], rough[survey]) for survey in surveys]
            try:
                smooth = integrated([panel for _, panels in parts for panel in panels], goal)
            except Rough as found:
                rough[found.survey].append(found.place)
            else:
                return value + smooth + sum(direct for direct, _ in parts)


def _parts(survey: Survey, terms: Terms, rough: list[arb]) -> tuple[arb, list[Panel]]:
    """What is added or bounded directly, and the panels for the rest."""
    ray, samples = survey.ray, survey.samples
    if not ray.smooth or len(rough) > _RETRIES:
        return _term_by_term(survey, terms), []
    marks = [(sample.x, sample.width) for sample in samples if sample.width is not None]
    end = samples[-1].x
    value, holes = ZERO, []
    if ray.discrete:
        room = 2 * first_degree(survey.goal.bits)
        for first, last in zones(survey, terms, rough):
            value += terms.total(first, last)
            value -= terms.correction(first) if first > 1 else ZERO
            value += terms.correction(last + 1) if last < end else ZERO
            holes.append((arb((2 * first - 1, -1)), arb((2 * last + 1, -1))))
        # Where single terms are negligible, so is the difference between a sum and an integral.
        value += around(8 * samples[-1].height / end) if holes[-1][1] < end else ZERO
        marks = [(x, max(width, (room / x).abs_upper())) for x, width in marks]
    elif not marks:
        marks = [(ONE, ONE)]
    for a, b, bound in survey.gaps:
        if not any(low <= a and b <= high for low, high in holes):
            value += around(bound * (b - a) * (8 if ray.discrete else 1))
            holes.append((a, b))
    if ray.length is not None and not ray.length.is_exact():
        value += around(2 * samples[-1].height * ray.length.rad() / end)
    sampler, panels, start = Sampler(ray.value, ray.cost + 4, survey.goal.bits), [], samples[0].x
    for low, high in [*sorted(holes), (end, end)]:
        if start < low:
            panels += laid_out(survey, sampler, _stretch(survey, marks, start, low))
        start = max(start, high)
    return value, panels


def _stretch(survey: Survey, marks: list[tuple[arb, arb]], low: arb, high: arb) -> list[tuple[arb, arb | None]]:
    """The marks from low to high, without those that a finer one nearby makes needless."""
    ray, samples = survey.ray, survey.samples
    room = 2 * first_degree(survey.goal.bits) if ray.discrete else 0

    def width(x: arb) -> arb | None:
        if (x == samples[-1].x and ray.length is None) or (x == samples[0].x and not ray.discrete):
            return None
        own = [width for place, width in marks if place == x]
        return own[0] if own else (room / x).abs_upper() if room else ONE

    kept = [(low, width(low)), (high, width(high))]
    for x, own in sorted((mark for mark in marks if low < mark[0] < high), key=lambda mark: mark[1]):
        near = [i for i, (place, other) in enumerate(kept) if other is not None and abs(place - x) < own * x]
        if not near:
            kept.append((x, own))
        for i in near:
            kept[i] = kept[i][0], min(own, kept[i][1])
    return sorted(kept, key=lambda mark: mark[0])


def _term_by_term(survey: Survey, terms: Terms) -> arb:
    """Add the terms until all that the survey saw beyond them is negligible."""
    rest, last = ZERO, survey.samples[-1].x
    for b, a in pairwise(reversed(survey.samples)):
        more = rest + 4 * max(a.height, b.height) * (exponent(b.x) - exponent(a.x) + 1)
        if not more <= survey.goal.tolerance:
            break
        rest, last = more, a.x
    if size(last) > 64 or exponent(last) > 64:
        raise Unreachable("too many of its terms must be added one by one")
    return terms.total(1, whole(last)) + around(rest)
