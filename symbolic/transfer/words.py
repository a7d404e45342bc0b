"""Means and covariances of the words V_q in (D − ηE)^2T, for every spectrum and every width at once.

Each is a polynomial with whole coefficients in 1/n, η, μ_k = ⟨b, Σ^k b⟩ and τ_k = tr Σ^k.
"""

from collections import Counter
from functools import cache
from math import comb

import flint
import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Polynomial
from bigtheta.symbolic.transfer.pairings import pairings, weight
from bigtheta.symbolic.transfer.symbols import eta, n
from bigtheta.symbolic.transfer.wick import Wick, compositions

MAX_DEGREE = 16
"""The highest moment: enough for a mean at T = 8 and a covariance at T = 4."""
MU, TAU = (sp.symbols(f"{letter}_:{MAX_DEGREE + 1}", positive=True) for letter in ("mu", "tau"))
LETTERS = (1 / n, eta, *MU, *TAU)
"""What the generators of `RING` stand for."""
RING = flint.fmpz_mpoly_ctx.get(("inverse_n", *map(str, LETTERS[1:])), "lex")
_INVERSE_N, _ETA, *_MOMENTS = RING.gens()
_ZERO = RING.constant(0)


@cache
def chain(k: int, j: int) -> Polynomial:
    """⟨b, Σ^k D^j b⟩."""
    return _expanded(_MOMENTS[: len(MU)], k, j)


@cache
def loop(k: int, j: int) -> Polynomial:
    """tr Σ^k D^j."""
    return _expanded(_MOMENTS[len(MU) :], k, j)


_WICK = Wick(chain, loop, _INVERSE_N)


@cache
def expected_word(q: int, T: int) -> Polynomial:
    """W_q of Lemma 17: the mean of the words of (D − ηE)^2T that hold E exactly q ≤ 2T times."""
    return (-_ETA) ** q * sum((_WICK.moment(word) for word in compositions(2 * T - q, q + 1)), _ZERO)


@cache
def covariance(q: int, r: int, T: int) -> Polynomial:
    """Cov(V_q, V_r). As D − ηE = I − η(Σ + E), V_q is made of the words of each (Σ + E)^m that hold E q times."""
    total = _ZERO
    for first in range(q, 2 * T + 1):
        for second in range(r, 2 * T + 1):
            scale = comb(2 * T, first) * comb(2 * T, second) * (-_ETA) ** (first + second)
            total += scale * _product_of_powers(*sorted([(first, q), (second, r)]))
    return total - expected_word(q, T) * expected_word(r, T)


@cache
def expected_gap(T: int) -> Polynomial:
    """2 (E L_n,T − L_∞,T) without any word: each E⟨b, A_n^m b⟩ is a sum over all pairings of 2m Gaussian vectors."""
    total = -chain(0, 2 * T)
    for m in range(2 * T + 1):
        for pairing, count in Counter(pairings([(0,) * (m + 1)], [0] * m, centred=False)).items():
            scale = comb(2 * T, m) * (-_ETA) ** m * _INVERSE_N ** (m - pairing.free_labels)
            total += count * scale * weight(pairing, chain, loop)
    return total


def as_expression(polynomial: Polynomial) -> Expr:
    """A member of `RING` in sympy."""
    return sp.Add(
        *(
            sp.Mul(int(coefficient), *(letter ** int(k) for letter, k in zip(LETTERS, powers, strict=True) if k))
            for powers, coefficient in polynomial.terms()
        )
    )


@cache
def _product_of_powers(*factors: tuple[int, int]) -> Polynomial:
    """For two pairs (m, q), the mean of the product of the parts of ⟨b, (Σ + E)^m b⟩ that have degree q in E."""
    left, right = ([*compositions(m - q, q + 1)] for m, q in factors)
    return sum((_WICK.plain_moment(first, second) for first in left for second in right), _ZERO)


def _expanded(moments: list[Polynomial], k: int, j: int) -> Polynomial:
    if k + j > MAX_DEGREE:
        raise ValueError(f"a word of degree {k + j} in Σ: the degree must be at most {MAX_DEGREE}")
    return sum((comb(j, i) * (-_ETA) ** i * moments[k + i] for i in range(j + 1)), _ZERO)
