"""Linear arithmetic over the rationals, in which every product or function counts as a variable of its own."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.signed import Signs
from bigtheta.symbolic.limits.constants import prime_logs

_MAX_ROWS = 600


class Row(NamedTuple):
    """Σ coefficient · atom > 0, or ≥ 0. The atom 1 carries the constant."""

    terms: frozenset[tuple[Expr, Fraction]]
    strict: bool


def row(expr: Expr, strict: bool) -> Row:
    """The row for an expanded expression."""
    pairs = (term.as_coeff_Mul(rational=True) for term in sp.Add.make_args(expr))
    return _scaled({atom: Fraction(int(c.p), int(c.q)) for c, atom in pairs}, strict)


def _scaled(terms: dict[Expr, Fraction], strict: bool) -> Row:
    size = max(map(abs, terms.values()), default=1)
    return Row(frozenset((atom, c / size) for atom, c in terms.items() if c), strict)


def contradictory(rows: Iterable[Row]) -> bool:
    """Whether Fourier–Motzkin elimination finds a contradiction before the rows grow too many."""
    left = set(rows)
    while True:
        sides: dict[Expr, tuple[list[Row], list[Row]]] = {}
        for each in left:
            atoms = [(atom, c) for atom, c in each.terms if atom is not sp.S.One]
            if not atoms and (any(c < 0 for _, c in each.terms) or (each.strict and not each.terms)):
                return True
            for atom, c in atoms:
                sides.setdefault(atom, ([], []))[c < 0].append(each)
        if not sides:
            return False
        atom = min(sides, key=lambda a: (len(sides[a][0]) * len(sides[a][1]), a.sort_key()))
        above, below = sides[atom]
        if len(above) * len(below) > _MAX_ROWS:
            return False
        left = left.difference(above, below) | {_without(atom, one, other) for one in above for other in below}


def _without(atom: Expr, one: Row, other: Row) -> Row:
    a, b = dict(one.terms), dict(other.terms)
    return _scaled({k: b.get(k, 0) * a[atom] - a.get(k, 0) * b[atom] for k in a | b}, one.strict or other.strict)


def allowed_by(rows: list[Row], expr: Expr) -> Signs:
    """The signs of `expr` that do not contradict the rows."""
    cases = {1: [row(expr, True)], -1: [row(-expr, True)], 0: [row(expr, False), row(-expr, False)]}
    return Signs(sign for sign, extra in cases.items() if not contradictory(rows + extra))


def is_linear(expr: Expr) -> bool:
    return all(term.is_number or term.as_coeff_Mul()[1].is_Symbol for term in sp.Add.make_args(expr))


@lru_cache(maxsize=4096)
def primitive(expr: Expr) -> tuple[int, Expr]:
    """A sign and an expanded expression, the same for all rational multiples of `expr`."""
    plain = sp.expand(prime_logs(expr), deep=not expr.has(sp.Sum, sp.Integral), power_exp=False, log=False)
    plain = plain.primitive()[1]
    first = min(sp.Add.make_args(plain), key=lambda term: (term.is_number, term.as_coeff_Mul()[1].sort_key()))
    return (-1, -plain) if first.as_coeff_Mul()[0] < 0 else (1, plain)


@lru_cache(maxsize=4096)
def factorised(expr: Expr) -> Expr:
    """Factors in which each function and each power with a symbolic exponent stays whole."""
    whole = expr.atoms(sp.Function, sp.Sum, sp.Integral, sp.Product)
    names = {atom: sp.Dummy() for atom in whole | {p for p in expr.atoms(sp.Pow) if not p.exp.is_Integer}}
    return sp.factor(expr.xreplace(names)).xreplace({name: atom for atom, name in names.items()})
