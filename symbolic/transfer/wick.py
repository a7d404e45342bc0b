"""Exact moments of words in E = A_n − Σ, by Wick pairing, as polynomials in 1/n.

A word is a product of *strands*: open ones, ⟨b, G₀ E G₁ ⋯ E G_q b⟩, and closed ones, tr(G₁ E ⋯ G_q E), where each gap
G is Σ^k D^j with D = I − ηΣ. Gaussian integration by parts pairs the first E with each other E in the two ways that
Lemma 18 shows, and leaves one factor A_n = E + Σ behind. So every pairing is summed, but each sub-word only once.
"""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, pairwise
from typing import Any, TypeAlias

Element: TypeAlias = Any
"""A member of any commutative ring: a sympy expression, a FLINT polynomial, a Fraction."""
_Strand = tuple[bool, tuple[int, ...]]
"""Whether it is closed, and its gaps. A gap Σ^k D^j is k·_SIGMA + j, so that multiplying gaps adds them."""
_SIGMA = 1 << 16


class Wick:
    """Moments for one spectrum, known through `chain(k, j)` = ⟨b, Σ^k D^j b⟩ and `loop(k, j)` = tr(Σ^k D^j)."""

    def __init__(
        self, chain: Callable[[int, int], Element], loop: Callable[[int, int], Element], inverse_n: Element
    ) -> None:
        self._ends, self._inverse_n = (chain, loop), inverse_n
        self._known: dict[tuple[_Strand, ...], Element] = {(): 1}

    def moment(self, *words: tuple[int, ...]) -> Element:
        """E Π ⟨b, D^a₀ E D^a₁ ⋯ E D^a_q b⟩ over the words (a₀, …, a_q)."""
        return self._expect([(False, word) for word in words])

    def plain_moment(self, *words: tuple[int, ...]) -> Element:
        """The same with Σ in place of D. Pairing inserts only Σ, so these words share far more sub-words."""
        return self._expect([(False, tuple(k * _SIGMA for k in word)) for word in words])

    def _expect(self, strands: list[_Strand]) -> Element:
        factor, random = 1, []
        for closed, gaps in strands:
            if len(gaps) == 1:
                factor = factor * self._ends[closed](*divmod(gaps[0], _SIGMA))
            else:
                random.append((closed, _canonical(closed, gaps)))
        key = tuple(sorted(random))
        if key not in self._known:
            self._known[key] = self._inverse_n * sum(self._expect(word) for word in _pairings(key))
        return factor * self._known[key]


def compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Every way to write `total` as an ordered sum of `parts` whole numbers, zero allowed."""
    for cuts in combinations_with_replacement(range(total + 1), parts - 1):
        yield tuple(high - low for low, high in pairwise((0, *cuts, total)))


def _canonical(closed: bool, gaps: tuple[int, ...]) -> tuple[int, ...]:
    """One name for a strand read from either end, or a loop from any E. A loop ends with an empty gap."""
    if not closed:
        return min(gaps, gaps[::-1])
    ring = (gaps[0] + gaps[-1], *gaps[1:-1])
    return (*min(way[k:] + way[:k] for way in (ring, ring[::-1]) for k in range(len(ring))), 0)


def _pairings(strands: tuple[_Strand, ...]) -> Iterator[list[_Strand]]:
    """With E_ab first and E_cd another: E[E_ab F] = (1/n) E[(Σ_ac A_bd + Σ_ad A_bc) ∂F/∂E_cd]."""
    (closed, gaps), *others = strands
    left, right = gaps[:1], gaps[1:]
    for A in ((0, 0), (_SIGMA,)):  # A = E + Σ, as gaps
        for k in range(1, len(right)):
            middle, tail = right[:k], right[k:]
            yield [(closed, _join(left, (_SIGMA,), middle[::-1], A, tail)), *others]
            yield [(closed, _join(left, (_SIGMA,), tail)), (True, _join(middle, A)), *others]
        for index, (looped, other) in enumerate(others):
            rest = others[:index] + others[index + 1 :]
            for way in (other, other[::-1]):
                for k in range(1, len(way)):
                    head, tail = way[:k], way[k:]
                    if looped:
                        yield [(closed, _join(left, (_SIGMA,), tail, head, A, right)), *rest]
                    else:  # open strands sort first, so the first strand is open too
                        yield [(False, _join(left, (_SIGMA,), tail)), (False, _join(head, A, right)), *rest]


def _join(*pieces: tuple[int, ...]) -> tuple[int, ...]:
    result = pieces[0]
    for piece in pieces[1:]:
        result = (*result[:-1], result[-1] + piece[0], *piece[1:])
    return result
