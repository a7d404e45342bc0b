"""Write a document through the templates."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from bigtheta.checks.results import Verdict
from bigtheta.report import formats, graph
from bigtheta.report.document import Document, Figure, Formula
from bigtheta.report.prose import Prose

SUFFIXES = (".html", ".tex", ".pdf", ".md")
_FORMATS = {"html": formats.Html(), "tex": formats.Latex(), "md": formats.Markdown(), "txt": formats.Terminal()}
_COLOURS = {
    Verdict.HOLDS: ("14632F", "DCF1E1"),
    Verdict.FAILS: ("B3261E", "FDE0DD"),
    Verdict.UNDECIDED: ("7A5400", "FFF0C2"),
    Verdict.UNCHECKED: ("555B63", "E9EBEE"),
    None: ("555B63", "FFFFFF"),
}
"""Ink and paper."""
_TEX_SECONDS = 600


def check_target(path: Path) -> None:
    """Refuse, before any work, what `write` could not deliver."""
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"--out {path}: must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}")
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"--out {path}: " + ("it is a folder" if path.is_dir() else "there is no such folder"))
    if path.suffix.lower() == ".pdf" and not shutil.which("pdflatex"):
        raise ValueError("a PDF needs pdflatex, which is not on PATH: install TeX Live, or write FILE.tex or FILE.html")


def write(document: Document, path: Path) -> None:
    """In the format that the suffix names. Markdown keeps its plots in a folder, each named by its content."""
    check_target(path)
    kind, folder, files = path.suffix.lower()[1:], path.with_name(f"{path.stem}_plots"), {}

    def plot_file(figure: Figure) -> Markup:
        legend = [_FORMATS["txt"].prose(label) for label in figure.legend if label]
        drawing = _render("html", "plot.svg", chart=figure.chart, legend=legend).encode(errors="replace")
        name = f"{hashlib.sha256(drawing).hexdigest()[:16]}.svg"
        files[folder / name] = drawing
        return Markup(quote(f"{folder.name}/{name}"))

    text = render(document, "tex" if kind == "pdf" else kind, plot_file)
    files[path] = _pdf(text) if kind == "pdf" else text.encode(errors="replace")
    try:
        for target, content in files.items():
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(content)
    except OSError as error:
        raise ValueError(f"{error.filename or path}: {error.strerror}") from error


def render(document: Document, kind: str, plot_file: Callable[[Figure], Markup] | None = None) -> str:
    """As html, tex, md, or txt for a terminal."""
    text = _render(kind, f"report.{kind}", document=document, plot_file=plot_file)
    return "\n".join(map(formats.wrapped, text.splitlines())) if kind == "txt" else text


def _render(kind: str, template: str, **values: Any) -> str:
    return _environment(kind).get_template(template).render(values)


@cache
def _environment(kind: str) -> jinja2.Environment:
    style = _FORMATS[kind]

    def escaped(value: object) -> Markup:
        if isinstance(value, Markup):
            return value
        if isinstance(value, Prose | Formula):
            return Markup(style.prose(value) if isinstance(value, Prose) else style.inline(value))
        return Markup(f"{round(value, 3):g}" if isinstance(value, float) else style.text(str(value)))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bigtheta.report"),
        autoescape=True,
        finalize=escaped,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if kind == "tex":
        environment = environment.overlay("<%", "%>", "<<", ">>", "<#", "#>")
    environment.filters["display"] = lambda formula: Markup(style.display(formula))
    environment.filters["code"] = lambda text: Markup(style.code(text))
    environment.filters["entities"] = lambda text: Markup(
        "".join(c if c.isalnum() or c in "./" else f"#{ord(c)};" for c in text)
    )
    environment.filters["address"] = lambda anchor: Markup(re.sub("[^a-z0-9]", "-", anchor.lower()))
    verdicts = (Verdict.HOLDS, Verdict.FAILS, Verdict.UNDECIDED, Verdict.UNCHECKED)
    environment.globals.update(verdicts=verdicts, colours=_COLOURS, box_height=graph.HEIGHT)
    return environment


def _pdf(source: str) -> bytes:
    """The first pass only finds the pages of the links and of the contents, so its pictures can be empty frames."""
    frames = re.sub(r"(?m)^\\(draw|node).*\n", "", source)
    with tempfile.TemporaryDirectory() as folder:
        for text, options in ((frames, ["-draftmode"]), (source, [])):
            Path(folder, "report.tex").write_text(text, encoding="utf-8")
            command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", *options]
            try:
                done = subprocess.run(
                    [*command, "report.tex"],
                    cwd=folder,
                    env=os.environ | {"openin_any": "p", "max_print_line": "1000"},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_TEX_SECONDS,
                )
            except (subprocess.TimeoutExpired, OSError) as error:
                raise ValueError(f"pdflatex did not finish: {error}") from error
            if done.returncode:
                lines = done.stdout.decode(errors="replace").splitlines()
                reason = next((line[2:] for line in lines if line.startswith("! ")), f"exit {done.returncode}")
                raise ValueError(f"pdflatex failed: {reason.rstrip('.')}; write FILE.tex to compile it yourself")
        return Path(folder, "report.pdf").read_bytes()
