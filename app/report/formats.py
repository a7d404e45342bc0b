"""How each format writes text and formulas. A template's every value passes through here, so text stays text."""

import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from markupsafe import escape

from bigtheta.report import mathematics, terminal
from bigtheta.report.document import Formula
from bigtheta.report.prose import Prose, Span
from bigtheta.symbolic import markup

_LINE, _PHONE = 76, 28
"""The characters of mathematics that fit a printed line, and a phone's."""
_TEXT = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "\N{THIN SPACE}": r"\,",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    **{entry[0]: f"\\{entry[1:]}{{}}" for entry in ("ßss", "øo", "ØO", "łl", "ŁL", "æae", "ÆAE", "œoe", "§S")},
}
_JOINING = ("-", ",", "'")
"""TeX would set two of these as a dash or a quotation mark."""
_MATH = {c: f"{macro} " for c, macro in markup.MACROS.items()} | {
    "−": "-",
    "′": "'",
    "″": "''",
    "½": r"\frac{1}{2}",
    "¼": r"\frac{1}{4}",
}
_ACCENTS = {chr(0x300 + k): macro for k, macro in enumerate("`'^~= u.\" rHv") if macro != " "} | {"\u0327": "c"}


class Html:
    def text(self, text: str) -> str:
        return str(escape(text))

    def letter(self, span: Span) -> str:
        if len(span.text) > 1:  # few fonts for text can put an accent on a Greek letter
            return mathematics.mathml(Latex().letter(span)[2:-2], display=False)
        scripts = self._script("sup", span.sup) + self._script("sub", span.sub)
        stacked = f'<span class="scripts">{scripts}</span>' if span.sub and span.sup else scripts
        return (self._italic(span.text) + stacked).replace("</i><i>", "")

    def prose(self, prose: Prose) -> str:
        return "".join(self.letter(span) if span.is_letter else self.text(span.text) for span in prose)

    def inline(self, formula: Formula) -> str:
        return mathematics.mathml(formula.tex, display=False) if formula.tex else self.code(formula.text)

    def display(self, formula: Formula) -> str:
        """Each piece is a formula of its own, so that the browser can break the line between them."""
        pieces = (mathematics.mathml(piece, display=True) for piece in _following(formula.tex))
        return f'<div class="formula">{"<wbr>".join(pieces) if formula.tex else self.code(formula.text)}</div>'

    def code(self, text: str) -> str:
        return f"<code>{self.text(text)}</code>"

    def _script(self, tag: str, text: str) -> str:
        first, _, inner = text.partition("_")
        return f"<{tag}>{self._italic(first)}{self._script('sub', inner)}</{tag}>" if text else ""

    def _italic(self, text: str) -> str:
        pieces = re.split("((?<![a-z])[A-Za-z](?![a-z])|[α-ω])", text)
        return "".join(f"<i>{piece}</i>" if k % 2 else self.text(piece) for k, piece in enumerate(pieces))


class Markdown(Html):
    """GitHub's."""

    def text(self, text: str) -> str:
        return markup.markdown(text)

    def letter(self, span: Span) -> str:
        return self.text(span.text) + self._script("sub", span.sub) + self._script("sup", span.sup)

    def _italic(self, text: str) -> str:
        return self.text(text)

    def inline(self, formula: Formula) -> str:
        return f"$`{self._allowed(formula.tex)}`$" if formula.tex else self.code(formula.text)

    def display(self, formula: Formula) -> str:
        if not formula.tex:
            return self.code(formula.text)
        first, *rest = map(self._allowed, _lines(formula.tex, _LINE))
        tex = "\n".join([r"\begin{aligned}", f"& {first}", *(rf"\\ & \quad {line}" for line in rest), r"\end{aligned}"])
        return f"```math\n{tex if rest else first}\n```"

    def code(self, text: str) -> str:
        fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence} {' '.join(text.split())} {fence}"

    def _allowed(self, tex: str) -> str:
        return tex.replace(r"\operatorname", r"\mathrm").replace("<", r"\lt ").replace(">", r"\gt ")


class Latex(Html):
    """In ASCII, and with no macro of our own, so that it can be pasted into a paper."""

    def text(self, text: str) -> str:
        letters = re.findall("(?s)(.)([\u0300-\u036f]*)", text)
        written = [self._character(*pair) for pair in letters]
        return "".join(f"{a}{{}}" if a == b and a in _JOINING else a for a, b in pairwise([*written, ""]))

    def letter(self, span: Span) -> str:
        base = self._math(span.text[:1])
        base = rf"\tilde{{{base}}}" if span.text[1:] else base or "{}"
        scripts = (f"{sign}{{{self._math(text)}}}" for sign, text in (("_", span.sub), ("^", span.sup)) if text)
        return rf"\({base}{''.join(scripts)}\)"

    def inline(self, formula: Formula) -> str:
        return rf"\({formula.tex}\)" if formula.tex else self.code(formula.text)

    def display(self, formula: Formula) -> str:
        if not formula.tex:
            return rf"\begin{{flushleft}}{self.code(formula.text)}\end{{flushleft}}"
        first, *rest = lines = [
            rf"\resizebox{{0.9\linewidth}}{{!}}{{\(\displaystyle {line}\)}}"
            if mathematics.width(line) > 1.1 * _LINE
            else line
            for line in _lines(formula.tex, _LINE)
        ]
        return "\\begin{multline*}\n" + " \\\\{}\n".join(lines) + "\n\\end{multline*}" if rest else rf"\[ {first} \]"

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.text(text)}}}".replace("/", r"/\allowbreak{}")

    def _character(self, character: str, marks: str) -> str:
        base, *accents = list(unicodedata.normalize("NFD", character + marks))
        kind, _, _ = unicodedata.decomposition(character).partition(" ")
        if character in _TEXT or character in _MATH:
            return _TEXT.get(character) or rf"\({_MATH[character].strip()}\)"
        if kind in ("<super>", "<sub>"):
            return rf"\text{kind.strip('<>')}script{{{self.text(unicodedata.normalize('NFKC', character))}}}"
        if character.isspace():
            return " "
        if base.isascii() and base.isprintable() and (base.isalpha() or not accents) and {*accents} <= _ACCENTS.keys():
            return "".join(f"\\{_ACCENTS[accent]}{{" for accent in accents[::-1]) + base + "}" * len(accents)
        return "".join(f"{{[}}U+{ord(c):04X}{{]}}" for c in character + marks)

    def _math(self, text: str) -> str:
        def written(token: str) -> str:
            if token.isascii() and token.isalpha() and len(token) > 2:
                return rf"\mathrm{{{token}}}"
            plain = re.fullmatch(r"[A-Za-z0-9+\-/(),.:=* ]+", token)
            return token if plain else _MATH.get(token) or rf"\text{{{self.text(token)}}}"

        first, _, inner = text.partition("_")
        tex = "".join(map(written, re.findall("(?s)[A-Za-z]+|.", first))).strip()
        return f"{tex}_{{{self._math(inner)}}}" if inner else tex


class Terminal(Html):
    def text(self, text: str) -> str:
        return "".join(c if c.isprintable() else " " for c in text)

    def letter(self, span: Span) -> str:
        scripts = (terminal.script(sign, text) for sign, text in (("_", span.sub), ("^", span.sup)) if text)
        return self.text(span.text + "".join(scripts))

    def inline(self, formula: Formula) -> str:
        return terminal.plain(formula.tex) if formula.tex else self.text(formula.text)

    display = inline
    code = text


def wrapped(line: str) -> str:
    """A line of the terminal's text, folded under its own indentation or number."""
    margin = re.match(r" *(\(C?\d+\) |\d+\. |- )?", line)
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    indent = " " * (margin.end() if margin else 0)
    return textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def _following(tex: str) -> Iterator[str]:
    """The pieces, with an empty term before each sign so that it is spaced as between two."""
    first, *rest = mathematics.pieces(tex, _PHONE)
    yield from (first, *(f"{{}}{piece}" for piece in rest))


def _lines(tex: str, room: float) -> list[str]:
    if mathematics.width(tex) <= room:
        return [tex]
    lines, used = list[str](), room
    for piece in mathematics.pieces(tex, 0.7 * room):
        if (used := used + (width := mathematics.width(piece))) > room:
            lines, used = [*lines, "{}" if lines else ""], width
        lines[-1] += f" {piece}"
    return [line.strip() for line in lines]
