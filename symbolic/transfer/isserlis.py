"""Expectations in explicit Gaussian coordinates: slow, but with nothing to get wrong, so a witness for Wick pairing."""

from collections.abc import Sequence
from math import prod

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr


class Samples:
    """n independent vectors z_i ~ N(0, Σ) with Σ diagonal, as columns of symbols."""

    def __init__(self, eigenvalues: Sequence[Expr], n: int) -> None:
        self.Sigma = sp.diag(*eigenvalues)
        vectors = [sp.Matrix([sp.Dummy("z", real=True) for _ in eigenvalues]) for _ in range(n)]
        self._variances = {z: variance for vector in vectors for z, variance in zip(vector, eigenvalues, strict=True)}
        self.Y = [z * z.T - self.Sigma for z in vectors]
        self.E = sum(self.Y[1:], self.Y[0]) / n

    def mean(self, expr: Expr) -> Expr:
        """Of a polynomial in the coordinates. By Isserlis' theorem E z^2m = (2m − 1)!! λ^m, and odd powers vanish."""
        count, others = len(self._variances), sorted((expr.free_symbols | self.Sigma.free_symbols), key=str)
        ring, *_ = sp.ring([*self._variances, *(x for x in others if x not in self._variances)], sp.QQ)
        variances, total = [ring(variance) for variance in self._variances.values()], ring.zero
        for powers, coefficient in ring(expr).items():
            if not any(k % 2 for k in powers[:count]):
                moments = (prod(range(1, k, 2)) * v ** (k // 2) for k, v in zip(powers, variances, strict=False) if k)
                total += prod(moments, start=ring({(0,) * count + powers[count:]: coefficient}))
        return total.as_expr()


def word(b: Expr, D: Expr, gaps: Sequence[int], letters: Sequence[Expr]) -> Expr:
    """⟨b, D^a₀ X₁ D^a₁ ⋯ X_q D^a_q b⟩ for explicit matrices."""
    row = b.T * D ** gaps[0]
    for letter, power in zip(letters, gaps[1:], strict=True):
        row = row * letter * D**power
    return row.dot(b)
