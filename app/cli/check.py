"""`bigtheta check` and `bigtheta list`."""

from dataclasses import asdict
from typing import Any

import click

from bigtheta.cli.judging import HOW, judge, run_options
from bigtheta.cli.output import json_option, print_json

_FEW = 3
"""This many claims or fewer are shown part by part."""


@click.command()
@click.argument("claims", nargs=-1)
@json_option
@run_options
@click.option("--verbose", "-v", is_flag=True, help="Show each part, and the range on which it was tested.")
def check(claims: tuple[str, ...], as_json: bool, verbose: bool, **options: Any) -> int:
    """Judge claims: ids, globs, a paper, or your own FILE.py or FILE.txt. By default, all of both papers.

    Slow claims, and those that need an extra, run only with --thorough or when named by their exact id.
    Exits with 0 if every verdict is the one on record and no mutant survives, and with 1 otherwise.
    """
    from bigtheta.cli import INTERRUPTED, tables

    run, count = judge(claims, for_report=as_json, **options)
    if as_json:
        print_json(**asdict(run))
    else:
        tables.show_results(run.results, verbose=verbose or count <= _FEW, not_run=count - len(run.results))
        if run.left_out:
            click.echo(f"Left out as slow or needing an extra: {len(run.left_out)}. To judge them, {HOW}.")
    return INTERRUPTED if run.interrupted else int(not all(result.as_recorded for result in run.results))


@click.command("list")
@click.argument("claims", nargs=-1)
@json_option
def list_claims(claims: tuple[str, ...], as_json: bool) -> None:
    """List claims with their verdicts on record, without judging them."""
    from bigtheta.checks import ledger
    from bigtheta.cli import tables

    chosen = [entry.claim for entry in ledger.select(claims)]
    if not as_json:
        tables.show_claims(chosen)
        return
    print_json(
        claims=[
            {
                "id": claim.id,
                "title": claim.title,
                "hypotheses": claim.hypotheses,
                "statement": [str(part) for part in claim.statement],
                "rests_on": list(claim.rests_on),
                "on_record": claim.on_record,
                "slow": claim.slow,
                "extras": list(claim.extras),
            }
            for claim in chosen
        ]
    )
