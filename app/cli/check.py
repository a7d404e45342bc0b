"""`bigtheta check` and `bigtheta list`."""

from contextlib import closing
from dataclasses import asdict

import click

from bigtheta.cli.output import json_option, print_json

_PACKAGES = ("bigtheta", "sympy", "mpmath", "numpy", "scipy", "python-flint", "gmpy2")
_FEW = 3
"""This many claims or fewer are shown part by part."""
_HOW = "add --thorough, or give the exact id"


@click.command()
@click.argument("claims", nargs=-1)
@json_option
@click.option("--mutants", is_flag=True, help="Also judge false neighbours of each part that holds.")
@click.option("--thorough", is_flag=True, help="Slow claims too, more parameters, and stricter simulations.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, show_default=True, help="For the simulations.")
@click.option("--jobs", "-j", type=click.IntRange(1, 1024), help="Worker processes.  [default: one a core]")
@click.option("--timeout", type=click.IntRange(1, 10**6), help="Seconds a claim.  [default: 120; 1200 if thorough]")
@click.option("--verbose", "-v", is_flag=True, help="Show each part, and the range on which it was tested.")
def check(
    claims: tuple[str, ...],
    as_json: bool,
    mutants: bool,
    thorough: bool,
    seed: int,
    jobs: int | None,
    timeout: int | None,
    verbose: bool,
) -> int:
    """Judge claims: ids, globs, a paper, or your own FILE.py. By default, all of both papers.

    Slow claims, and those that need an extra, run only with --thorough or when named by their exact id.
    Exits with 0 if every verdict is the one on record and no mutant survives, and with 1 otherwise.
    """
    import platform
    from importlib.metadata import version

    from bigtheta.checks import ledger, runner
    from bigtheta.checks.results import Settings
    from bigtheta.cli import INTERRUPTED, tables

    selected = ledger.select(claims)
    known = ledger.foundations(selected)
    entries = selected if thorough else ledger.by_default(selected, claims)
    running = {entry.claim.id for entry in entries}
    left_out = [entry.claim.id for entry in selected if entry.claim.id not in running]
    if not entries:
        raise ValueError(f"each of {', '.join(left_out)} is slow or needs an extra: {_HOW}")
    seconds = timeout or (1200 if thorough else 120)
    results, interrupted = [], False
    try:
        with closing(runner.run(entries, Settings(seed, thorough), mutate=mutants, jobs=jobs, timeout=seconds)) as run:
            for result in tables.with_progress(run, len(entries)):
                results.append(result)
    except KeyboardInterrupt:
        interrupted = True
    results = runner.with_foundations(results, entries, known)
    if as_json:
        versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
        documents = [asdict(result) for result in results]
        print_json(
            seed=seed,
            thorough=thorough,
            interrupted=interrupted,
            left_out=left_out,
            versions=versions,
            results=documents,
        )
    else:
        tables.show_results(results, verbose=verbose or len(entries) <= _FEW, not_run=len(entries) - len(results))
        if left_out:
            click.echo(f"Left out as slow or needing an extra: {len(left_out)}. To judge them, {_HOW}.")
    return INTERRUPTED if interrupted else int(not all(result.as_recorded for result in results))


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
