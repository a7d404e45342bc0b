"""The phases in an oscillating coefficient, as angles on a torus.

Phases that tend to ∞ at different rates, or in an irrational ratio, come back near every point of the torus
(Kronecker). Along the integers a polynomial phase does so if its frequency is irrational (Weyl), and is periodic
otherwise; any other product of powers of x and its logarithms does so always (Boshernitzan).
"""

from math import lcm
from typing import NamedTuple

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Bounded

_MAX_PERIOD = 120


class Angle(sp.Dummy):  # type: ignore[misc]
    """A number of turns, from 0 to 1."""


class Torus(NamedTuple):
    cases: list[Expr]
    """The coefficient as a function of angles, for each residue of x. Together they take every value that it takes."""
    dense: bool
    """Whether it is known that x comes back near every choice of a case and angles."""


def on_torus(coefficient: Expr, x: Expr, facts: Facts) -> Torus:
    turning: dict[Expr, tuple[Expr, Expr]] = {}
    marked = _marked(coefficient, x, turning)
    families: dict[Expr, list[dict[Expr, Expr]]] = {}
    periodic = {}
    for mark, (frequency, monomial) in turning.items():
        if facts.vanishes(frequency):
            marked = marked.xreplace({mark: sp.S.Zero})
        elif _is_polynomial(monomial, x) and frequency.is_Rational and frequency.q <= _MAX_PERIOD:
            periodic[mark] = frequency
        else:
            groups = families.setdefault(monomial, [])
            if (group := next((g for g in groups if (frequency / _first(g)).is_Rational), None)) is None:
                groups.append(group := {})
            group[mark] = frequency
    for group in (group for groups in families.values() for group in groups):
        ratios = {mark: frequency / _first(group) for mark, frequency in group.items()}
        angle = lcm(*(ratio.q for ratio in ratios.values())) * Angle(real=True)
        marked = marked.xreplace({mark: ratio * angle for mark, ratio in ratios.items()})
    period = lcm(*(frequency.q for frequency in periodic.values()))
    if period > _MAX_PERIOD or marked.has(x):
        return Torus([Bounded(real=True)], False)
    cases = [
        marked.xreplace({mark: frequency * turning[mark][1].subs(x, r) for mark, frequency in periodic.items()})
        for r in range(period)
    ]
    dense = all(_independent([_first(g) for g in groups], _is_polynomial(m, x)) for m, groups in families.items())
    tame = all(_is_tame(monomial, x) for monomial in families) or (len(families) == 1 and not x.is_integer)
    return Torus(list(dict.fromkeys(cases)), dense and tame and not coefficient.has(Bounded))


def _marked(expr: Expr, x: Expr, turning: dict[Expr, tuple[Expr, Expr]]) -> Expr:
    """`expr` with a symbol for each unbounded term of a phase. `turning` gets its frequency and its monomial."""
    if not expr.has(x) or expr == x:
        return expr
    if expr.is_Pow and expr.base == -1:
        function, phase = sp.cos, sp.pi * expr.exp
    elif isinstance(expr, sp.sin | sp.cos | sp.frac):
        function, phase = expr.func, expr.args[0]
    else:
        return expr.func(*(_marked(arg, x, turning) for arg in expr.args))
    turn, terms = sp.S.One if function == sp.frac else 2 * sp.pi, []
    for term in sp.Add.make_args(sp.expand_mul(phase, deep=False)):
        if (inner := _marked(term, x, turning)).has(x):
            frequency, monomial = term.as_independent(x, as_Add=False)
            turning[mark := sp.Dummy(real=True)] = (frequency / turn, monomial)
            inner = turn * mark
        terms.append(inner)
    return function(sp.Add(*terms))


def _first(group: dict[Expr, Expr]) -> Expr:
    return next(iter(group.values()))


def _is_polynomial(monomial: Expr, x: Expr) -> bool:
    base, power = monomial.as_base_exp()
    return bool(x.is_integer and base == x and power.is_Integer)


def _is_tame(monomial: Expr, x: Expr) -> bool:
    """Whether it is a product of rational powers of x, log x, log log x and so on."""
    for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(monomial)):
        while isinstance(base, sp.log):
            base = base.args[0]
        if base != x or not power.is_Rational:
            return False
    return True


def _independent(frequencies: list[Expr], with_one: bool) -> bool:
    """Whether the frequencies, perhaps together with 1, are known to be linearly independent over the rationals."""
    if len(frequencies) == 1:
        return not with_one or _is_irrational(frequencies[0])
    if len(frequencies) > 2 or not _is_irrational(frequencies[0] / frequencies[1]):
        return False
    return not with_one or all((sp.pi * frequency).is_algebraic for frequency in frequencies)


def _is_irrational(number: Expr) -> bool:
    """For a number that is not 0."""
    return bool(number.is_number and (number.is_irrational or (sp.pi * number).is_algebraic))
