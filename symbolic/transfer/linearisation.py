"""Mean squares of ⟨b, p(A_n) b⟩ − ⟨b, p(Σ) b⟩ for every spectrum, as polynomials in 1/n (Lemmas 7, 9 and 10).

A spectrum enters through μ_k = ⟨b, Σ^k b⟩ and τ_k = tr Σ^k. The word (a₀, …, a_q) is ⟨b, Σ^a₀ E Σ^a₁ ⋯ E Σ^a_q b⟩.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import eta, n
from bigtheta.symbolic.transfer.wick import Wick, compositions

MAX_DEGREE = 6
Words = Mapping[tuple[int, ...], Expr]
"""A sum of words, with coefficients that are polynomials in η."""

mu = sp.symbols(f"mu_:{2 * MAX_DEGREE + 1}", positive=True)
tau = sp.symbols(f"tau_:{2 * MAX_DEGREE + 1}", positive=True)


def fluctuation(polynomial: Expr, variable: Expr) -> dict[tuple[int, ...], Expr]:
    """⟨b, p(Σ + E) b⟩ − ⟨b, p(Σ) b⟩, multiplied out."""
    terms = sp.Poly(polynomial, variable).terms()
    return {word: c for (m,), c in terms for q in range(1, m + 1) for word in compositions(m - q, q + 1)}


def mean_square(words: Words) -> Expr:
    """The expected square of a sum of words."""
    ring, wick = _pairings()
    merged: dict[tuple[int, ...], Any] = defaultdict(lambda: ring.zero)
    for word, coefficient in words.items():
        if (degree := sum(word) + len(word) - 1) > MAX_DEGREE:
            raise ValueError(f"degree = {degree}: must be at most {MAX_DEGREE}")
        merged[min(word, word[::-1])] += ring(coefficient)
    terms = [(word, c) for word, c in merged.items() if c]
    return sum((c * d * wick.moment(u, v) for u, c in terms for v, d in terms), ring.zero).as_expr()


def frobenius_mean_square() -> Expr:
    """E ‖E‖_F², which is the sum of E ⟨b, E² b⟩ over the vectors b of a basis: that turns each μ_k into τ_k."""
    return _pairings()[1].moment((0, 0, 0)).as_expr().xreplace(dict(zip(mu, tau, strict=True)))


@cache
def _pairings() -> tuple[Any, Wick]:
    ring, inverse_n, _, *moments = sp.ring([1 / n, eta, *mu, *tau], sp.QQ)
    return ring, Wick(lambda k, j: moments[k + j], lambda k, j: moments[len(mu) + k + j], inverse_n)
