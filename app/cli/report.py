"""`bigtheta report` and `bigtheta explain`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bigtheta.cli.judging import judge, run_options

if TYPE_CHECKING:
    from bigtheta.checks.results import Run


@click.command()
@click.argument("claims", nargs=-1)
@click.option("--out", "-o", required=True, metavar="FILE", help="It ends in .html, .tex, .pdf or .md.")
@run_options
def report(claims: tuple[str, ...], out: str, **options: Any) -> None:
    """Write claims up, with their derivations and evidence. By default, all of both papers.

    CLAIMS are ids, globs, a paper, your own FILE.py or FILE.txt, or a FILE.json that `check --json` saved.
    Saved results are not judged again, and ids, globs and papers then choose among them.
    """
    from bigtheta.report import build, render

    render.check_target(Path(out))
    document = build.build(_runs(claims, options))
    render.write(document, Path(out))
    click.echo(f"Wrote {out}")


@click.command()
@click.argument("claims", nargs=-1, required=True, metavar="ID")
@run_options
def explain(claims: tuple[str, ...], **options: Any) -> None:
    """Show a claim with its derivation and its evidence. It takes what `report` takes."""
    from bigtheta.report import build, render

    click.echo(render.render(build.build(_runs(claims, options)), "txt").strip())


def _runs(arguments: Sequence[str], options: dict[str, Any]) -> list["Run"]:
    from bigtheta.checks.verification import SUFFIXES
    from bigtheta.report.saved import chosen, read_run

    saved = [name for name in arguments if name.lower().endswith(".json")]
    fresh = [
        name for name in arguments if name not in saved and (not saved or name.lower().endswith((".py", *SUFFIXES)))
    ]
    runs = chosen([read_run(Path(name)) for name in saved], [name for name in arguments if name not in saved + fresh])
    if fresh or not saved:
        runs.append(judge(fresh, for_report=True, **options)[0])
        if runs[-1].interrupted:
            raise click.Abort
    elif given := [name for name in ("mutants", "thorough", "seed") if options[name]]:
        raise ValueError(f"--{given[0]} has no effect on saved results")
    return runs
