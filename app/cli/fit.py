"""`bigtheta fit`."""

import math
from pathlib import Path

import click

from bigtheta.cli.output import json_option, print_json

_PICTURES = (".png", ".pdf", ".svg")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--x", metavar="NAME", help="The column of x.  [default: step, T, n, ..., or the first of two]")
@click.option("--y", metavar="NAME", help="The column of y.  [default: loss, error, ..., or the second of two]")
@click.option("--log/--no-log", default=True, show_default=True, help="Fit a power of log x too.")
@click.option("--floor", is_flag=True, help="Fit a floor too, such as an irreducible loss.")
@click.option("--claim", metavar="RATE", help='Test a rate, such as "T/log(T)" or "T^-0.5".')
@click.option("--from", "low", type=float, default=0, metavar="X", help="Leave out smaller x, such as a warm-up.")
@click.option("--to", "high", type=float, default=math.inf, metavar="X", help="Leave out larger x.")
@click.option("--plot", type=click.Path(path_type=Path), help="Draw the fit and its residuals: .png, .pdf or .svg.")
@json_option
def fit(
    file: Path,
    x: str | None,
    y: str | None,
    log: bool,
    floor: bool,
    claim: str | None,
    low: float,
    high: float,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Fit a rate to the measurements in a CSV file.

    The form is y = floor + C x^p log^q x, with 95% intervals. Rows with the same x are replicates.
    """
    from bigtheta.fitting import summary
    from bigtheta.fitting.measurements import read_measurements
    from bigtheta.numeric.fit import fit_rate

    if plot and plot.suffix.lower() not in _PICTURES:
        raise ValueError(f"--plot {plot}: the name must end in {', '.join(_PICTURES)}")
    if not low < high:
        raise ValueError(f"--from {low:g} must be below --to {high:g}")
    rate = None
    if claim is not None:
        from bigtheta.fitting.rate_text import read_rate

        rate = read_rate(claim)
    data = read_measurements(file, (x, y), log=log, low=low, high=high)
    try:
        found = fit_rate(data.x, data.y, log=log, floor=floor, claim=rate)
    except ValueError as error:
        raise ValueError(" ".join([f"{file.name}: {error}.", *summary.left_out(data)])) from error
    if plot:
        from bigtheta.fitting.plot import residual_plot, save

        save(residual_plot(found, data, claim), plot)
    if as_json:
        print_json(**summary.fields(found, data, claim))
    else:
        click.echo("\n".join(summary.lines(found, data, claim)))
