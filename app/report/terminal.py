"""Formulas on one line of plain text, with the brackets that a line needs."""

import re
from xml.etree.ElementTree import Element

from bigtheta.report.mathematics import SCRIPTS, SPACED, parsed


def plain(tex: str) -> str:
    return re.sub(
        r"(?<=[(\[⟨]) | (?=[)\]⟩,;]|‖²)|(?<=_\w) (?=\()|(?<=}) (?=\()", "", " ".join(_plain(parsed(tex)).split())
    )


def _plain(node: Element) -> str:
    parts = [_plain(child) for child in node]
    if node.tag == "mfrac":
        if node.get("linethickness") == "0":
            return f"{parts[0]} choose {parts[1]}"
        return f" {_grouped(parts[0], '+−/')}/{_grouped(parts[1], '+−/ ', letters=node[1])} "
    if node.tag == "msqrt":
        return f"√{_grouped(''.join(parts), '+−/ ', letters=node)} "
    if node.tag == "mover":
        return parts[0] + {"~": "\u0303", "^": "\u0302"}.get(parts[1].strip(), "\u0304")
    if node.tag in SCRIPTS:
        return parts[0] + "".join(map(script, SCRIPTS[node.tag], parts[1:])) + " "
    if node.tag == "mtable":
        return "; ".join(part.strip() for part in parts) + "}"
    if node.tag == "mspace":
        return " "
    if node.tag in ("mtd", "mtext"):
        return f" {node.text or ''}{''.join(parts)} "
    if parts:
        for k, (child, following) in enumerate(zip(node, parts[1:], strict=False)):
            after = following.strip() or "".join(parts[k + 2 : k + 3]).strip()
            if child.tag == "mfrac" and "/" in parts[k] and after[:1] not in {"", *SPACED, *",)]|⟩"}:
                parts[k] = f"({parts[k].strip()})"
        return re.sub(r"(^|[(\[,] *|[=<>≤≥∼≈] +) − +", r"\1−", "".join(parts))
    text = node.text or ""
    return f" {text} " if text in SPACED else ", " if text == "," else "; " if text == ";" else text


def _grouped(text: str, signs: str, letters: Element | None = None) -> str:
    text, outside = text.strip(), text.strip()
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", outside)) != outside:
        outside = shorter
    while letters is not None and len(letters) == 1:
        letters = letters[0]
    several = letters is not None and letters.tag in ("mrow", "msqrt") and len(letters) > 1
    several &= not re.fullmatch("[²³]|∂\\w\N{COMBINING TILDE}?", outside)
    return f"({text})" if several or {*outside} & {*signs} else text


def script(sign: str, text: str) -> str:
    """A subscript or a power, after the sign _ or ^, for a terminal."""
    text = text.replace(" ", "")
    if sign == "^" and re.fullmatch(r"−?\d+|[′*]|⊤", text):
        return text.translate(str.maketrans("0123456789−⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ"))
    return sign + (text if re.fullmatch(r"−?\w|[a-z]+|∞", text) else f"({text})" if sign == "^" else f"{{{text}}}")
