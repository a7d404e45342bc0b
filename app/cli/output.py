"""What the commands' outputs share."""

import json
from typing import Any

import click

FORMAT = 1
"""The version of every JSON document; notes/command-line.md gives the fields."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def document(**fields: Any) -> str:
    return json.dumps({"format": FORMAT, **fields}, indent=2, allow_nan=False)


def print_json(**fields: Any) -> None:
    click.echo(document(**fields))
