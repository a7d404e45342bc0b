"""Claims and results for a terminal. All text goes in as text, never as markup."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from bigtheta.checks.claim import Claim
from bigtheta.checks.results import Evidence, Finding, Result, Verdict

_COLOURS = {Verdict.HOLDS: "green", Verdict.FAILS: "red", Verdict.UNDECIDED: "yellow", Verdict.UNCHECKED: "dim"}


def with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    console = Console(stderr=True)
    return track(results, "Checking", total=total, console=console, transient=True, disable=not console.is_terminal)


def show_claims(claims: Sequence[Claim]) -> None:
    table = _table("claim", "on record", "statement")
    for claim in claims:
        table.add_row(claim.id, _verdict(claim.on_record), claim.title)
    _console().print(table)


def show_results(results: Sequence[Result], *, verbose: bool, not_run: int) -> None:
    """The figures first and the summary last, where a terminal leaves the reader."""
    console = _console()
    if (fits := _fits(results, simulated=verbose)).rows:
        console.print(fits)
    table = _table("claim", "verdict", "evidence", "statement")
    for result in results:
        table.add_row(result.id, _verdict(result.verdict), result.evidence or "", _remarks(result))
    console.print(table)
    for result in results:
        if verbose or not result.as_recorded or result.verdict in (Verdict.FAILS, Verdict.UNDECIDED):
            _explain(console, result, verbose=verbose)
    console.print(_summary(results, not_run))


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def _table(*headers: str) -> Table:
    columns = [Column(header, overflow="fold") for header in headers]
    columns[0].no_wrap = True
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict, _COLOURS[verdict])


def _remarks(result: Result) -> Text:
    text = Text(result.title)
    if result.correction:
        text.append(f" ({result.correction.consequence})", "red")
    if result.verdict == Verdict.HOLDS and result.fails_beneath:
        first, *others = result.fails_beneath
        text.append(f" ({first.rpartition('/')[2]}{f' +{len(others)}' if others else ''} failing beneath)", "dim")
    if result.verdict != result.on_record:
        text.append(f" NOT AS ON RECORD ({result.on_record})", "bold red")
    return text


def _fits(results: Sequence[Result], *, simulated: bool) -> Table:
    table = _table("claim", "figure", "at", "claimed", "fitted", "±")
    for result in results:
        parts = [part for part in result.parts if simulated or part.evidence != Evidence.STATISTICAL]
        for row, fit in enumerate(fit for part in parts for fit in part.fits):
            at = " ".join(f"{name}={value}" for name, value in fit.params.items())
            claimed = "" if fit.claimed is None else f"{fit.claimed:.6g}"
            fitted = f"{fit.fitted:.6f}" if abs(fit.fitted) > 1e-3 else f"{fit.fitted:.2g}"
            table.add_row("" if row else result.id, fit.name, at, claimed, fitted, f"{fit.error:.0e}")
    return table


def _explain(console: Console, result: Result, *, verbose: bool) -> None:
    def say(text: str | Text, depth: int = 1) -> None:
        console.print(Padding(text, (0, 0, 0, 2 * depth), expand=False))

    def say_parts(parts: Sequence[Finding]) -> None:
        for part in parts:
            if verbose or part.verdict != Verdict.HOLDS:
                label = f"{part.label}: " if part.label else ""
                say(
                    Text.assemble(
                        _verdict(part.verdict), f" ({part.evidence or 'no evidence'}) {label}{part.statement}"
                    )
                )
                for line in filter(None, (part.detail, verbose and part.tested and f"tested: {part.tested}")):
                    say(Text(str(line), "dim"), 2)

    console.print(Text.assemble((result.id, "bold"), f": {result.title}"))
    if verbose and result.parts:
        say_parts(result.parts)
    if result.detail and not (verbose and any(part.verdict == result.verdict for part in result.parts)):
        say(Text.assemble(_verdict(result.verdict), f": {result.detail}"))
    if result.correction:
        say(Text.assemble("Correction (", _verdict(result.correction.verdict), f"): {result.correction.text}"))
        say_parts(result.correction.parts)
    if verbose and result.fails_beneath:
        say(f"Failing beneath it: {', '.join(result.fails_beneath)}")
    if result.mutants:
        for survivor in result.mutants.survivors:
            say(Text.assemble(("A mutant survived: ", "bold red"), survivor))
        if result.mutants.note:
            say(f"No mutants: {result.mutants.note}")
    console.print()


def _summary(results: Sequence[Result], not_run: int) -> Text:
    counts = Counter(result.verdict for result in results)
    tally = ", ".join(f"{verdict} {counts[verdict]}" for verdict in Verdict if counts[verdict])
    text = Text(f"{len(results)} claim{'' if len(results) == 1 else 's'}{': ' if tally else ''}{tally}. ")
    if mutated := [result.mutants for result in results if result.mutants]:
        text.append(f"Mutants caught: {sum(m.caught for m in mutated)} of {sum(m.tried for m in mutated)}. ")
    if surprises := [result.id for result in results if not result.as_recorded]:
        text.append(f"Not as on record: {', '.join(surprises)}. ", "bold red")
    elif results:
        text.append("Every verdict is the one on record. ", "green")
    if not_run:
        text.append(f"Interrupted with {not_run} to go.", "yellow")
    text.rstrip()
    return text
