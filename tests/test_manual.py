"""The manual's examples run, and its list of errors is the ledger's."""

import re
from pathlib import Path

import pytest

from bigtheta.checks import ledger

ROOT = Path(__file__).parents[1]
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("notes/*.md"))] if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert len(names) > 1


def test_the_findings_list_each_error_under_its_consequence():
    sections = (ROOT / "notes" / "findings.md").read_text("utf-8").split("\n## ")[1:4]
    claims = [entry.claim for entry in ledger.builtin().values() if entry.claim.correction]
    for section, consequence in zip(sections, ("changes a result", "missing hypothesis", "slip"), strict=True):
        listed = set(re.findall(r"`((?:transfer|continual)/[^`]+)`", section))
        assert listed == {claim.id for claim in claims if claim.correction.consequence == consequence}
