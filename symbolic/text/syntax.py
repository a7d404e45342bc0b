"""The grammar of formulas: text goes in and a tree comes out. Nothing here knows what a name means."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

MAX_LENGTH, MAX_DEPTH = 5000, 50

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d⁰¹²³⁴-⁹][^\W⁰¹²³⁴-⁹]*|∞)"
    r"|(?P<attribute>\.\s*[^\W\d]\w*)"
    r"|(?P<sign>\*\*|->|[<>=!]=|!!|\S)"
)
_SPELLINGS = {"**": "^", "−": "-", "·": "*", "×": "*", "→": "->", "∼": "~", "==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_SPELLINGS |= {"∞": "oo", "inf": "oo", "infty": "oo", "infinity": "oo", "Θ": "Theta", "Ω": "Omega", "π": "pi"}
_SIGNS = {*"+-*/^(),;~=<>!", "->", "<=", ">=", "!=", "!!"}
_KEYWORDS = {"as", "assuming", "and", "is", "integer", "real", "positive"}


class Unreadable(ValueError):
    """Text that is refused, with the position of the cause."""


@dataclass(frozen=True)
class Node:
    """A token, with the operands if it is an operator or a call."""

    kind: Literal["number", "name", "sign", "end", "call", "tuple"]
    text: str
    position: int
    """Of its first character, from 1."""
    children: tuple["Node", ...] = ()

    def error(self, problem: str) -> Unreadable:
        return Unreadable(f"at position {self.position}: {problem}")

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def __str__(self) -> str:
        return "the end of the text" if self.kind == "end" else repr(self.text[:40])


class Reader:
    """Recursive descent, with Python's precedence; ^ is **, and ! is the factorial."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise ValueError(f"a formula must be text, not {type(text).__name__}")
        if len(text) > MAX_LENGTH:
            raise ValueError(f"the text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
        self.tokens = [*map(_token, _TOKEN.finditer(text)), Node("end", "", len(text) + 1)][::-1]
        self.depth = 0

    @property
    def next(self) -> Node:
        return self.tokens[-1]

    def take(self, *texts: str) -> Node | None:
        """The next token, if it is one of these."""
        return self.tokens.pop() if self.next.text in texts else None

    def expect(self, *texts: str, what: str = "") -> Node:
        return self.take(*texts) or self._unexpected(what or " or ".join(map(repr, texts)))

    def name(self, what: str) -> Node:
        return self.tokens.pop() if self.next.kind == "name" else self._unexpected(what)

    def finish(self) -> None:
        self.expect("", what="the end of the text")

    def expression(self) -> Node:
        return self._chain("+", "-", lambda: self._chain("*", "/", self._signed))

    def _chain(self, join: str, invert: str, operand: Callable[[], Node]) -> Node:
        """a − b + c as one flat sum of a, −b and c, and products likewise."""
        operands = [operand()]
        while sign := self.take(join, invert):
            operands.append(operand() if sign.text == join else _applied(sign, operand()))
        return operands[0] if len(operands) == 1 else Node("sign", join, operands[0].position, tuple(operands))

    def _signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.next.error(f"the formula is nested more than {MAX_DEPTH} deep")
        if sign := self.take("+", "-"):
            node = _applied(sign, self._signed())
        else:
            node = self._atom()
            if mark := self.take("!", "!!"):
                node = Node("call", "factorial" if mark.text == "!" else "factorial2", mark.position, (node,))
            if caret := self.take("^"):
                node = _applied(caret, node, self._signed())
        self.depth -= 1
        if self.next.kind in ("number", "name") or self.next.text == "(":
            raise self.next.error(f"an operator is missing before {self.next}; a product needs *")
        return node

    def _atom(self) -> Node:
        if self.next.kind in ("number", "name"):
            token = self.tokens.pop()
            is_call = token.kind == "name" and self.take("(")
            return Node("call", token.text, token.position, self._list()) if is_call else token
        bracket = self.expect("(", what="a number, a name or '('")
        items = self._list()
        return items[0] if len(items) == 1 else Node("tuple", "(", bracket.position, items)

    def _list(self) -> tuple[Node, ...]:
        items = [self.expression()]
        while self.take(","):
            items.append(self.expression())
        self.expect(")")
        return tuple(items)

    def _unexpected(self, what: str) -> Node:
        raise self.next.error(f"expected {what}, and found {self.next}")


def _applied(sign: Node, *operands: Node) -> Node:
    return Node("sign", sign.text, sign.position, operands)


def _token(match: re.Match[str]) -> Node:
    text, position = _SPELLINGS.get(match[0], match[0]), match.start() + 1
    if match.lastgroup == "number":
        return Node("number", text, position)
    sign = Node("sign", text, position)
    if match.lastgroup == "attribute":
        raise sign.error(f"attribute access such as {sign} is not allowed")
    if text == "import" or text.startswith("_"):
        raise sign.error(f"{sign} is not allowed: a formula is mathematics, not Python")
    if match.lastgroup == "name" and text not in _KEYWORDS:
        return Node("name", text, position)
    if text not in _SIGNS | _KEYWORDS:
        raise sign.error(f"{sign} has no meaning in a formula")
    return sign
