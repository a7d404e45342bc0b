"""`bigtheta verify`."""

from collections import Counter
from dataclasses import asdict, fields
from pathlib import Path

import click

from bigtheta.cli.judging import run_of
from bigtheta.cli.output import FORMULA_FIRST, json_option, not_an_option, print_json

_EXIT = {"holds": 0, "fails": 1, "undecided": 3}


@click.command(context_settings=FORMULA_FIRST)
@click.argument("claim", callback=not_an_option)
@click.option("--assume", multiple=True, metavar="TEXT", help='Such as "alpha > 1" or "n is real". May be repeated.')
@json_option
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the ratio to a .png, .svg or .pdf.")
@click.option(
    "--timeout", type=click.FloatRange(0, 10**6, min_open=True), default=20, help="Seconds a claim.  [default: 20]"
)
@click.option("--jobs", type=click.IntRange(1, 1024), help="Worker processes for a file.  [default: one a core]")
def verify(
    claim: str, assume: tuple[str, ...], as_json: bool, plot: Path | None, timeout: float, jobs: int | None
) -> int:
    """Judge a claim of your own, or a FILE.txt with one on each line.

    \b
    bigtheta verify "Sum(1/(1 + lam*k^2), (k, 1, oo)) ~ pi/(2*sqrt(lam)) as lam -> 0"
    bigtheta verify "Sum(k^-a, (k, 1, n)) = O(1) as n -> oo" --assume "a > 1"

    A claim is f ~ g, or f = O(g), o(g), Theta(g) or Omega(g), as x -> oo or as x -> 0.
    Exits with 0 if it holds, 1 if it fails, and 3 if it is undecided.
    """
    from bigtheta.checks import verification

    if claim.lower().endswith(verification.SUFFIXES):
        if plot:
            raise ValueError("--plot draws one claim; `bigtheta report` draws those of a file")
        return _file(Path(claim), assume, as_json, timeout, jobs)
    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise ValueError(f"--plot {plot}: must be a .png, .svg or .pdf file in a folder that exists")
    answer = verification.verify(claim, assume, timeout=timeout, curve=bool(plot))
    if as_json:
        shown = {field.name: getattr(answer, field.name) for field in fields(answer) if field.repr}
        print_json(**shown, fits=[*map(asdict, answer.result.fits)], seconds=answer.result.seconds)
    else:
        click.echo(answer)
    if plot and (curves := answer.result.parts[0].ratios):
        from bigtheta.report.figure import draw_ratio

        draw_ratio(curves, plot, answer.claim)
    elif plot:
        click.echo("bigtheta: nothing was drawn, because the ratio could not be evaluated", err=True)
    return _EXIT[answer.verdict]


def _file(path: Path, assume: tuple[str, ...], as_json: bool, timeout: float, jobs: int | None) -> int:
    from bigtheta.checks import ledger
    from bigtheta.checks.results import Settings, Verdict
    from bigtheta.cli import INTERRUPTED

    run = run_of(ledger.from_text(path, assume), {}, Settings(for_report=as_json), jobs=jobs, seconds=timeout)
    counts = Counter(result.verdict for result in run.results)
    if as_json:
        print_json(**asdict(run))
    else:
        for result in run.results:
            evidence = f" ({result.evidence})" if result.evidence else ""
            click.echo(f"{result.id}  {result.verdict}{evidence}  {result.title}")
            if result.detail:
                click.echo(f"    {result.detail}")
        click.echo(", ".join(f"{verdict} {counts[verdict]}" for verdict in Verdict if counts[verdict]))
    return INTERRUPTED if run.interrupted else _EXIT[max(counts, key=list(Verdict).index)]
