"""A derivation as data: steps that cannot be built unless they are proved, and the results that they lead to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

import sympy as sp
from sympy.core.symbol import Str

from bigtheta.symbolic import markup, typeset
from bigtheta.symbolic.algebra.prover import POSITIVE, is_zero, signs
from bigtheta.symbolic.algebra.ranges import Ranges
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.series import expand
from bigtheta.symbolic.algebra.sums import summed
from bigtheta.symbolic.ordering import by_power


class UnprovedStep(ArithmeticError):
    """A step of a derivation is wrong, or beyond the prover."""


class Named(sp.Expr):  # type: ignore[misc]
    """An expression under a name in LaTeX: a step shows the name, and is proved for the value."""

    is_commutative = True

    def __new__(cls, name: Any, value: Expr | None = None) -> "Named":
        """A name with no value is one that no step can prove anything about."""
        value = sp.Dummy() if value is None else sp.sympify(value, strict=True)
        return super().__new__(cls, Str(str(name)), value)  # type: ignore[no-any-return]

    def _latex(self, printer: Any) -> str:
        return str(self.args[0])

    _sympystr = _latex


def unnamed(expr: Expr) -> Expr:
    """Values in place of names, with derivatives and finite sums carried out."""
    expr = sp.sympify(expr, strict=True).replace(Named, lambda name, value: value)
    return summed(expr.replace(sp.Derivative, lambda function, *by: summed(function).diff(*by)))


@dataclass(frozen=True)
class Step:
    """lhs = rhs, or lhs > rhs, over `ranges`, with a sentence on why it is taken.

    In a `formal` step the equation is proved all the same, but the sentence passes to a limit without a bound on what
    it drops. There lhs may be `Named` for a quantity of which it holds only the leading terms, which ~ and ≈ show.
    """

    why: str
    lhs: Expr
    rhs: Expr
    ranges: Ranges = field(default_factory=dict)
    relation: Literal["=", ">", "~", "≈"] = "="
    formal: bool = False
    via: tuple[Expr, ...] = ()
    """Expressions on the way from lhs to rhs. Each is proved equal to the next."""
    remainder: Expr = sp.S.Zero
    """The last equation holds up to O of this power: of a variable that tends to ∞ if it is negative, else to 0."""

    def __post_init__(self) -> None:
        sides = [unnamed(side) for side in (self.lhs, *self.via, self.rhs)]
        for k, (left, right) in enumerate(pairwise(sides)):
            if self.remainder != 0 and k == len(self.via):
                x, to, power = self._limit()
                terms = expand(left - right, x, at=to, order=int(abs(power)) - 1, ranges=self.ranges).terms
                proved = all(is_zero(coefficient, self.ranges) for _, coefficient in terms)
            elif self.relation == ">" and not k:
                proved = signs(left - right, self.ranges) == POSITIVE
            else:
                proved = is_zero(left - right, self.ranges)
            if not proved:
                raise UnprovedStep(f"{self.why} Not proved: {left} {self.relation} {right}")

    @property
    def status(self) -> str:
        return "formal" if self.formal or self.relation in "~≈" else "proved"

    def latex(self) -> str:
        first, *rest = map(typeset.latex, (self.lhs, *self.via, self.rhs))
        if self.remainder != 0:
            x, to, _ = self._limit()
            rest[-1] = typeset.series(by_power(self.rhs, x, to, unnamed), self.remainder, x, to)
        return f"{first} {typeset.RELATIONS.get(self.relation, self.relation)} {' = '.join(rest)}"

    def _limit(self) -> tuple[Expr, Expr, Expr]:
        x, power = self.remainder.as_base_exp()
        return x, sp.oo if power < 0 else sp.S.Zero, power

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"


class Given(Step):
    """A definition, or a fact from elsewhere. It is not proved here, and a reader is told so."""

    def __post_init__(self) -> None:
        pass

    @property
    def status(self) -> str:
        return "given"


@dataclass(frozen=True)
class Derivation:
    """`derivation[name]` is one of its results."""

    title: str
    steps: tuple[Step, ...]
    results: Mapping[str, Expr]
    setting: str = ""
    """What a reader must know before the first step."""
    needs: tuple[Callable[[], "Derivation"], ...] = ()
    """The derivations to read first."""

    def __getitem__(self, name: str) -> Expr:
        return self.results[name]

    def _repr_markdown_(self) -> str:
        steps = (
            f"{number}\\. {markup.markdown(step.why)} *({step.status})*\n\n$${step.latex()}$$"
            for number, step in enumerate(self.steps, 1)
        )
        return "\n\n".join([f"**{markup.markdown(self.title)}**", markup.markdown(self.setting), *steps])
