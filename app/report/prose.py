"""Sentences with mathematics in plain text, such as η_∞,T or T**(-rho), read as a reader would have them set."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from unicodedata import normalize

from bigtheta.symbolic.markup import GREEK

RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀⁱⁿ", "₀₁₂₃₄₅₆₇₈₉"
_INSIDE = r"(?:[^()]|\([^()]*\))*"
_PYTHON: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(?<![A-Za-z])gamma\(", "Γ("),
    (rf"(?<![A-Za-z])({'|'.join(GREEK)})(?![A-Za-z])", lambda m: GREEK[m[1]]),
    (r"\bEulerGamma\b", "γ"),
    (r"\bsqrt\((\w+)\)", r"√\1"),
    (r"\bsqrt\(", "√("),
    (rf"\bfloor\(({_INSIDE})\)", r"⌊\1⌋"),
    (rf"\bceiling\(({_INSIDE})\)", r"⌈\1⌉"),
    (rf"\bAbs\(({_INSIDE})\)", r"|\1|"),
    (r"\*\*", "^"),
    (r"(?<=[A-Za-z)])\^1(?![\d.])", ""),
    (r"(?<![\w^.])(\d+)\*(?=[^\W\d]|[(√⌊⌈|])", r"\1"),
    (r"(?<=[\w)])\*(?=\d)", "·"),
    (r"(?<=[\w)⌋⌉|])\*(?=[\w(√⌊⌈|])", "\N{THIN SPACE}"),
    (r"\boo\b", "∞"),
    (r" in (?=[(\[][^ ]+, .{1,12}?[)\]](;|$))", " ∈ "),
    (r"->", "→"),
    (r"<=", "≤"),
    (r">=", "≥"),
    (r" ~ ", " ∼ "),
    (r"(?<![\w-])-(?!-)|(?<=\b\w)-(?=\d)", "−"),
)
_LETTER = "A-Za-zΑ-ω"
_ARTICLE = r"(?:a(?= (?!(?:and|is|or|rises|tame|by|lacks|of)\b)[\wλ])|[AI](?= [a-z]{2}| λ))"
_BASE = rf"(?<![A-Za-z_'’\\])(?<![a-z]\.)(?!{_ARTICLE})[A-Za-z](?![A-Za-z]|\.[\da-z])|[Α-ω]"
_SUB = rf"_\{{[^}}]*\}}|_[\d∞{_LETTER}]+(?:,[A-Za-z](?![a-z]))?(?:_[A-Za-z\d]+)?|[{LOWERED}]+"
_SUP = rf"\^−?(?:\({_INSIDE}\)|[⌊⌈].*?[⌋⌉]|χ\(ρ\)|½|\d+(?:\.\d+)?[Tα-ω]?|[{_LETTER}])|[{RAISED}]+"
_SPAN = re.compile(
    rf"(?P<letter>(?:{_BASE})\u0303?)(?P<sub>{_SUB})?(?P<sup>{_SUP}|\*)?|(?<=\S)(?P<power>{_SUP})|(?<=‖)(?P<norm>{_SUB})"
)


@dataclass(frozen=True)
class Span:
    """Words, or else one letter with its scripts. The scripts of a bracket or a number have an empty letter."""

    text: str
    is_letter: bool = False
    sub: str = ""
    sup: str = ""


class Prose(tuple[Span, ...]):
    """A sentence or more."""


def literal(text: str) -> Prose:
    """Text in which nothing is mathematics."""
    return Prose([Span(text)] if text else [])


def typeset(text: str, letters: Mapping[str, str]) -> Prose:
    """Text with its letters, subscripts and powers found. `letters` gives other names for some."""
    return Prose(span for span in _spans(_scientific(text), letters) if span != Span(""))


def readable(text: str) -> str:
    """What a judge wrote with sympy's names and signs, in the usual ones."""
    text = _scientific(text)
    for pattern, replacement in _PYTHON:
        text = re.sub(pattern, replacement, text)
    return text


def superscript(number: str) -> str:
    return number.translate(str.maketrans("0123456789-", RAISED[:11]))


def _scientific(text: str) -> str:
    def written(match: re.Match[str]) -> str:
        return f"{match[1]}×" * (match[1] != "1") + f"10{superscript(match[2] + match[3])}"

    return re.sub(r"(?<![\w.])(\d+(?:\.\d+)?)e\+?(-?)0*(\d+)\b", written, text)


def _spans(text: str, letters: Mapping[str, str]) -> Iterator[Span]:
    end = 0
    for match in _SPAN.finditer(text):
        letter = match["letter"] or ""
        yield Span(text[end : match.start()])
        sub, sup = _script(match["sub"] or match["norm"]), _script(match["sup"] or match["power"])
        yield Span(letters.get(letter, letter), True, sub, sup)
        end = match.end()
    yield Span(text[end:])


def _script(text: str | None) -> str:
    text = re.sub(r"_(?=\d)", ",", (text or "").lstrip("_^"))
    text = text.replace("ᵀ", "⊤")  # a transpose, and not the horizon
    return normalize("NFKC", text[1:-1] if text.startswith(("(", "{")) else text).replace("1⁄2", "1/2")
