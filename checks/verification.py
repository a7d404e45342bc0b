"""Claims in text: one, or a file of them, each judged in a worker process under a time limit."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bigtheta.checks.results import Evidence, Finding, Result, Settings, Verdict
from bigtheta.checks.worker import OutOfTime, Stopped, limited, usable_seconds

if TYPE_CHECKING:
    from bigtheta.checks.claim import Claim

SECONDS = 20
SUFFIXES = (".txt", ".claims")
MAX_BYTES = 10**7


@dataclass(frozen=True)
class Line:
    """A claim as it was typed. It is parsed only when asked, since that takes sympy."""

    text: str
    id: str = "claim"
    assume: tuple[str, ...] = ()
    file: Path | None = None

    def claim(self) -> "Claim":
        from bigtheta.checks.claim import Claim
        from bigtheta.checks.forms import Rate
        from bigtheta.symbolic.limits.facts import Facts
        from bigtheta.symbolic.text.statement import read_comparison

        read = read_comparison(self.text, self.assume)
        Facts(read.assumptions)  # refuses those that contradict each other
        part = Rate(read.expr, read.relation, read.rate, read.variable, read.to, assuming=read.assumptions)
        return Claim(self.id, self.text.strip(), [part], hypotheses=read.kind)


@dataclass(frozen=True)
class Verification:
    """The answer on a claim in text. It is true only if the claim holds."""

    claim: str
    reading: str
    """How the text was understood."""
    verdict: Verdict
    evidence: Evidence | None
    detail: str
    """The true rate or constant, or why it is undecided."""
    argument: tuple[str, ...]
    tested: str
    result: Result = field(repr=False, compare=False)
    """The same as `bigtheta check` gives it."""

    @classmethod
    def of(cls, result: Result, kind: str = "") -> "Verification":
        (part,) = result.parts
        reading = f"{part.statement}, where {kind}" if kind else part.statement
        return cls(result.title, reading, part.verdict, part.evidence, part.detail, part.argument, part.tested, result)

    def __bool__(self) -> bool:
        return self.verdict == Verdict.HOLDS

    def _repr_markdown_(self) -> str:
        return self.result.parts[0]._repr_markdown_()

    def __str__(self) -> str:
        caveat = {Evidence.NUMERIC: ", which is no proof", Evidence.FORMAL: ": an expansion that numbers confirm"}
        evidence = f" ({self.evidence}{caveat.get(self.evidence, '')})" if self.evidence else ""
        rows = [("read as", self.reading), ("verdict", f"{self.verdict}{evidence}"), ("", self.detail)]
        rows += [("" if k else "because", step) for k, step in enumerate(self.argument)]
        return "\n".join(f"{head:<9}{text}" for head, text in [*rows, ("tested", self.tested)] if text)


def verify(
    claim: str, assume: str | Sequence[str] = (), *, timeout: float = SECONDS, curve: bool = False
) -> Verification:
    """Judge a claim such as "harmonic(n) - log(n) = Theta(1) as n -> oo". Text that cannot be read is a ValueError.

    `assume` holds conditions such as "alpha > 1". With `curve`, the result carries the ratio of the sides for a plot.
    """
    if not isinstance(claim, str):
        raise ValueError(f"a claim must be text, not {type(claim).__name__}")
    return judged(Line(claim, assume=(assume,) if isinstance(assume, str) else tuple(assume)), timeout, curve)


def judged(line: Line, timeout: float = SECONDS, curve: bool = False) -> Verification:
    """The verdict on a line. It is read first, so that even a time-out shows how."""
    start = time.monotonic()
    end, statement, kind = start + usable_seconds(timeout), "", ""
    try:
        statement, kind = limited(_read, line, seconds=end - start)
        result = limited(_check, line, curve, seconds=max(end - time.monotonic(), 0))
    except Stopped as stop:
        late = isinstance(stop, OutOfTime)
        reason = f"no answer within {timeout:g} s; a longer time limit may settle it" if late else str(stop)
        part = Finding(Verdict.UNDECIDED, None, reason, statement=statement)
        result = Result(line.id, line.text, Verdict.UNDECIDED, Verdict.HOLDS, detail=reason, parts=(part,))
    return Verification.of(replace(result, seconds=round(time.monotonic() - start, 3)), kind)


def lines(path: Path, assume: Sequence[str] = ()) -> list[Line]:
    """The claims of a file, one a line, with ids such as mine:12. A comment starts with #."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{path.name}: it must be smaller than {MAX_BYTES // 10**6} MB")
        rows = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path.name}: it is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    texts = ((number, row.partition("#")[0].rstrip()) for number, row in enumerate(rows, 1))
    if found := [Line(text, f"{path.stem}:{number}", tuple(assume), path) for number, text in texts if text]:
        return found
    raise ValueError(f"{path.name} holds no claim")


def _read(line: Line) -> tuple[str, str]:
    claim = line.claim()
    return str(claim.statement[0]), claim.hypotheses


def _check(line: Line, curve: bool) -> Result:
    from bigtheta.checks.runner import check

    return check(line.claim(), Settings(for_report=curve))
