"""The forms that a part of a statement can take. Each has one judge and one mutator, and prints and typesets itself."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, Literal, TypeAlias

import sympy as sp

from bigtheta.checks.domain import Where
from bigtheta.checks.quantities import exact_number
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.markup import bracketed
from bigtheta.symbolic.markup import name as letter
from bigtheta.symbolic.ordering import by_power
from bigtheta.symbolic.text.statement import written
from bigtheta.symbolic.typeset import RELATIONS, latex, limit, series

POWER, LOG_POWER = sp.symbols("power log_power")
"""The exponents p and q of x^p log^q x, for `Rate.report`."""


@dataclass(frozen=True)
class _Form:
    _: KW_ONLY
    where: Where = field(default_factory=dict)
    label: str = ""
    """Which equation or clause of the statement this is."""

    _LEAVES: ClassVar[tuple[str, ...]] = ()
    _CHOICES: ClassVar[Mapping[str, tuple[object, ...]]] = {}

    def __post_init__(self) -> None:
        for name in self._LEAVES:
            if getattr(self, name) is not None:
                object.__setattr__(self, name, exact_number(getattr(self, name)))
        for name, allowed in self._CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise ValueError(f"{type(self).__name__}: {name} = {value!r}: must be one of {allowed}")

    @property
    def sides(self) -> list[Expr]:
        """The expressions that it states something of."""
        return [side for name in self._LEAVES if name != "derived" and (side := getattr(self, name)) is not None]

    def latex(self) -> str:
        raise NotImplementedError

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"


@dataclass(frozen=True)
class Identity(_Form):
    """lhs = rhs, between numbers or between matrices."""

    lhs: Expr
    rhs: Expr

    _LEAVES = ("lhs", "rhs")

    def __str__(self) -> str:
        return f"{self.lhs} = {self.rhs}"

    def latex(self) -> str:
        return f"{latex(self.lhs)} = {latex(self.rhs)}"


@dataclass(frozen=True)
class Inequality(_Form):
    """lhs < rhs, and the like."""

    lhs: Expr
    relation: Literal["<", "<=", ">", ">="]
    rhs: Expr

    _LEAVES = ("lhs", "rhs")
    _CHOICES: ClassVar = {"relation": ("<", "<=", ">", ">=")}

    def __str__(self) -> str:
        return f"{self.lhs} {self.relation} {self.rhs}"

    def latex(self) -> str:
        return f"{latex(self.lhs)} {RELATIONS.get(self.relation, self.relation)} {latex(self.rhs)}"


@dataclass(frozen=True)
class Series(_Form):
    """lhs = terms + O(remainder) as the variable tends to ∞, or to 0 from above. The remainder is a power of it."""

    lhs: Expr
    terms: Expr
    remainder: Expr
    variable: Expr
    to: Expr = sp.oo

    _LEAVES = ("lhs", "terms", "remainder", "to")
    _CHOICES: ClassVar = {"to": (sp.oo, 0)}

    def __str__(self) -> str:
        terms = f"{self.terms} + " if self.terms != 0 else ""
        return f"{self.lhs} = {terms}O({self.remainder}) as {self.variable} -> {self.to}"

    def latex(self) -> str:
        x, to = self.variable, self.to
        return f"{latex(self.lhs)} = {series(by_power(self.terms, x, to), self.remainder, x, to)} {limit(x, to)}"


@dataclass(frozen=True)
class Rate(_Form):
    """lhs ~ rate, or lhs = O, o, Θ or Ω of it, as the variable tends to ∞, or to 0 from above."""

    lhs: Expr
    relation: Literal["~", "Theta", "O", "o", "Omega"]
    rate: Expr
    variable: Expr
    to: Expr = sp.oo
    _: KW_ONLY
    upto: float = 1e100
    """How far the variable (or its inverse) can be taken."""
    report: Mapping[str, Expr] = field(default_factory=lambda: {"power": POWER, "log_power": LOG_POWER})
    """The fitted figures to show, in terms of the exponents of lhs."""
    derived: Expr | None = None
    """A leading term of lhs from a formal derivation. If the numbers confirm it too, the evidence is `formal`."""
    assuming: tuple[Expr, ...] = ()
    """Relations among the parameters of a formula, such as alpha > 1."""

    _LEAVES = ("lhs", "rate", "to", "derived")
    _CHOICES: ClassVar = {"relation": ("~", "Theta", "O", "o", "Omega"), "to": (sp.oo, 0)}

    def __str__(self) -> str:
        claim = f"~ {self.rate}" if self.relation == "~" else f"= {self.relation}({self.rate})"
        given = f" assuming {written(self.assuming, ', ')}" if self.assuming else ""
        return f"{self.lhs} {claim} as {self.variable} -> {self.to}{given}"

    def latex(self) -> str:
        lhs, rate = (latex(side, self.variable, self.to) for side in (self.lhs, self.rate))
        claim = rf"\sim {rate}" if self.relation == "~" else f"= {letter(self.relation)}{bracketed(rate)}"
        given = "".join(rf",\quad {latex(relation)}" for relation in self.assuming)
        return f"{lhs} {claim} {limit(self.variable, self.to)}{given}"


@dataclass(frozen=True)
class RandomRate(_Form):
    """A random lhs is O, o or Θ of the rate as the variable tends to ∞: in probability, or in L²."""

    lhs: Expr
    relation: Literal["Theta", "O", "o"]
    rate: Expr
    variable: Expr
    _: KW_ONLY
    sense: Literal["p", "L2"] = "p"
    sizes: tuple[int, int, int] = (10**4, 10**8, 10**12)
    """The three values of the variable at which to simulate."""

    _LEAVES = ("lhs", "rate")
    _CHOICES: ClassVar = {"relation": ("Theta", "O", "o"), "sense": ("p", "L2")}

    def __str__(self) -> str:
        return f"{self.lhs} = {self.relation}_{self.sense}({self.rate}) as {self.variable} -> oo"

    def latex(self) -> str:
        order = f"{letter(self.relation)}_{{{'p' if self.sense == 'p' else 'L^{2}'}}}"
        return f"{latex(self.lhs)} = {order}{bracketed(latex(self.rate))} {limit(self.variable, sp.oo)}"


@dataclass(frozen=True)
class Law(_Form):
    """A random lhs has this mean; with a variance, that too; and if `normal`, the shape of a normal law."""

    lhs: Expr
    mean: Expr
    variance: Expr | None = None
    _: KW_ONLY
    normal: bool = False

    _LEAVES = ("lhs", "mean", "variance")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.normal and self.variance is None:
            raise ValueError("Law: a normal law needs a variance")

    def __str__(self) -> str:
        if self.normal:
            return f"{self.lhs} => N({self.mean}, {self.variance})"
        return f"E[{self.lhs}] = {self.mean}" + ("" if self.variance is None else f", with variance {self.variance}")

    def latex(self) -> str:
        lhs, mean, *variance = map(latex, self.sides)
        if self.normal:
            return rf"{lhs} \Rightarrow \mathcal{{N}}{bracketed(f'{mean}, {variance[0]}')}"
        draw = bracketed(lhs, "[", "]")
        return rf"\mathbb{{E}}{draw} = {mean}" + "".join(rf", \qquad \mathrm{{Var}}{draw} = {v}" for v in variance)


Part: TypeAlias = Identity | Inequality | Series | Rate | RandomRate | Law
