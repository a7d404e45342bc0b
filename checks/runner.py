"""Check claims in worker processes, so that one that crashes or hangs costs only its own verdict."""

import os
import threading
import time
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bigtheta.checks import ledger
from bigtheta.checks.claim import Claim
from bigtheta.checks.curves import ratio_curves
from bigtheta.checks.forms import Part, Rate
from bigtheta.checks.judges import judge
from bigtheta.checks.mutants import mutants
from bigtheta.checks.results import Finding, JudgedCorrection, Judgement, Mutants, Result, Settings, Verdict
from bigtheta.checks.verification import Line
from bigtheta.checks.worker import MEMORY, OutOfTime, Stopped, Workers
from bigtheta.checks.writeup import write_up
from bigtheta.numeric import extras


def check(claim: Claim, settings: Settings | None = None, *, mutate: bool = False) -> Result:
    """Judge one claim and its correction in this process; with `mutate`, the mutants of each part that holds too."""
    settings, start = settings or Settings(), time.perf_counter()
    if claim.unchecked:
        none = Mutants(0, 0, (), "it has no statement to mutate") if mutate else None
        return replace(_without_verdict(claim, claim.unchecked), verdict=Verdict.UNCHECKED, mutants=none)
    if problem := extras.missing(claim.extras):
        return _without_verdict(claim, f"it {problem}")
    printed = Judgement.of(tuple(_shown(part, settings) for part in claim.statement))
    if claim.left_open and printed.verdict == Verdict.HOLDS:
        printed = replace(printed, verdict=Verdict.UNDECIDED, evidence=None, detail=claim.left_open)
    judged, correction = [*zip(claim.statement, printed.parts, strict=True)], None
    if claim.correction:
        fixed = Judgement.of(tuple(_shown(part, settings) for part in claim.correction.statement))
        correction = JudgedCorrection(
            **vars(fixed), text=claim.correction.text, consequence=claim.correction.consequence
        )
        judged += zip(claim.correction.statement, fixed.parts, strict=True)
    return Result(
        claim.id,
        claim.title,
        printed.verdict,
        claim.on_record,
        printed.evidence,
        printed.detail,
        printed.parts,
        fits=tuple(fit for part in printed.parts for fit in part.fits),
        correction=correction,
        mutants=_try_mutants(judged, settings) if mutate else None,
        rests_on=tuple(claim.rests_on),
        seconds=round(time.perf_counter() - start, 3),
    )


def run(
    entries: Sequence[ledger.Entry], settings: Settings, *, mutate: bool, jobs: int | None, timeout: float
) -> Generator[Result, None, None]:
    """Results as they come. Closing the iterator, or an exception such as Ctrl-C, stops the workers."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = Workers(MEMORY if all(isinstance(entry.source, Line) for entry in entries) else None)

    def one(entry: ledger.Entry) -> Result:
        try:
            return workers.call(_work, entry.source, entry.claim.id, settings, mutate, seconds=timeout)
        except OutOfTime as stop:
            return _without_verdict(entry.claim, f"{stop}; a longer --timeout may settle it")
        except (Stopped, ValueError) as stop:
            return _without_verdict(entry.claim, str(stop))

    # Neighbours share cached derivations and draws. So each worker has a stretch of its own, and then helps from the
    # far end of the longest.
    count, lock = min(jobs or cores, len(entries)), threading.Lock()
    stretches = [deque(entries[k * len(entries) // count : (k + 1) * len(entries) // count]) for k in range(count)]
    unclaimed, mine = iter(stretches), threading.local()

    def the_next() -> Result:
        with lock:
            mine.stretch = mine.stretch if hasattr(mine, "stretch") else next(unclaimed)
            entry = mine.stretch.popleft() if mine.stretch else max(stretches, key=len).pop()
        return one(entry)

    threads = ThreadPoolExecutor(count)
    try:
        for future in as_completed([threads.submit(the_next) for _ in entries]):
            yield future.result()
    finally:
        workers.close()
        threads.shutdown(cancel_futures=True)


def with_foundations(
    results: Sequence[Result], entries: Sequence[ledger.Entry], known: Mapping[str, Claim]
) -> list[Result]:
    """The results in the order of `entries`, each showing what fails beneath it. That never changes its verdict."""
    verdicts = {name: claim.on_record for name, claim in known.items()} | {r.id: r.verdict for r in results}
    by_id = {result.id: result for result in results}
    return [
        replace(
            by_id[claim.id],
            fails_beneath=tuple(k for k in ledger.beneath(claim, known) if verdicts[k] == Verdict.FAILS),
        )
        for claim in (entry.claim for entry in entries)
        if claim.id in by_id
    ]


def _work(source: str | Path | Line, name: str, settings: Settings, mutate: bool) -> Result:
    claim, file = ledger.load(source)[name], source.file if isinstance(source, Line) else source
    result = check(claim, settings, mutate=mutate)
    if settings.for_report and isinstance(file, Path):
        near = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        return replace(result, write_up=write_up(claim, str(near)))
    return result


def _shown(part: Part, settings: Settings) -> Finding:
    """The judge's finding, with what it takes to show it."""
    finding = judge(part, settings)
    with suppress(Exception):  # what cannot be typeset is shown as text
        finding = replace(finding, latex=part.latex())
    if settings.for_report and isinstance(part, Rate):
        finding = replace(finding, ratios=ratio_curves(part, finding, settings))
    return finding


def _without_verdict(claim: Claim, reason: str) -> Result:
    return Result(
        claim.id, claim.title, Verdict.UNDECIDED, claim.on_record, detail=reason, rests_on=tuple(claim.rests_on)
    )


def _try_mutants(judged: Sequence[tuple[Part, Finding]], settings: Settings) -> Mutants:
    findings = [
        judge(mutant, settings)
        for part, finding in judged
        if finding.verdict == Verdict.HOLDS
        for mutant in mutants(part, finding, settings)
    ]
    survivors = tuple(f"{f.statement}: {f.verdict} {f.detail}".strip() for f in findings if f.verdict != Verdict.FAILS)
    note = "" if findings else "no part that holds has a coefficient, or a bound with a measured rate"
    return Mutants(len(findings), len(findings) - len(survivors), survivors, note)
