"""LaTeX as strings: its tokens, the macros for Unicode signs, and names and text that stay text."""

import re
import unicodedata
from collections.abc import Iterator

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = {
    name: unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    for case, names in (("SMALL", f"{_LOWER} omega"), ("CAPITAL", _UPPER))
    for name in names.split()
}
_SIGNS = (
    "∞infty →to ⇒Rightarrow ←leftarrow ↦mapsto ≤le ≥ge ≠ne ≈approx ∼sim ≍asymp ≪ll ≫gg ∝propto ±pm ×times ·cdot "
    "∈in ∂partial ∇nabla √surd ∫int ∑sum ∏prod ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert ⋯cdots …ldots ℓell "
    "εvarepsilon φvarphi ∀forall ∃exists ⊂subset ∪cup ∩cap ≡equiv ⊤top ★star ⊗otimes µmu"
)
MACROS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {s[0]: f"\\{s[1:]}" for s in _SIGNS.split()}
"""For use in mathematics."""

OPENING = {"{", "(", "[", r"\{", r"\langle", r"\lvert", r"\lVert", r"\lfloor", r"\lceil"}
CLOSING = {"}", ")", "]", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\rfloor", r"\rceil"}
_DELIMITER = r"(?:\\[A-Za-z]+|\\.|.)"
_TOKEN = re.compile(rf"\\(?:begin|end)\{{[a-z]+\}}|\\(?:left|right)(?![a-z]){_DELIMITER}|{_DELIMITER}", re.DOTALL)


def tokens(tex: str) -> Iterator[tuple[str, int]]:
    """Each token, and the number of groups and brackets around it."""
    depth = 0
    for token in _TOKEN.findall(tex):
        depth -= token in CLOSING or token.startswith((r"\right", r"\end{"))
        yield token, depth
        depth += token in OPENING or token.startswith((r"\left", r"\begin{"))


def outermost(tex: str) -> list[str]:
    return [token for token, depth in tokens(tex) if not depth]


def bracketed(tex: str, left: str = "(", right: str = ")") -> str:
    """In brackets, which stretch only around something tall."""
    if re.search(r"\\(frac|sum|prod|int|binom|begin|left)", tex):
        return rf"\left{left} {tex} \right{right}"
    return f"{left}{' ' * left[-1].isalpha()}{tex}{right}"


def name(text: str) -> str:
    """A symbol's or a function's name: v_x, lambda_1, edge_gap. Whatever it holds, nothing in it is a command."""
    match = re.fullmatch(r"([^\W\d_]+)(\d*)((?:_[^\W_]+)*)", text)
    if not match or not (len(match[1]) == 1 or match[1] in GREEK):
        return _word(text)
    scripts = [_word(script) for script in (match[2], *match[3].split("_")) if script]
    return _word(match[1]) + (f"_{{{','.join(scripts)}}}" if scripts else "")


def markdown(text: str) -> str:
    """Text for one line of Markdown, in which nothing is markup or mathematics."""
    escaped = re.sub(r"[\\`*_\[\]#|~!]|^[-+=]|(?<=\d)\.(?= )|:(?=\S)", r"\\\g<0>", re.sub(r"\s+", " ", text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("$", "<span>$</span>")


def _word(text: str) -> str:
    if text in GREEK or text in MACROS:
        return MACROS[GREEK.get(text, text)]
    if text.isascii() and (text.isdigit() or (len(text) == 1 and text.isalpha())):
        return text
    known = {"_": r"\_", " ": r"\ ", "−": "-"} | {sign: f"{macro} " for sign, macro in MACROS.items()}
    letters = (c if c.isascii() and (c.isalnum() or c in "+-=,.'/*") else known.get(c, "?") for c in text)
    return rf"\mathrm{{{''.join(letters)}}}"
