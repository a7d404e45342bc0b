"""A function of the scaled index u, taken apart into powers, logarithms, exponentials and binomials."""

from dataclasses import dataclass
from functools import reduce

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.summation.orders import ONE, ZERO, product, sign
from bigtheta.symbolic.summation.signs import u


def flat(expr: Expr) -> Expr:
    """Products of sums multiplied out; unlike `expand`, it leaves denominators and arguments alone."""
    if expr.is_Add:
        return sp.Add(*map(flat, expr.args))
    if expr.is_Pow and expr.base.is_Add and expr.exp.is_Integer and 0 < expr.exp < 7 and expr.has(u):
        return reduce(product, [flat(expr.base)] * int(expr.exp))
    return reduce(product, map(flat, expr.args)) if expr.is_Mul else expr


def monomial(expr: Expr) -> tuple[Expr, Expr] | None:
    """c and a, if expr = c·u^a."""
    constant, rest = expr.as_independent(u, as_Add=False)
    pairs = [factor.as_base_exp() for factor in sp.Mul.make_args(rest) if factor != 1]
    if all(base == u and not exponent.has(u) for base, exponent in pairs):
        return constant, sp.expand(sp.Add(*(exponent for _, exponent in pairs)))
    return None


def _binomial(expr: Expr, facts: Facts) -> tuple[Expr, Expr, Expr, Expr] | None:
    """A, p, c and a > 0, if expr = A·u^p·(1 + c·u^a)."""
    groups: dict[Expr, Expr] = {}
    for part in sp.Add.make_args(expr):
        if not (found := monomial(part)):
            return None
        groups[found[1]] = groups.get(found[1], ZERO) + found[0]
    if len(groups) != 2:
        return None
    (p, first), (q, second) = groups.items()
    return (first, p, second / first, q - p) if sign(q - p, facts) > 0 else (second, q, first / second, p - q)


@dataclass(frozen=True)
class Shape:
    """constant · u^power · log^logs u · exp(exponent) · Π (1 + c·u^a)^ν · log^m (1 + c·u^a) · rest."""

    constant: Expr
    power: Expr
    logs: int
    exponent: Expr
    binomials: dict[tuple[Expr, Expr], tuple[Expr, int]]
    rest: Expr

    @classmethod
    def of(cls, term: Expr, facts: Facts) -> "Shape":
        constant, varying = term.as_independent(u, as_Add=False)
        power, logs, exponent, rest = ZERO, 0, ZERO, ONE
        binomials: dict[tuple[Expr, Expr], tuple[Expr, int]] = {}
        for factor in sp.Mul.make_args(varying):
            base, e = factor.as_base_exp()
            logged = isinstance(base, sp.log) and e.is_Integer and e > 0
            if e.has(u) and not base.has(u):
                exponent += flat(e * sp.log(base))
            elif base == u and not e.has(u):
                power += e
            elif logged and base.args[0] == u:
                logs += int(e)
            elif not e.has(u) and (found := _binomial(base.args[0] if logged else base, facts)):
                scale, p, c, a = found
                nu, m = binomials.get((c, a), (ZERO, 0))
                binomials[c, a] = (nu, m + int(e)) if logged else (nu + e, m)
                constant, power = (constant, power) if logged else (constant * scale**e, power + p * e)
            else:
                rest *= factor
        shift, exponent = exponent.as_independent(u, as_Add=True)
        return cls(constant * sp.exp(shift), power, logs, exponent, binomials, rest)


def monomials(h: Expr, facts: Facts) -> list[Expr]:
    """The terms of h, with each logarithm of a binomial in the form log(1 + c·u^a)."""
    rules = {}
    for log in h.atoms(sp.log):
        if found := _binomial(log.args[0], facts):
            rules[log] = sp.log(found[0]) + found[1] * sp.log(u) + sp.log(1 + found[2] * u ** found[3])
    return [term for term in sp.Add.make_args(flat(h.xreplace(rules))) if term != 0]
