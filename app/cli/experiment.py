"""`bigtheta experiment`: each experiment is a subcommand, with its parameters as options."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from bigtheta.experiments.record import Experiment, Parameter


class _Experiments(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from bigtheta.experiments import catalogue

        return list(catalogue.builtin())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from bigtheta.experiments import catalogue

        return _command(catalogue.find(cmd_name))


@click.group(cls=_Experiments, no_args_is_help=True, subcommand_metavar="NAME --out DIR [--PARAMETER VALUE ...]")
def experiment() -> None:
    """Reproduce a figure, or run one on your own spectrum.

    It writes PNG, PDF, CSV and JSON. `bigtheta experiment NAME --help` lists the parameters.
    """


def _command(chosen: "Experiment") -> click.Command:
    needs = f" (extras: {', '.join(chosen.extras)})" if chosen.extras else ""
    names = {f"parameter_{k}": parameter.name for k, parameter in enumerate(chosen.parameters)}

    @click.command(chosen.name, help=chosen.title + needs, short_help=chosen.title + needs)
    @click.option("--out", required=True, metavar="DIR", type=click.Path(file_okay=False), help="Where to write.")
    @click.option("--full", is_flag=True, help="The paper's full protocol in place of the quick defaults.")
    @click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="[default: 0]")
    @click.option("--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Workers.  [default: one a core]")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster there.")
    @click.option("--force", is_flag=True, help="Replace files that another sweep wrote, or that you edited.")
    def command(
        out: str, full: bool, seed: int, jobs: int | None, scheduler: str | None, force: bool, **texts: Any
    ) -> int:
        from bigtheta.cli.sweeping import run
        from bigtheta.experiments.sweep import Sweep

        if jobs and scheduler:
            raise ValueError("--jobs does not go with --scheduler: the cluster has its own workers")
        given = {names[key]: text for key, text in texts.items() if text is not None}
        try:
            sweep = Sweep.of(chosen, given, full=full, seed=seed)
            return run(sweep, Path(out), jobs=jobs, scheduler=scheduler, force=force)
        except OSError as error:
            raise ValueError(f"{error.filename or out}: {error.strerror or error}") from error

    command.params += map(_option, names, chosen.parameters)
    return command


def _option(key: str, parameter: "Parameter") -> click.Option:
    spellings = dict.fromkeys(f"--{name}" for name in (parameter.name.replace("_", "-"), parameter.name))
    notes = [f"default: {parameter.quick}"]
    notes += [f"full: {parameter.full}"] * (parameter.full is not None) + ["our choice"] * parameter.chosen
    return click.Option([*spellings, key], metavar="X", help=f"{parameter.help}  [{'; '.join(notes)}]")
