"""`pytest --bigtheta` collects claims files: each claim is a test. pytest loads this module in every run."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from bigtheta.checks.claim import Claim
    from bigtheta.checks.verification import Line


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--bigtheta", action="store_true", help="collect claims files, and judge each claim as a test")
    patterns = ["*.claims", "*claims*.txt", "claims.py", "*_claims.py"]
    parser.addini("bigtheta_files", "patterns of the claims files that --bigtheta collects", "args", patterns)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not parent.config.getoption("bigtheta"):
        return None
    named = file_path.suffix == ".txt" and parent.session.isinitpath(file_path)
    if named or any(map(file_path.match, parent.config.getini("bigtheta_files"))):
        return ClaimsFile.from_parent(parent, path=file_path)
    return None


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from bigtheta.checks import ledger, verification

        try:
            if self.path.suffix == ".py":
                tests = {name: partial(_recorded, claim) for name, claim in ledger.load(self.path).items()}
            else:
                tests = {line.id: partial(_holds, line) for line in verification.lines(self.path)}
        except ValueError as error:
            raise self.CollectError(str(error)) from error
        for name, test in tests.items():
            yield ClaimTest.from_parent(self, name=name, test=test)


class ClaimTest(pytest.Item):
    def __init__(self, *, test: Callable[[], None], **options: Any) -> None:
        super().__init__(**options)
        self.test = test

    def runtest(self) -> None:
        self.test()

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


def _holds(line: "Line") -> None:
    from bigtheta.checks.verification import judged

    try:
        problem = "" if (answer := judged(line)) else str(answer)
    except ValueError as error:
        problem = str(error)
    if problem:
        pytest.fail(f"{line.text}\n{problem}", pytrace=False)


def _recorded(claim: "Claim") -> None:
    from bigtheta.checks.runner import check

    if not (result := check(claim)).as_recorded:
        parts = [*result.parts, *(result.correction.parts if result.correction else ())]
        rows = [f"{part.verdict} ({part.evidence or 'no evidence'}): {part.statement}  {part.detail}" for part in parts]
        pytest.fail("\n".join([f"{result.verdict}, and on record it {result.on_record}", *rows]), pytrace=False)
