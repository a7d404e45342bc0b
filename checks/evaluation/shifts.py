"""A summand in the distance from one end of its range, with what cancels at that end taken out beforehand."""

import sympy as sp

from bigtheta.checks.evaluation.guides import moving
from bigtheta.checks.evaluation.nodes import Expm1, Log1p
from bigtheta.checks.evaluation.stable import ACCUMULATIONS, rebuilt
from bigtheta.symbolic.algebra.ratio import Expr

_VANISHING = (sp.log, sp.sin, sp.cos)
_UNDEFINED = (sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I, sp.AccumBounds)


def shifted(expr: Expr, index: Expr, origin: Expr, step: Expr) -> Expr:
    """expr at index = origin + step."""
    return _Shift(index, origin, step).moved(expr)


class _Shift:
    def __init__(self, index: Expr, origin: Expr, step: Expr) -> None:
        self.index, self.origin, self.step = index, origin, step

    def moved(self, node: Expr) -> Expr:
        if self.index not in node.free_symbols:
            return node
        if node == self.index or isinstance(node, ACCUMULATIONS):
            return node.xreplace({self.index: self.origin + self.step})
        if self.origin != 0 and (node.is_Add or node.func in _VANISHING) and self._cancels(node):
            return self._start(node) + self._change(node)
        if self.origin != 0 and node.is_Pow and not node.exp.is_number and self._start(node.base) == 1:
            return sp.Pow(1 + self._change(node.base), self.moved(node.exp), evaluate=False)
        return rebuilt(node, [self.moved(argument) for argument in node.args])

    def _start(self, node: Expr) -> Expr:
        """The value at the origin; nan unless every part has one, and a rule for its change."""
        parts = moving(node, self.index)
        if not all(part.is_Add or part.is_Mul or part.is_Pow or part.func in (sp.exp, *_VANISHING) for part in parts):
            return sp.nan
        value = node.xreplace({self.index: self.origin})
        if any(part.xreplace({self.index: self.origin}).has(*_UNDEFINED) for part in parts):
            return sp.nan
        low = all(abs(power.exp) < 9 for power in value.atoms(sp.Pow) if power.exp.is_Rational)
        return sp.expand_mul(sp.expand_multinomial(value) if low else value)

    def _cancels(self, node: Expr) -> bool:
        parts = [self._start(term) for term in sp.Add.make_args(node)]
        if sp.nan in parts or not node.is_Add:
            return parts == [0]
        terms = [term for part in parts for term in sp.Add.make_args(part) if term != 0]
        return bool(terms) and (sp.Add(*terms) == 0 or any(-term in terms for term in terms))

    def _change(self, node: Expr) -> Expr:
        """The value less that at the origin."""
        if self.index not in node.free_symbols:
            return sp.S.Zero
        if node == self.index:
            return self.step
        if node.is_Add:
            return sp.Add(*map(self._change, node.args))
        before = self._start(node)
        if before == 0 and node.func not in _VANISHING:
            return rebuilt(node, [self.moved(argument) for argument in node.args])
        if node.is_Mul:
            first, rest = node.as_two_terms()
            return self._change(first) * self.moved(rest) + self._start(first) * self._change(rest)
        if node.is_Pow and node.exp.has(self.index):
            return before * Expm1(self._change(node.exp * sp.log(node.base)))
        a, d = self._start(node.args[0]), self._change(node.args[0])
        if node.is_Pow:
            return d * (2 * a + d) if node.exp == 2 else before * Expm1(node.exp * Log1p(d / a))
        if node.func in (sp.exp, sp.log):
            return before * Expm1(d) if node.func is sp.exp else Log1p(d / a)
        return (sp.cos(a) if node.func is sp.sin else -sp.sin(a)) * sp.sin(d) - 2 * before * sp.sin(d / 2) ** 2
