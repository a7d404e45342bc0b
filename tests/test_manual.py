"""The manual's examples run, and its list of errors is the ledger's."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bigtheta.checks import ledger

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("notes/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_examples_run(page):
    names = {}
    for example in blocks(page, "python"):
        exec(example, names)
    assert len(names) > 1


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_commands_run(page, tmp_path, program):
    """All but those that serve a lesson until Ctrl-C, which the lessons' own tests drive."""
    rows = [(T, T**0.8 * (1 + (T % 7) / 100), 1 + T**-0.3 * (1 + (T % 7) / 100)) for T in range(10, 3000, 50)]
    files = {
        "tuning.csv": "T,best\n" + "".join(f"{T},{best}\n" for T, best, _ in rows),
        "train.csv": "step,lr,val_loss\n" + "".join(f"{T},0.1,{loss}\n" for T, _, loss in rows),
        "my_claims.py": blocks(ROOT / "notes" / "your-claims.md", "python")[0],
        "my_claims.txt": "harmonic(n) ~ log(n) as n -> oo\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("bigtheta ")]
    assert lines
    for line in (line for line in lines if not re.match(r"bigtheta lessons \d", line)):
        words = shlex.split(line, comments=True)
        words, output = (words[:-2], words[-1]) if ">" in words else (words, "output.txt")
        if words[-1].endswith(".pdf"):
            program("pdflatex")
        done = subprocess.run([sys.executable, "-m", *words], cwd=tmp_path, capture_output=True, check=False)
        assert done.returncode == ("is missing" in line), (line, done.stderr)
        (tmp_path / output).write_bytes(done.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_findings_list_each_error_under_its_consequence():
    sections = (ROOT / "notes" / "findings.md").read_text("utf-8").split("\n## ")[1:4]
    claims = [entry.claim for entry in ledger.builtin().values() if entry.claim.correction]
    for section, consequence in zip(sections, ("changes a result", "missing hypothesis", "slip"), strict=True):
        listed = set(re.findall(r"`((?:transfer|continual)/[^`]+)`", section))
        assert listed == {claim.id for claim in claims if claim.correction.consequence == consequence}
