"""What an asymptotic expansion is, and the two ways in which one can be refused."""

from dataclasses import dataclass

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

AGGREGATES = (sp.Sum, sp.Product, sp.Integral)


@dataclass(frozen=True)
class Term:
    """coefficient · scale, as x → ∞."""

    coefficient: Expr
    """Not zero. Free of x, or a bounded function of x that oscillates for ever, such as 2 + sin(log x)."""
    scale: Expr
    """A positive product of powers, logarithms and exponentials of x."""


@dataclass(frozen=True)
class Asymptotics:
    """Σ terms + O(remainder), in which each scale is o of the one before. The remainder is 0 if nothing is left."""

    terms: tuple[Term, ...]
    remainder: Expr
    steps: tuple[str, ...] = ()
    """The argument, in sentences that a reader can check by hand."""
    formal: bool = False
    """Whether a step drops something that it has not bounded, or takes a sign from samples or an estimate."""

    def as_expr(self) -> Expr:
        """The terms, without the remainder."""
        return sp.Add(*(term.coefficient * term.scale for term in self.terms))


class Remainder(sp.Function):  # type: ignore[misc]
    """An unknown function that is O of its argument. Two of them never cancel: each has a dummy as second argument."""

    nargs = 2

    @classmethod
    def of(cls, bound: Expr) -> Expr:
        return cls(bound, sp.Dummy())


class UnknownSign(Unsupported):
    """The answer depends on the sign of an expression in the parameters, which the assumptions leave open."""

    def __init__(self, expr: Expr) -> None:
        super().__init__(f"the answer depends on the sign of {expr}")
        self.expr = expr

    def __reduce__(self) -> tuple[type, tuple[Expr]]:
        return UnknownSign, (self.expr,)


class Divergent(ValueError):
    """A sum, product or integral has no finite value. The message says which, and why."""


class Bounded(sp.Dummy):  # type: ignore[misc]
    """An unknown bounded function of x."""
