"""Words in single samples, Y_i = z_i ⊗ z_i − Σ, by listing every Wick pairing, and the count of their labels.

Letter p of a word has two ends, 2p and 2p + 1, each a copy of its sample z. A pairing joins ends of the same sample
through Σ, and subtracting Σ from z ⊗ z removes just the pairings that join a letter to itself. So goes the proof of
Lemma 20. It costs up to (2q − 1)!! for q letters, and shares no step with the recursion in `wick`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import factorial, prod
from typing import NamedTuple

import sympy as sp
from sympy.utilities.iterables import multiset_partitions, partitions

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.wick import Element

Moments = Callable[[int, int], Element]


class Pairing(NamedTuple):
    """The (k, j) of each factor ⟨b, Σ^k D^j b⟩ and tr Σ^k D^j, and the number of groups of letters that it ties."""

    chains: tuple[tuple[int, int], ...]
    loops: tuple[tuple[int, int], ...]
    free_labels: int


def pairings(words: Sequence[Sequence[int]], labels: Sequence[int], *, centred: bool = True) -> Iterator[Pairing]:
    """The terms of E Π ⟨b, D^a₀ Y ⋯ Y D^a_q b⟩ over the words (a₀, …, a_q), whose letters in turn have these labels.

    Unless they are `centred`, the letters are z ⊗ z.
    """
    across: dict[int, tuple[int, int]] = {}  # from an end, or a copy of b (negative), over a power of D to the next
    used = 0
    for index, word in enumerate(words):
        stops = [-1 - 2 * index, *range(used, used := used + 2 * len(word) - 2), -2 - 2 * index]
        for left, right, power in zip(stops[::2], stops[1::2], word, strict=True):
            across[left], across[right] = (right, power), (left, power)
    if used != 2 * len(labels):
        raise ValueError(f"labels = {tuple(labels)}: must have one entry for each of the {used // 2} letters")

    def may_join(first: int, second: int) -> bool:
        return labels[first // 2] == labels[second // 2] and not (centred and first // 2 == second // 2)

    within = {end: (end ^ 1, 0) for end in range(used)}
    for partner in _matchings(tuple(range(used)), may_join):
        yield Pairing(*_strands(across, partner), len(_strands(within, partner)[1]))


def weight(pairing: Pairing, chain: Moments, loop: Moments) -> Element:
    """The value of one term, where chain(k, j) = ⟨b, Σ^k D^j b⟩ and loop(k, j) = tr Σ^k D^j."""
    return prod(chain(*powers) for powers in pairing.chains) * prod(loop(*powers) for powers in pairing.loops)


def label_patterns(q: int) -> Iterator[tuple[int, ...]]:
    """One tuple of q labels for each partition into level sets."""
    for blocks in multiset_partitions(q):
        label = {place: index for index, block in enumerate(blocks) for place in block}
        yield tuple(label[place] for place in range(q))


def multiplicity(labels: Sequence[int]) -> int:
    """The weight m(i) = Π m^m, over the number of times m that each label occurs."""
    return prod(m**m for m in Counter(labels).values())


def multiplicity_sum(q: int, n: Expr) -> Expr:
    """The sum of m(i) over the tuples in {1, …, n}^q in which no label occurs just once, as a polynomial in n."""
    total = sp.S.Zero
    for sizes in partitions(q):
        if 1 not in sizes:
            ways = factorial(q) // prod(factorial(m) ** count * factorial(count) for m, count in sizes.items())
            labellings = prod(n - used for used in range(sum(sizes.values())))
            total += ways * labellings * prod(m ** (m * count) for m, count in sizes.items())
    return total


def _matchings(ends: tuple[int, ...], may_join: Callable[[int, int], bool]) -> Iterator[dict[int, int]]:
    if not ends:
        yield {}
    for k in range(1, len(ends)):
        if may_join(ends[0], ends[k]):
            for rest in _matchings(ends[1:k] + ends[k + 1 :], may_join):
                yield rest | {ends[0]: ends[k], ends[k]: ends[0]}


def _strands(
    across: dict[int, tuple[int, int]], partner: dict[int, int]
) -> tuple[tuple[tuple[int, int], ...], tuple[tuple[int, int], ...]]:
    """Walk over a gap and then a pair, in turn: first from each copy of b to another, then around what is left."""
    chains: list[tuple[int, int]] = []
    loops: list[tuple[int, int]] = []
    seen: set[int] = set()
    for start in sorted(across):
        if start in seen:
            continue
        here, k, j = start, 0, 0
        while here not in seen:
            there, power = across[here]
            seen.update((here, there))
            here, k, j = partner.get(there, there), k + (there >= 0), j + power
        (chains if start < 0 else loops).append((k, j))
    return tuple(sorted(chains)), tuple(sorted(loops))
