"""The command line. Each command imports its machinery when it runs, so that `--help` and `eval` start at once."""

import io
import sys
from typing import NoReturn

import click

from bigtheta.cli.check import check, list_claims
from bigtheta.cli.evaluate import evaluate
from bigtheta.cli.expand import expand
from bigtheta.cli.experiment import experiment
from bigtheta.cli.fit import fit
from bigtheta.cli.lessons import lessons
from bigtheta.cli.report import explain, report
from bigtheta.cli.series import series
from bigtheta.cli.verify import verify

BAD_INPUT, INTERRUPTED = 2, 130


@click.group(
    commands=[check, list_claims, explain, report, lessons, verify, expand, fit, series, evaluate, experiment],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="bigtheta")
def bigtheta() -> None:
    """Check the asymptotics in machine-learning theory."""


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run a command. Bad input exits with 2 and one line that names the cause."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = bigtheta.main(arguments, "bigtheta", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        code = 0
    except (click.ClickException, ValueError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"bigtheta: {' '.join(message.split())}", err=True)
        code = BAD_INPUT
    except click.Abort:
        code = INTERRUPTED
    sys.exit(code)
