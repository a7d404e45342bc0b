"""A derivation as data: steps that cannot be built unless they are proved, and the results that they lead to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bigtheta.symbolic.algebra.prover import POSITIVE, is_zero, signs
from bigtheta.symbolic.algebra.ranges import Ranges
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.sums import summed


class UnprovedStep(ArithmeticError):
    """A step of a derivation is wrong, or beyond the prover."""


@dataclass(frozen=True)
class Step:
    """lhs = rhs, or lhs > rhs, over `ranges`, with a sentence on why it is taken.

    In a `formal` step the equation is proved all the same, but the sentence passes to a limit without a bound on what
    it drops.
    """

    why: str
    lhs: Expr
    rhs: Expr
    ranges: Ranges = field(default_factory=dict)
    relation: Literal["=", ">"] = "="
    formal: bool = False

    def __post_init__(self) -> None:
        gap = summed(self.lhs - self.rhs)
        if not (is_zero(gap, self.ranges) if self.relation == "=" else signs(gap, self.ranges) == POSITIVE):
            raise UnprovedStep(f"{self.why} Not proved: {self.lhs} {self.relation} {self.rhs}")


@dataclass(frozen=True)
class Derivation:
    """`derivation[name]` is one of its results."""

    title: str
    steps: tuple[Step, ...]
    results: Mapping[str, Expr]

    def __getitem__(self, name: str) -> Expr:
        return self.results[name]
