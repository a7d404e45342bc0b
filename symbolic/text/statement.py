"""Read "f = O(g) as n -> oo" and "f as n -> oo", with what is assumed of the parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.patience import patience
from bigtheta.symbolic.text.cancelled import refuse_divergent
from bigtheta.symbolic.text.formula import SECONDS, build, operator_of
from bigtheta.symbolic.text.ranges import never_backwards
from bigtheta.symbolic.text.syntax import Node, Reader

Relation: TypeAlias = Literal["~", "Theta", "O", "o", "Omega"]

MAX_ASSUMPTIONS = 30
_WHOLE = ("n", "m", "d", "N", "T")
_KINDS = ("integer", "real", "positive")
_BOUNDS = ("O", "o", "Theta", "Omega")
_COMPARISONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "=": sp.Eq, "!=": sp.Ne}


@dataclass(frozen=True)
class Limit:
    """An expression as its variable tends to ∞, or to 0 from above."""

    expr: Expr
    variable: Expr
    to: Expr
    assumptions: tuple[Expr, ...]

    @property
    def kind(self) -> str:
        """What the variable ranges over, as a clause."""
        kind = "an integer" if self.variable.is_integer else "real" if self.to else "real and positive"
        return f"{self.variable} is {kind}"


@dataclass(frozen=True)
class Comparison(Limit):
    """expr ~ rate, or expr = O, o, Θ or Ω of the rate."""

    relation: Relation
    rate: Expr


def read_limit(text: str, assume: Sequence[str] = ()) -> Limit:
    """Read "EXPR as x -> oo", which "assuming ..." may follow."""
    reader = Reader(text)
    tree = reader.expression()
    (expr,), *rest = _in_the_limit(reader, [tree], assume)
    return Limit(expr, *rest)


def read_comparison(text: str, assume: Sequence[str] = (), *, left: bool = True) -> Comparison:
    """Read "f ~ g as x -> oo" or "f = O(g) as x -> 0". In "f = h + O(g)" the left side is f − h.

    Without `left`, the text is "~ g as ..." or "O(g) as ...", and f is taken as 0.
    """
    reader, relation = Reader(text), "~"
    if left:
        lhs = reader.expression()
        sign = reader.expect("~", "=", what="'~' or '=', as in \"f ~ g\" or \"f = O(g)\"").text
    else:
        lhs, sign = Node("number", "0", 1), "~" if reader.take("~") else "="
        reader.take("=")
    rhs = reader.expression()
    if sign == "=":
        *terms, last = rhs.children if (rhs.kind, rhs.text) == ("sign", "+") else [rhs]
        if last.kind != "call" or last.text not in _BOUNDS or len(last.children) != 1:
            raise last.error("expected O(g), o(g), Theta(g) or Omega(g); write ~ g for a ratio that tends to 1")
        lhs = Node("sign", "+", lhs.position, (lhs, *(Node("sign", "-", t.position, (t,)) for t in terms)))
        relation, rhs = last.text, last.children[0]
    for node in (*lhs.walk(), *rhs.walk()):
        if node.kind == "call" and node.text in _BOUNDS:
            raise node.error(f"{node.text}(...) can only be the last term after '='")
    (expr, rate), variable, to, assumptions = _in_the_limit(reader, [lhs, rhs], assume)
    if rate == 0:
        raise rhs.error("the rate is 0, so there is no ratio to it")
    return Comparison(expr, variable, to, assumptions, cast(Relation, relation), rate)


def written(relations: Sequence[Expr], separator: str = " and ") -> str:
    """Assumptions as they would be typed."""
    return separator.join(f"{r.lhs} {r.rel_op.replace('==', '=')} {r.rhs}" for r in relations)


def _in_the_limit(
    reader: Reader, trees: list[Node], assume: Sequence[str]
) -> tuple[list[Expr], Expr, Expr, tuple[Expr, ...]]:
    reader.take(",")
    reader.expect("as", what='the limit, as in "as n -> oo" or "as x -> 0"')
    name = reader.name("the variable")
    reader.expect("->")
    reader.take("+")
    to = sp.oo if reader.expect("oo", "0").text == "oo" else sp.S.Zero
    if to == 0:
        reader.take("+")
    reader.take(",")
    conditions = list(_conditions(reader)) if reader.take("assuming") else []
    reader.finish()
    for text in [assume] if isinstance(assume, str) else assume:
        conditions += _assumption(text)
    if len(conditions) > MAX_ASSUMPTIONS:
        raise ValueError(f"there are {len(conditions)} assumptions, and the limit is {MAX_ASSUMPTIONS}")

    nodes = [node for tree in trees for node in tree.walk()]
    whole = {limit for node in nodes for limit in _summation_limits(node)} | ({name.text} & {*_WHOLE})
    kinds = {node.children[0].text: node.text for node in conditions if node.text not in _COMPARISONS}
    if to == 0 and kinds.get(name.text) == "integer":
        raise name.error(f"{name.text} cannot be an integer and tend to 0")
    integer = to == sp.oo and kinds.get(name.text, "integer" if name.text in whole else "real") == "integer"
    variable = sp.Symbol(name.text, positive=True, **({"integer": True} if integer else {}))
    symbols = {key: sp.Symbol(key, integer=True) for key, kind in kinds.items() if kind == "integer"}
    symbols |= {name.text: variable}
    if any(node.text == "e" for condition in conditions for node in condition.children[:1]):
        symbols.setdefault("e", sp.Symbol("e", real=True))
    exprs = [build(tree, symbols) for tree in trees]
    if any(expr.free_symbols for expr in exprs) and not any(n.kind == "name" and n.text == name.text for n in nodes):
        raise name.error(f"the variable {name.text} does not occur in the formula")
    relations = (_relation(node, symbols, variable, to) for node in conditions if node.text in _COMPARISONS)
    assumptions = tuple(dict.fromkeys(relation for relation in relations if relation != sp.true))
    for tree, expr in zip(trees, exprs, strict=True):
        refuse_divergent(tree, expr, symbols, variable, to, assumptions)
    with patience(SECONDS, name.error("the ranges in this formula take too long to compare")):
        exprs = [never_backwards(expr, variable, to, assumptions) for expr in exprs]
    return exprs, variable, to, assumptions


def _assumption(text: str) -> list[Node]:
    try:
        reader = Reader(text)
        conditions = list(_conditions(reader))
        reader.finish()
        for condition in conditions:  # here, while an error's position still has its text
            for side in condition.children:
                build(side, {})
    except ValueError as error:
        raise ValueError(f"in the assumption {str(text)[:60]!r}, {error}") from error
    return conditions


def _conditions(reader: Reader) -> Iterator[Node]:
    """Each comparison of "1 < beta < alpha + 1, n is real", and each kind of number, with its operands."""
    while True:
        left = reader.expression()
        if left.kind == "name" and (reader.take("is") or reader.next.text in _KINDS):
            reader.take("a", "an")
            kind = reader.expect(*_KINDS)
            operands = (left, Node("number", "0", kind.position)) if kind.text == "positive" else (left,)
            yield Node("sign", ">" if kind.text == "positive" else kind.text, kind.position, operands)
        else:
            sign: Node | None = reader.expect(*_COMPARISONS, what='a comparison, as in "alpha > 1" or "n is real"')
            while sign:
                right = reader.expression()
                yield Node("sign", sign.text, sign.position, (left, right))
                left, sign = right, reader.take(*_COMPARISONS)
        if not reader.take(",", ";", "and"):
            return


def _relation(node: Node, symbols: dict[str, Expr], variable: Expr, to: Expr) -> Expr:
    """A relation among the parameters; true for a bound on the variable, such as n > 1, that the limit meets."""
    left, right = (build(side, symbols) for side in node.children)
    compare, shown = _COMPARISONS[node.text], f"{left} {node.text} {right}"
    try:
        relation = compare(left, right)
        if relation.has(variable) and variable in (left, right) and (left + right - variable).is_number:
            relation = relation.subs(variable, to) if node.text != "=" else relation
    except TypeError as error:
        raise ValueError(f"the assumption {shown} compares numbers that are not real") from error
    if relation == sp.false:
        raise ValueError(f"the assumption {shown} cannot hold")
    if relation.has(variable):
        raise ValueError(f"the assumption {shown} involves {variable}: parameters stay fixed as it tends to {to}")
    return relation


def _summation_limits(node: Node) -> Iterator[str]:
    """The names in the limits of a sum or a product, except those that are rounded there."""
    pending = [end for span in node.children[1:] for end in span.children[1:]]
    while pending and operator_of(node) in (sp.Sum, sp.Product):
        if (part := pending.pop()).kind == "name":
            yield part.text
        elif part.text not in ("floor", "ceiling", "ceil"):
            pending += part.children
