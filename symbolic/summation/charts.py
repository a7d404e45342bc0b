"""The variable in which a term is built from powers: the index k itself, or z = exp(c·k^γ) for a fast spectrum."""

from dataclasses import dataclass

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.summation.orders import ONE, sign
from bigtheta.symbolic.summation.problem import Problem
from bigtheta.symbolic.summation.shapes import monomial
from bigtheta.symbolic.summation.signs import u


@dataclass(frozen=True)
class Chart:
    rate: Expr
    gamma: Expr

    def forward(self, k: Expr) -> Expr:
        return sp.exp(self.rate * k**self.gamma)

    def backward(self, z: Expr) -> Expr:
        return (sp.log(z) / self.rate) ** (1 / self.gamma)

    def term(self, problem: Problem, z: Expr) -> Expr:
        rules = {}
        for power, (constant, c, gamma) in _exponentials(problem).items():
            if gamma == self.gamma:
                rules[power] = sp.exp(constant) * z ** sp.simplify(c / self.rate)
        return problem.term.xreplace(rules).subs(problem.index, self.backward(z))

    def weight(self, z: Expr) -> Expr:
        """dk/dz."""
        return sp.log(z) ** (1 / self.gamma - 1) / (z * self.gamma * self.rate ** (1 / self.gamma))


def _exponentials(problem: Problem) -> dict[Expr, tuple[Expr, Expr, Expr]]:
    """Each exp(b + c·k^γ) in the term whose c is free of x, with b, c and γ."""
    k, found = problem.index, {}
    for power in problem.term.atoms(sp.Pow, sp.exp):
        base, exponent = power.as_base_exp()
        if exponent.has(k) and not base.has(k, problem.x) and not base.is_negative:
            constant, rest = sp.expand_mul(exponent * sp.log(base)).as_independent(k, as_Add=True)
            if not rest.has(problem.x) and (shape := monomial(sp.factor_terms(rest).subs(k, u))):
                found[power] = (constant, *shape)
    return found


def chart_of(problem: Problem) -> Chart | None:
    """The chart, if an exponential of the index meets x inside a sum or a function."""
    meetings = [
        node
        for node in sp.preorder_traversal(problem.term)
        if node.has(problem.x) and (node.is_Add or node.is_Function or (node.is_Pow and node.exp.has(problem.x)))
    ]
    shapes = [
        (c, gamma)
        for power, (constant, c, gamma) in _exponentials(problem).items()
        if any(node != power and node.has(power) for node in meetings) and sign(gamma, problem.facts) > 0
    ]
    if not shapes:
        return None
    c, gamma = min(shapes, key=lambda shape: (sp.count_ops(shape[0]), str(shape[0])))
    if any(other != gamma for _, other in shapes) or not (side := sign(c, problem.facts)):
        raise Unsupported("the term has exponentials of two different powers of the index")
    return Chart(side * c, ONE * gamma)
