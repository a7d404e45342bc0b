"""Lemmas 7, 9 and 10: how far A_n, the score and the loss are from their limits at a fixed horizon.

Each is checked in mean square, which is stronger than in probability, by Wick pairing and for every spectrum.
"""

from collections.abc import Callable, Iterator
from functools import cache

import sympy as sp

from bigtheta.checks import Claim, Identity, Series, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.notation import formula, quantity
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer import linearisation
from bigtheta.symbolic.transfer.derivatives import derivatives
from bigtheta.symbolic.transfer.linearisation import mu, tau
from bigtheta.symbolic.transfer.symbols import T, eta, lam_i, lam_j, n

Operator = Callable[[int], Iterator[tuple[Expr, int, int]]]
"""At horizon T, the terms c Σ^i (b ⊗ b) Σ^j of an operator, as (c, i, j)."""

_SCORE = lam_i * (1 - eta * lam_i) ** (2 * T - 1)
_LOSS = (1 - eta * lam_i) ** (2 * T) / 2
_FREE = (n, eta, *mu, *tau)
_SHORT: Where = {T: [1, 2]}
_ANY_SPECTRUM = "any Σ and b, through μ_k = ⟨b, Σ^k b⟩ and τ_k = tr Σ^k"


def _eq9(T: int) -> Iterator[tuple[Expr, int, int]]:
    return ((sp.binomial(2 * T - 1, m) * (-eta) ** m, m - j, j) for m in range(2 * T) for j in range(m + 1))


def _eq10(T: int) -> Iterator[tuple[Expr, int, int]]:
    return ((sp.binomial(2 * T, m) * (-eta) ** m / 2, m - 1 - j, j) for m in range(1, 2 * T + 1) for j in range(m))


def _mean_square(name: str, function: Expr, less: Operator = lambda T: iter(())) -> Expr:
    """E (⟨b, f(A_n) b⟩ − ⟨b, f(Σ) b⟩ − tr Q(A_n − Σ))², where Q is the operator `less`."""

    @cache
    def at(horizon: int) -> Expr:
        words = linearisation.fluctuation(function.subs(T, horizon), lam_i)
        for coefficient, i, j in less(horizon):
            words[j, i] = words.get((j, i), 0) - coefficient
        return linearisation.mean_square(words)

    def exact(horizon: Expr, *values: Expr) -> Expr | None:
        return at(int(horizon)).xreplace(dict(zip(_FREE, values, strict=True))) if horizon.is_Integer else None

    return quantity(name, T, *_FREE, exact=exact)


def _entry(name: str, operator: Operator) -> Expr:
    """Entry (i, j) in the eigenbasis of Σ, over b_i b_j."""

    def exact(t: Expr, x: Expr, y: Expr) -> Expr | None:
        return sum(c * x**i * y**j for c, i, j in operator(int(t))) if t.is_Integer else None

    return quantity(name, T, lam_i, lam_j, exact=exact)


def _is_derivative(name: str, operator: Operator, label: str) -> Identity:
    derivative = formula(f"derivative_{name[-1]}", lambda: derivatives()[name], T, lam_i, lam_j)
    return Identity(_entry(name, operator), derivative, where={T: Widening([1, 2, 3, 5], [8, 13])}, label=label)


_distance = formula("mean_square_distance", linearisation.frobenius_mean_square, n, *tau)

lem7 = Claim(
    "transfer/lem7",
    "The sample covariance is within n^(−1/2) of Σ",
    [
        Identity(_distance, tau[1] ** 2 / n + tau[2] / n, label="Eq. 7"),
        Series(_distance, 0, 1 / n, n, label="Eq. 8, since ‖·‖_op ≤ ‖·‖_F"),
    ],
    hypotheses="any Σ, through τ_k = tr Σ^k; the distance is ‖A_n − Σ‖_F",
)

lem9 = Claim(
    "transfer/lem9",
    "At fixed T, the score and its slope converge uniformly",
    [
        Series(_mean_square("mean_square_score_gap", _SCORE), 0, 1 / n, n, where=_SHORT, label="F"),
        Series(_mean_square("mean_square_slope_gap", _SCORE.diff(eta)), 0, 1 / n, n, where=_SHORT, label="F′"),
    ],
    hypotheses=f"{_ANY_SPECTRUM}. The gaps are polynomials in η of fixed degree, so a bound at each η > 0 is uniform "
    "on |η| ≤ R",
    rests_on=["transfer/lem7"],
)

lem10 = Claim(
    "transfer/lem10",
    "The score and the loss are linear in A_n − Σ to first order",
    [
        _is_derivative("Q_F", _eq9, "Eq. 9"),
        _is_derivative("Q_L", _eq10, "Eq. 10"),
        Series(_mean_square("mean_square_score_rest", _SCORE, _eq9), 0, n**-2, n, where=_SHORT, label="F, by Eq. 11"),
        Series(_mean_square("mean_square_loss_rest", _LOSS, _eq10), 0, n**-2, n, where=_SHORT, label="L, by Eq. 11"),
    ],
    hypotheses=f"{_ANY_SPECTRUM}, and any η: at η_∞,T the limiting score is 0. The rest is O(1/n), as in the proof",
    rests_on=["transfer/lem7"],
    derivations=[derivatives],
)
