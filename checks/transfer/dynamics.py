"""Lemma 6 and Eq. 18: the loss of gradient descent, and its derivative, in closed form."""

from collections.abc import Callable

import sympy as sp

from bigtheta.checks import Claim, Identity, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.notation import quantity
from bigtheta.checks.transfer.quantities import d
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.descent import Sketch, generic_sketch
from bigtheta.symbolic.transfer.symbols import T, eta, n

_SIZES: Where = {(d, n, T): Widening([(2, 1, 3), (1, 2, 3), (2, 2, 2), (3, 2, 1)], [(2, 3, 2), (3, 1, 4)])}
_GENERIC = "d modes and width n; η and every entry of Σ^½ (in its eigenbasis), W and β₀ are free symbols"
_v = sp.Symbol("v", real=True)


def _of_sketch(name: str, read: Callable[[Sketch, int], Expr]) -> Expr:
    """`read(sketch, T)`. A vector is given as Σ_i v^i x_i, so that one identity in v compares every entry."""

    def exact(*sizes: Expr) -> Expr | None:
        if not all(size.is_Integer for size in sizes):
            return None
        value = read(generic_sketch(*map(int, sizes[:2])), int(sizes[2]))
        return sum(_v**i * entry for i, entry in enumerate(value)) if value.is_Matrix else value

    return quantity(name, d, n, T, exact=exact)


def _geometric_sum(sketch: Sketch, steps: int) -> Expr:
    root, W, teacher = sketch
    terms, contraction = [W.T * root**2 * teacher], sp.eye(W.cols) - eta * W.T * root**2 * W
    for _ in range(steps - 1):
        terms.append(contraction * terms[-1])
    return eta * sum(terms[1:], terms[0])


def _contracted(sketch: Sketch, power: int, *, times_A: bool = False) -> Expr:
    """(I − ηA)^power b, or A times it."""
    A, vector = sketch.root * sketch.W * sketch.W.T * sketch.root, sketch.root * sketch.teacher
    for _ in range(power):
        vector = (sp.eye(A.rows) - eta * A) * vector
    return A * vector if times_A else vector


_theta = _of_sketch("theta_T", Sketch.descend)
_residual = _of_sketch("u_T", lambda s, t: s.root * (s.teacher - s.W * s.descend(t)))
_loss = _of_sketch("loss_after_descent", lambda s, t: s.loss(s.descend(t)))
_slope = _of_sketch("slope_of_loss", lambda s, t: s.loss(s.descend(t)).diff(eta))
_sum = _of_sketch("η Σ_k (I − ηWᵀΣW)^k WᵀΣβ₀", _geometric_sum)
_power = _of_sketch("(I − ηA)^T b", _contracted)
_form = _of_sketch("⟨b, (I − ηA)^2T b⟩", lambda s, t: _contracted(s, 0).dot(_contracted(s, 2 * t)))
_score = _of_sketch(
    "⟨b, A (I − ηA)^(2T−1) b⟩", lambda s, t: _contracted(s, 0).dot(_contracted(s, 2 * t - 1, times_A=True))
)

lem6 = Claim(
    "transfer/lem6",
    "Gradient descent has a closed form",
    [
        Identity(_theta, _sum, where=_SIZES, label="Eq. 6"),
        Identity(_residual, _power, where=_SIZES, label="the residual"),
        Identity(_loss, _form / 2, where=_SIZES, label="Eqs. 2 and 5"),
    ],
    hypotheses=_GENERIC,
)

eq18 = Claim(
    "transfer/eq18",
    "The score F is the slope of the loss over −T",
    [Identity(-_slope / T, _score, where=_SIZES)],
    hypotheses=_GENERIC,
    rests_on=["transfer/lem6"],
)
