"""Formulas in LaTeX: whether one is safe to pass on, where it can be broken, and its MathML."""

import html
import re
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from bigtheta.symbolic.markup import GREEK, MACROS, tokens

_COMMANDS = """
frac sqrt binom left right biggl biggr middle lvert rvert lVert rVert mathrm mathbb mathcal operatorname text tilde
mathbf vartheta dots mid ast hat bar overline limits quad qquad prime leq geq neq vee wedge neg log exp sin cos tan
cot sec csc sinh cosh tanh coth arcsin arccos arctan min max sup inf lim iint iiint begin end
"""
_ALLOWED = {*MACROS.values(), *(f"\\{name}" for name in (*_COMMANDS.split(), *GREEK, *",:;! {}|_\\"))}
_ENVIRONMENTS = ("cases", "matrix")
_LONGEST = 20_000
_BREAKS = {"+", "-", "=", "<", ">", r"\le", r"\ge", r"\sim", r"\approx", r"\Rightarrow", r"\qquad"}
SPACED = set("=<>≤≥≠∼≈⇒→+−·")
SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}
_OPERANDS = {"mfrac": 2, "mover": 2, "mroot": 2} | {tag: len(signs) + 1 for tag, signs in SCRIPTS.items()}


@lru_cache(maxsize=20_000)
def is_safe(tex: str) -> bool:
    """Whether it is well-formed mathematics that can neither leave its formula nor do anything but typeset."""
    if not re.fullmatch(r"[A-Za-z0-9 !&'()*+,./:;<=>?\[\\\]^_{|}-]+", tex) or "^^" in tex or len(tex) > _LONGEST:
        return False
    if not {*re.findall(r"\\[A-Za-z]+|\\.?", tex)} <= _ALLOWED or not _is_nested(tex):
        return False
    try:
        return all(map(_is_whole, parsed(tex).iter()))
    except Exception:  # the converter's errors share no base
        return False


def mathml(tex: str, *, display: bool) -> str:
    tree = Element("math", {"displaystyle": "true"} if display else {})
    tree.extend(parsed(tex))
    return ElementTree.tostring(tree, encoding="unicode", short_empty_elements=False)


def width(tex: str) -> float:
    """Roughly, in characters."""
    return _width(parsed(tex))


def pieces(tex: str, room: float) -> list[str]:
    """The formula cut before each outermost sign and relation, and inside outermost brackets wider than `room`."""
    found, stream = [""], list(tokens(tex))
    k = 0
    while k < len(stream):
        token, depth = stream[k]
        end = next((j for j in range(k + 1, len(stream)) if stream[j][1] <= depth), k)
        after = stream[end + 1][0] if end + 1 < len(stream) else ""
        inside = "".join(token for token, _ in stream[k + 1 : end]).strip()
        if (
            inside
            and token.startswith((r"\left", "(", "[", r"\lvert"))
            and after not in ("_", "^")
            and _is_long(inside, room)
        ):
            first, *rest = pieces(inside, room)
            found[-1] += token.replace(r"\left\lvert", r"\left|").replace(r"\left", r"\biggl") + f" {first}"
            found += rest
            found[-1] += " " + stream[end][0].replace(r"\right\rvert", r"\right|").replace(r"\right", r"\biggr")
            k = end
        elif not depth and token in _BREAKS and found[-1].strip() not in ("", *_BREAKS):
            found.append(token)
        else:
            found[-1] += token
        k += 1
    found = [piece.strip() for piece in found]
    return found if all(map(is_safe, found)) else [tex]


def _is_whole(node: Element) -> bool:
    return "\\" not in (node.text or "") and len(node) == _OPERANDS.get(node.tag, len(node))


def _is_long(tex: str, room: float) -> bool:
    return r"\middle" not in tex and is_safe(tex) and width(tex) > room


def _is_nested(tex: str) -> bool:
    stack: list[str] = []
    for token in re.findall(r"\\(?:begin|end)\{[a-z]*\}|\\[A-Za-z]+|\\?.", tex):
        if token in ("{", r"\left", *(rf"\begin{{{name}}}" for name in _ENVIRONMENTS)):
            stack.append({"{": "}", r"\left": r"\right"}.get(token, token.replace("begin", "end")))
        elif token.startswith(("}", r"\begin", r"\end")) or token == r"\right":
            if not stack or stack.pop() != token:
                return False
        elif token in ("&", r"\\") and not (stack and stack[-1].startswith(r"\end")):
            return False
    return not stack


@lru_cache(maxsize=20_000)
def parsed(tex: str) -> Element:
    """As MathML. The converter leaves entities in its text, and relies on spacing that browsers no longer add."""
    tree = convert_to_element(tex, display="block")
    for node in tree.iter():
        node.text = node.text and html.unescape(node.text)
        if node.tag == "mo" and re.fullmatch("[a-z]{2,}|∞", node.text or ""):
            node.tag, node.attrib = "mi", {}
        if node.tag == "mi" and node.text in ("~", ";"):
            node.tag, node.text = "mo", node.text.replace("~", "∼")
        if node.tag == "mi" and re.fullmatch("[Γ-Ω]", node.text or ""):
            node.set("mathvariant", "normal")
        if node.tag == "mo" and node.text in ("/", "|", "‖", "⟨", "⟩", "∂", "∇", "⌊", "⌋", "⌈", "⌉"):
            node.attrib = {"lspace": "0", "rspace": "0", "stretchy": "false"} | node.attrib
    for row in list(tree.iter("mrow")):
        for k in reversed(range(len(row))):
            if k and row[k].text == "−" and row[k - 1].text in {*SPACED, *"([,"}:
                row[k].set("form", "prefix")
            if _is_operator_name(row[k]):
                if k + 1 < len(row) and "".join(row[k + 1].itertext())[:1] not in "([":
                    row.insert(k + 1, Element("mspace", width="0.167em"))
                if k and (row[k - 1].tag != "mo" or row[k - 1].text == ")"):
                    row.insert(k, Element("mspace", width="0.167em"))
    return tree


def _is_operator_name(node: Element) -> bool:
    head = "".join((node[0] if node.tag in SCRIPTS else node).itertext())
    return head in ("tr", "Var", "sign") or (len(head) > 1 and f"\\{head}" in _ALLOWED)


def _width(node: Element) -> float:
    widths = [_width(child) for child in node]
    if node.tag in ("mfrac", "mtable", "munder", "munderover", "mover"):
        return max(widths, default=0) + 0.5
    if node.tag in SCRIPTS:
        return widths[0] + 0.6 * max(widths[1:], default=0)
    if node.tag == "mspace":
        return 2 * float(node.get("width", "0").removesuffix("em").replace("negativethinmathspace", "0"))
    text = node.text or ""
    return sum(widths) + (2.4 if text in SPACED else 0.8 if text in ("(", ")") else 1.15 * len(text))
