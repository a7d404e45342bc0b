"""Lemmas 17 and 18 and Equation 48: the loss as a sum of words, and the mean of two fluctuations."""

from collections.abc import Callable

import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.forms import Part
from bigtheta.checks.transfer.notation import quantity
from bigtheta.checks.transfer.word_quantities import (
    EIGENVALUES,
    TARGET,
    expected_word,
    mean_gap,
    q,
    when_whole,
)
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.derivatives import exact_loss
from bigtheta.symbolic.transfer.isserlis import Samples, word
from bigtheta.symbolic.transfer.symbols import T, eta, n
from bigtheta.symbolic.transfer.wick import compositions

lem17 = Claim(
    "transfer/lem17",
    "The mean loss is a sum of expected words",
    [Identity(mean_gap, sp.Sum(expected_word, (q, 1, 2 * T)) / 2, where={T: [1, 2, 3]}, label="Eq. 29")],
    hypotheses="any Σ, b, η and n; the left side comes from the raw moments of A_n, which use no words",
)

Sigma, H = sp.MatrixSymbol("Sigma", 2, 2), sp.MatrixSymbol("H", 2, 2)


def _sandwich(covariance: Expr, middle: Expr, width: Expr) -> Expr | None:
    """E[E_n H E_n] in explicit coordinates. E_1 is Y."""
    if not isinstance(middle, sp.MatrixBase):
        return None
    samples = Samples(list(covariance.diagonal()), int(width))
    return sp.ImmutableMatrix(samples.E * middle * samples.E).applyfunc(samples.mean)


sandwich = quantity("mean_EHE", Sigma, H, n, exact=_sandwich)


def _operators(entry: Callable[[int, int], str]) -> Where:
    """Every diagonal Σ in two dimensions, with every H whose entries have these names."""
    middle = sp.ImmutableMatrix(2, 2, lambda i, j: sp.Symbol(entry(i + 1, j + 1), real=True))
    return {(Sigma, H): [(sp.ImmutableMatrix(sp.diag(*EIGENVALUES)), middle)]}


_ANY, _SYMMETRIC = _operators("h_{}{}".format), _operators(lambda i, j: f"h_{min(i, j)}{max(i, j)}")


def _gaussian_identity(middle: Expr, where: Where) -> list[Part]:
    mean = Sigma * middle * Sigma + sp.Trace(Sigma * H) * Sigma
    return [
        Identity(sandwich(Sigma, H, 1), mean, where=where, label="one sample"),
        Identity(sandwich, mean / n, where={**where, n: Widening([2, 3], [7])}, label="Eq. 30"),
    ]


lem18 = Claim(
    "transfer/lem18",
    "Two fluctuations around H pair in two ways",
    _gaussian_identity(H, _ANY),
    hypotheses="z ~ N(0, Σ), Y = z ⊗ z − Σ, and H is any bounded operator; E_1 = Y",
    correction=Correction(
        "H must be self-adjoint; otherwise the first term is Σ Hᵀ Σ. With Σ = I in two dimensions and H = e₁ ⊗ e₂, "
        "entry (1, 2) of YHY is (z₁² − 1)(z₂² − 1), whose mean is 0, and the formula gives 1. The paper uses the lemma "
        "only for powers of I − ηΣ, which are self-adjoint, so no result changes.",
        [*_gaussian_identity(H, _SYMMETRIC), *_gaussian_identity(H.T, _ANY)],
        consequence="missing hypothesis",
    ),
)


def random_word(order: int, steps: int, fluctuation: Expr) -> Expr:
    """V_q from its definition, for `EIGENVALUES`, `TARGET` and an explicit E_n."""
    b, D = sp.Matrix(TARGET), sp.eye(2) - eta * sp.diag(*EIGENVALUES)
    return sum(word(b, D, gaps, [-eta * fluctuation] * order) for gaps in compositions(2 * steps - order, order + 1))


def random_gap(steps: int, fluctuation: Expr) -> Expr:
    """L_n,T(η) − L_∞,T(η) by gradient descent, for the same."""
    b, covariance = sp.Matrix(TARGET), sp.diag(*EIGENVALUES)
    return exact_loss(covariance + fluctuation, b, eta, steps) - exact_loss(covariance, b, eta, steps)


def _any_fluctuation() -> Expr:
    first, mixed, second = sp.symbols("E_11 E_12 E_22", real=True)
    return sp.Matrix([[first, mixed], [mixed, second]])


_gap = when_whole("loss_gap", lambda steps: random_gap(steps, _any_fluctuation()), [T], eta)
_V = when_whole("V_q", lambda order, steps: random_word(order, steps, _any_fluctuation()), [q, T], eta)

eq48 = Claim(
    "transfer/eq48",
    "Each sketch's loss is a sum of random words",
    [Identity(_gap, sp.Sum(_V, (q, 1, 2 * T)) / 2, where={T: Widening([1, 2], [3])})],
    hypotheses="any Σ, b, η and symmetric E_n in two dimensions",
    rests_on=["transfer/lem17"],
)
