"""What the commands share."""

import json
from typing import Any

import click

FORMAT = 1
"""The version of every JSON document; notes/command-line.md gives the fields."""

FORMULA_FIRST = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
"""For a command whose argument may start with a minus sign. It must have no short option, such as -h."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def not_an_option(context: click.Context, _: click.Parameter, formula: str) -> str:
    """The callback of such an argument, which click also fills with any option that it does not know."""
    if formula == "-h":
        click.echo(context.get_help())
        context.exit()
    if formula.startswith("--"):
        raise click.NoSuchOption(formula, possibilities=[name for p in context.command.params[1:] for name in p.opts])
    return formula


def document(**fields: Any) -> str:
    return json.dumps({"format": FORMAT, **fields}, indent=2, allow_nan=False)


def print_json(**fields: Any) -> None:
    click.echo(document(**fields))
