"""The bias coefficient Q_T from the Wick identity (Lemmas 18 and 19)."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.sums import summed
from bigtheta.symbolic.derivation import Derivation, Step
from bigtheta.symbolic.transfer.kernels import kernel
from bigtheta.symbolic.transfer.symbols import M, T, n, x, y
from bigtheta.symbolic.transfer.wick import Wick

chain, loop = sp.Function("chain", real=True), sp.Function("loop", real=True)
"""chain(k, j) = ⟨b, Σ^k D^j b⟩ and loop(k, j) = tr(Σ^k D^j). Left undefined, they stand for every spectrum."""

_WICK = Wick(chain, loop, 1 / n)


@cache
def bias_coefficient() -> Derivation:
    """Q_T = Σ_k λ_k² b_k² `single` + Σ_jk λ_j λ_k b_k² `double`, with x = r_j and y = r_k, for symbolic T."""
    left, middle = sp.symbols("a h", nonnegative=True, integer=True)
    right = M - left - middle

    def over_words(summand: Expr) -> Expr:
        return sp.Sum(summand, (left, 0, M - middle), (middle, 0, M))

    untraced, traced = over_words(y ** (left + middle + right)), over_words(y ** (left + right) * x**middle)
    single, double = sp.factor(summed(untraced)), kernel("B", M, x, y)
    steps = (
        Step(
            "Two copies of E pair in two ways: straight through, or closing what lies between them into a trace.",
            n * _WICK.moment((1, 2, 4)),
            chain(2, 7) + loop(1, 2) * chain(1, 5),
        ),
        Step("Straight through, every word with M = 2T − 2 letters D gives the same term.", untraced, single),
        Step("With a trace, the middle letters take their own eigenvalue, and the sum is B_M.", traced, double),
    )
    results = {"single": single.subs(M, 2 * T - 2), "double": double.subs(M, 2 * T - 2)}
    return Derivation("Q_T from the Wick identity", steps, results)
