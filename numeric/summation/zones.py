"""The stretches of a sum that are added term by term, and the corrections that join them to integrals."""

from itertools import pairwise

from flint import arb, ctx

from bigtheta.numeric.summation.rays import ZERO, Goal, Ray, Sampler, around, exponent
from bigtheta.numeric.summation.rules import correction, first_degree
from bigtheta.numeric.summation.samples import Samples
from bigtheta.numeric.summation.work import Unreachable, spend

MOST_TERMS = 200_000
_LARGEST_INDEX_BITS = 2000


class Terms:
    """The terms of a ray, each computed once."""

    def __init__(self, ray: Ray, goal: Goal) -> None:
        # The differences of a twisted sum lose many bits.
        self.bits = 3 * goal.bits if ray.twist else goal.bits
        self.ray, self.goal, self.sampler = ray, goal, Sampler(ray, ray.value, self.bits)
        self.turn = Sampler(ray, ray.twist.turn, self.bits) if ray.twist else None
        self.known: dict[int, arb] = {}
        self.order = goal.bits // 5 + 2

    def untwisted(self, k: int) -> arb:
        if k not in self.known:
            if len(self.known) > MOST_TERMS:
                raise Unreachable("too many of its terms must be added one by one")
            tolerance = self.goal.tolerance * arb((1, self.goal.bits - self.bits - 10))
            term = self.known[k] = self.sampler(arb(k), k.bit_length(), tolerance)
            if not term.is_finite():
                raise Unreachable("a term is not a finite real number")
            self.goal.saw(abs(term))
        return self.known[k]

    def __call__(self, k: int) -> arb:
        return self.untwisted(k) * self.turn(arb(k), k.bit_length()).real if self.turn else self.untwisted(k)

    def total(self, first: int, last: int) -> arb:
        if last - first > MOST_TERMS:
            raise Unreachable("too many of its terms must be added one by one")
        return sum(map(self, range(first, last + 1)), ZERO)

    def correction(self, m: int) -> arb:
        """Σ f(k) over k ≥ m, less ∫ f from m − ½. A twisted sum has no integral: Euler's transformation gives it."""
        first = m - self.order
        window = [self.untwisted(k) for k in range(first, m + self.order)]
        if self.ray.twist is None or self.turn is None:
            return correction(window)
        spend(len(window) ** 2 / 4)
        with ctx.workprec(self.bits + 64):
            z, parts = Sampler(self.ray, self.ray.twist.step, self.bits)(ZERO, 0), []
            factor = self.turn(arb(first), first.bit_length()) / (1 - z)
            while window:
                parts.append(factor * window[0])
                window, factor = [b - a for a, b in pairwise(window)], factor * z / (1 - z)
        return sum(parts).real + around(8 * sum(map(abs, parts[-3:]))) - self.total(first, m - 1)

    def is_smooth(self, m: int) -> bool:
        error = self.correction(m).rad()
        return bool(error <= self.goal.tolerance or error <= 16 * max(self(m).rad(), self(m - 1).rad()))


def whole(x: arb) -> int:
    """The whole number at or below an exact x."""
    if not x.is_exact() or exponent(x) > _LARGEST_INDEX_BITS:
        raise Unreachable("single terms matter at an index that is too large to write down")
    with ctx.workprec(_LARGEST_INDEX_BITS + 64):
        return int(x.floor().unique_fmpz())


def zones(samples: Samples, terms: Terms, rough: list[arb]) -> list[tuple[int, int]]:
    """The first and last index of each stretch to add up: at the ends, and at the marks that are not smooth."""
    length, order, tolerance = samples.ray.length, terms.order, samples.goal.tolerance
    room = 2 * first_degree(samples.goal.bits)

    def inside(m: int) -> bool:
        return m > order and (length is None or bool(m + order <= length))

    def grown(m: int, side: int, step: int) -> int:
        while inside(m := m + side * step) and not terms.is_smooth(m):
            step += step // 4
        return m

    seeds = [(1, order), *((whole(x), 2 * room) for x in rough)]
    seeds += [(whole(a), order + 2) for a, b, bound in samples.gaps if not bound * (b - a) <= tolerance]
    for sample in samples.all:
        broad = sample is not samples.all[-1] and sample.width is not None and sample.width * sample.x > 2**100
        if sample.width is not None and not broad and not 16 * samples.term(sample) <= tolerance:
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
