import json
from dataclasses import asdict

import pytest

from bigtheta.checks import ledger, runner
from bigtheta.checks.results import Finding, Result, Run, Settings, Verdict

JUDGED = ("continual/cor4", "transfer/cor12", "transfer/cor12.proof", "transfer/eq14", "transfer/sharp.loss")


@pytest.fixture(scope="session")
def everything(tmp_path_factory):
    """Saved results that name every claim. A few are judged, and the rest have their parts without a verdict."""

    def result(claim):
        if claim.id in JUDGED or claim.unchecked:
            return runner.check(claim, Settings(for_report=True))
        return Result(claim.id, claim.title, Verdict.UNDECIDED, claim.on_record, rests_on=tuple(claim.rests_on))

    path = tmp_path_factory.mktemp("saved") / "all.json"
    run = Run(results=tuple(result(entry.claim) for entry in ledger.builtin().values()))
    path.write_text(json.dumps({"format": 1, **asdict(run)}))
    return path


@pytest.fixture
def saved(tmp_path):
    """Saved results of one claim, with these fields in it and in its one part."""

    def write(part=(), **fields):
        finding = asdict(Finding(Verdict.FAILS, None, statement="saved text")) | dict(part)
        result = {"id": "mine/a", "title": "A", "verdict": "fails", "on_record": "holds", "parts": [finding]} | fields
        path = tmp_path / "saved.json"
        path.write_text(json.dumps({"format": 1, "results": [result]}))
        return path

    return write
