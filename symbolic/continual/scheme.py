"""Scheme 1 at small sizes, with every entry a symbol, and expectations over laws with few outcomes."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import product
from operator import add, mul

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.symbols import lam, vx, vz


def generic(name: str, rows: int, columns: int = 1) -> Expr:
    """A matrix of distinct real symbols."""
    return sp.ImmutableMatrix(rows, columns, lambda i, j: sp.Symbol(f"{name}_{i + 1}{j + 1}", real=True))


@cache
def step(X: Expr, y: Expr, previous: Expr) -> Expr:
    """The minimiser of ‖Xw − y‖² + λd ‖w − previous‖², from the objective alone.

    The objective is a strictly convex quadratic, so one step of Newton's method from 0 lands on it.
    """
    w = sp.Matrix([sp.Dummy() for _ in range(X.cols)])
    objective = _square(X * w - y) + lam * X.cols * _square(w - previous)
    gradient, hessian = sp.Matrix([objective.diff(x) for x in w]), sp.hessian(objective, list(w))
    return sp.ImmutableMatrix(-hessian.adjugate() * gradient.xreplace(dict.fromkeys(w, sp.S.Zero)) / hessian.det())


def contraction(X: Expr) -> Expr:
    """P = λd (XᵀX + λd I)⁻¹, for explicit or symbolic X."""
    ridge = lam * X.cols
    return sp.MatMul(ridge, sp.Inverse(sp.MatAdd(sp.MatMul(sp.Transpose(X), X), sp.MatMul(ridge, sp.Identity(X.cols)))))


def expected_error(n: int, gap: Expr) -> Expr:
    """E‖X gap − z‖² over n fresh samples: the entries are independent and centred, with variances v_x and v_z."""
    X, z = generic("x", n, gap.rows), generic("z", n)
    variances = [vx] * len(X) + [vz] * n
    terms = sp.Poly(_square(X * gap - z), *X, *z).terms()
    return sum(c * sp.prod((1, 0, v)[k] for k, v in zip(powers, variances, strict=True)) for powers, c in terms)


def mean_overlap(designs: Sequence[Expr], strength: Expr, t: int, k: int, other: int) -> Expr:
    """E[S_{t:k}ᵀ S_{t:other}] for S_{t:k} = P_t ⋯ P_k, with each X one of `designs`, all equally likely."""
    matrices = [_rational_contraction(X, strength) for X in designs]
    first, terms = min(k, other), []
    for draw in product(matrices, repeat=t - first + 1):  # P_t comes first
        left, right = (reduce(mul, draw[: t - start + 1]) for start in (k, other))
        terms.append(left.transpose() * right)
    return _mean(terms)


def mean_power(designs: Sequence[Expr], strength: Expr, power: int) -> Expr:
    """E[P^power], for X drawn in the same way."""
    return _mean([_rational_contraction(X, strength) ** power for X in designs])


def _rational_contraction(X: Expr, strength: Expr) -> Expr:
    return (X.T * X / (strength * X.cols) + sp.eye(X.cols)).to_DM(sp.QQ).to_dense().inv()


def _square(vector: Expr) -> Expr:
    return vector.dot(vector)


def _mean(matrices: Sequence[Expr]) -> Expr:
    return sp.ImmutableMatrix(reduce(add, matrices).to_Matrix() / len(matrices))
