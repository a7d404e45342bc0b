"""`bigtheta expand`."""

from dataclasses import asdict

import click

from bigtheta.cli.output import FORMULA_FIRST, json_option, not_an_option, print_json

_UNANSWERED = 3


@click.command(context_settings=FORMULA_FIRST)
@click.argument("formula", callback=not_an_option)
@click.option("--assume", multiple=True, metavar="TEXT", help='Such as "alpha > 1" or "n is real". May be repeated.')
@click.option("--terms", type=int, default=1, show_default=True, help="How many terms to find, up to 12.")
@json_option
@click.option("--timeout", type=float, default=20, show_default=True, help="Seconds.")
def expand(formula: str, assume: tuple[str, ...], terms: int, as_json: bool, timeout: float) -> int:
    """Find the leading terms of a formula, in each regime of its parameters.

    \b
    bigtheta expand "Sum(k^-beta*exp(-T*k^-alpha), (k, 1, oo)) as T -> oo" --assume "alpha > 0, beta > 1"
    bigtheta expand "Sum(1/(k*(n - k)), (k, 1, n - 1)) as n -> oo" --terms 3

    Exits with 0 if there is an answer, and 3 if there is none.
    """
    from bigtheta.checks import expansion

    answer = expansion.expand(formula, assume, terms=terms, timeout=timeout)
    if as_json:
        print_json(**asdict(answer), answered=answer.answered)
    else:
        click.echo(answer)
    return 0 if answer.answered else _UNANSWERED
