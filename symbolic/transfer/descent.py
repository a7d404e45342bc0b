"""Gradient descent on a sketched linear model whose every entry is a symbol (Lemma 6)."""

from functools import cache
from typing import NamedTuple

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import eta


class Sketch(NamedTuple):
    """Σ^½ in its eigenbasis, the d × n sketch W, and the teacher β₀."""

    root: Expr
    W: Expr
    teacher: Expr

    def loss(self, theta: Expr) -> Expr:
        """½ E ⟨x, Wθ − β₀⟩², from the second moments of x."""
        error = self.W * theta - self.teacher
        return error.dot(self.root**2 * error) / 2

    def descend(self, steps: int) -> Expr:
        """θ_T, by differentiating the loss and stepping from zero."""
        theta = sp.Matrix(sp.symbols(f"theta:{self.W.cols}"))
        step = theta - eta * sp.Matrix([self.loss(theta)]).jacobian(theta).T
        current = 0 * theta
        for _ in range(steps):
            current = step.xreplace(dict(zip(theta, current, strict=True)))
        return current


@cache
def generic_sketch(d: int, n: int) -> Sketch:
    """Every model with d modes and width n at once."""
    root = sp.diag(*sp.symbols(f"s_1:{d + 1}", real=True))
    W = sp.Matrix(d, n, sp.symbols(f"w_1:{d + 1}(1:{n + 1})", real=True))
    return Sketch(*map(sp.ImmutableMatrix, (root, W, sp.symbols(f"beta_1:{d + 1}", real=True))))
