"""Sums and integrals that sympy cancels while a formula is built. The formula still has no value if one diverges."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.terms import Divergent
from bigtheta.symbolic.patience import patience
from bigtheta.symbolic.text.formula import SECONDS, build, operator_of
from bigtheta.symbolic.text.syntax import Node


def refuse_divergent(
    tree: Node, expr: Expr, symbols: Mapping[str, Expr], variable: Expr, to: Expr, assumptions: Sequence[Expr]
) -> None:
    """Raise ValueError if a sum, product or integral of `tree` is gone from `expr`, and is seen to diverge."""
    for node in _outermost(tree):
        if expr.has(part := build(node, symbols)):
            continue
        from bigtheta.symbolic.summation.expansion import asymptotics  # seldom needed, and slow to load

        try:
            with suppress(Unsupported), patience(SECONDS, Unsupported()):
                asymptotics(
                    part if to == sp.oo else part.xreplace({variable: 1 / variable}), variable, Facts(assumptions)
                )
        except Divergent as error:
            raise node.error(f"this {node.text} diverges, so it cannot cancel") from error


def _outermost(node: Node) -> Iterator[Node]:
    if operator_of(node):
        yield node
    else:
        for child in node.children:
            yield from _outermost(child)
