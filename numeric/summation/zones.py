"""The stretches of a sum that are added term by term, and the corrections that join them to integrals."""

from flint import arb, arb_mat, ctx

from bigtheta.numeric.summation.panels import first_degree
from bigtheta.numeric.summation.rays import GUARD, ZERO, Goal, Ray, Sampler, around, exponent
from bigtheta.numeric.summation.rules import junction
from bigtheta.numeric.summation.survey import Survey
from bigtheta.numeric.summation.work import Unreachable

MOST_TERMS = 200_000
_LARGEST_INDEX_BITS = 2000


class Terms:
    """The terms of a ray, each computed once."""

    def __init__(self, ray: Ray, goal: Goal) -> None:
        self.goal, self.sampler = goal, Sampler(ray.value, ray.cost + 2, goal.bits)
        self.known: dict[int, arb] = {}
        self.order = goal.bits // 5 + 2

    def __call__(self, k: int) -> arb:
        if k not in self.known:
            if len(self.known) > MOST_TERMS:
                raise Unreachable("too many of its terms must be added one by one")
            term = self.known[k] = self.sampler(arb(k), k.bit_length(), self.goal.tolerance / 1024)
            if not term.is_finite():
                raise Unreachable("a term is not a finite real number")
            self.goal.saw(abs(term))
        return self.known[k]

    def total(self, first: int, last: int) -> arb:
        if last - first > MOST_TERMS:
            raise Unreachable("too many of its terms must be added one by one")
        return sum(map(self, range(first, last + 1)), ZERO)

    def correction(self, m: int) -> arb:
        """Σ f(k) over k ≥ m, less ∫ f from m − ½."""
        window = [self(k) for k in range(m - self.order, m + self.order)]
        rows = junction(self.order, self.goal.bits + GUARD)
        value, *last = (rows * arb_mat(len(window), 1, window)).entries()
        return value + around(abs(last[0]) + abs(last[1]))

    def is_smooth(self, m: int) -> bool:
        error = self.correction(m).rad()
        return bool(error <= self.goal.tolerance or error <= 16 * max(self(m).rad(), self(m - 1).rad()))


def whole(x: arb) -> int:
    """The whole number at or below an exact x."""
    if not x.is_exact() or exponent(x) > _LARGEST_INDEX_BITS:
        raise Unreachable("single terms matter at an index that is too large to write down")
    with ctx.workprec(_LARGEST_INDEX_BITS + 64):
        return int(x.floor().unique_fmpz())


def zones(survey: Survey, terms: Terms, rough: list[arb]) -> list[tuple[int, int]]:
    """The first and last index of each stretch to add up: at the ends, and at the marks that are not smooth."""
    length, order, tolerance = survey.ray.length, terms.order, survey.goal.tolerance
    room = 2 * first_degree(survey.goal.bits)

    def inside(m: int) -> bool:
        return m > order and (length is None or bool(m + order <= length))

    def grown(m: int, side: int, step: int) -> int:
        while inside(m := m + side * step) and not terms.is_smooth(m):
            step += step // 4
        return m

    seeds = [(1, order), *((whole(x), 2 * room) for x in rough)]
    seeds += [(whole(a), order + 2) for a, b, bound in survey.gaps if not bound * (b - a) <= tolerance]
    for sample in survey.samples:
        if sample.width is not None and not 16 * sample.height <= tolerance * sample.x:
            m = whole(sample.x)
            if not (inside(m) and terms.is_smooth(m)):
                seeds.append((m, order))
    found: list[tuple[int, int]] = []
    for seed, step in sorted(seeds):
        if found and seed + step <= found[-1][1]:
            continue
        near = found and seed - step <= found[-1][1] + room
        first, last = seed if near else grown(seed, -1, step), grown(seed, 1, step) - 1
        if length is not None and not last + room + order < length:
            last = whole(length)
        if found and (near or first <= found[-1][1] + room):
            first, last = found[-1][0], max(last, found.pop()[1])
        found.append((max(first, 1), last))
    return found
