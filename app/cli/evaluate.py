"""`bigtheta eval`."""

from pathlib import Path
from typing import Any

import click

from bigtheta.cli.output import json_option, print_json

_AT_THE_OPTIMUM = ("eta_opt", "edge_gap", "loss_opt", "curvature", "sigma_eta", "sigma_loss")
_POWER_LAW = dict.fromkeys(_AT_THE_OPTIMUM, ("T",)) | {
    "bias_coefficient": ("T",),
    "fluctuation_norm": ("T",),
    "loss": ("eta", "T"),
}
_PROXY = {"eta_distance": "n", "proxy_width": "excess"}
_CONTINUAL = dict.fromkeys(("a", "b", "c", "coefficients"), ("lam",)) | {"risk": ("lam", "T"), "lambda_opt": ("T",)}
"""Each quantity, with the arguments of its method."""
_DOUBLE_SUMS = ("bias_coefficient", "fluctuation_norm", "sigma_eta", "sigma_loss")


@click.command("eval")
@click.argument("quantity", metavar="QUANTITY", type=click.Choice([*_POWER_LAW, *_PROXY, *_CONTINUAL]))
@click.option("--alpha", metavar="X", help="Power law: λ_k = k^-α, α > 1. Continual: n/d, in (0, 1].")
@click.option("--beta", metavar="X", help="Power law: b_k² = k^-β, β > 1.")
@click.option("--d", metavar="N", help="Power law: keep only the first d modes.  [default: all]")
@click.option("--spectrum", metavar="FILE", help="In place of a power law: eigenvalues and weights, CSV or .npy.")
@click.option("--n", metavar="N", help="The width at which the rate is tuned.")
@click.option("--excess", metavar="X", help="The excess loss allowed: 0.002, or 1% of the least loss.")
@click.option("--confidence", metavar="X", help="The share of sketches that an answer covers.  [default: 0.9]")
@click.option("--method", metavar="X", help="simulation, formula, or auto: simulation if affordable.  [default: auto]")
@click.option("--draws", metavar="N", help="Sketches a width.  [default: 1000, or more above confidence 0.99]")
@click.option("--seed", metavar="N", help="For the simulation.  [default: 0]")
@click.option("--eta", metavar="X", help="The learning rate.")
@click.option("--T", "T", metavar="N", help="Steps or tasks, from 1 to 1e100.")
@click.option("--lam", metavar="X", help="The strength λ; 0 and inf are limits.")
@click.option("--vx", metavar="X", help="Feature variance.  [default: 1]")
@click.option("--vz", metavar="X", help="Label noise variance.  [default: 1]")
@click.option("--signal", metavar="X", help="‖w*‖².  [default: 1]")
@click.option("--teacher-var", "--teacher_var", "teacher_var", metavar="X", help="tr Σ.  [default: 1]")
@click.option("--digits", type=int, help="Up to 1000; up to 30 for double sums.  [default: 15; 12 for double sums]")
@json_option
def evaluate(quantity: str, digits: int | None, as_json: bool, **options: str | None) -> None:
    """Evaluate a quantity. Numbers are read exactly: 1.25, 1e12, 6/5.

    \b
    Power law:  loss, eta_opt, edge_gap, loss_opt, curvature, and the double sums
                bias_coefficient, fluctuation_norm, sigma_eta, sigma_loss
    Spectrum:   those, and eta_distance (--n) and proxy_width (--excess)
    Continual:  a, b, c, coefficients, risk, lambda_opt
    """
    import mpmath

    given = {name: value for name, value in options.items() if value is not None}
    if quantity in _PROXY:
        _proxy(quantity, given | ({} if digits is None else {"digits": str(digits)}), as_json)
        return
    digits = (12 if quantity in _DOUBLE_SUMS else 15) if digits is None else digits
    values = (_power_law if quantity in _POWER_LAW else _continual)(quantity, given, digits)
    texts = {name: mpmath.nstr(value, digits, strip_zeros=False).lstrip("+") for name, value in values.items()}
    if as_json:
        print_json(quantity=quantity, params=given, digits=digits, value=texts.get(quantity, texts))
    else:
        click.echo(texts.get(quantity) or "\n".join(f"{name} = {text}" for name, text in texts.items()))


def _power_law(quantity: str, given: dict[str, str], digits: int) -> dict[str, Any]:
    method = getattr(_model(quantity, given, _POWER_LAW[quantity]), quantity)
    return {quantity: method(*(given[name] for name in _POWER_LAW[quantity]), digits=digits)}


def _model(quantity: str, given: dict[str, str], needed: tuple[str, ...], optional: tuple[str, ...] = ()) -> Any:
    if "spectrum" in given:
        from bigtheta.experiments.spectrum_file import read_spectrum

        _require(quantity, given, ("spectrum", *needed), optional=optional)
        return read_spectrum(Path(given["spectrum"]))
    from bigtheta import PowerLaw

    _require(quantity, given, ("alpha", "beta", *needed), optional=("d", *optional))
    model = PowerLaw(given["alpha"], given["beta"])
    return model.truncate(given["d"]) if "d" in given else model


def _proxy(quantity: str, given: dict[str, str], as_json: bool) -> None:
    """The number goes to standard output, and how it was found to standard error."""
    if not given.keys() & {"spectrum", "d"}:
        raise ValueError(f"{quantity} needs --spectrum, or a power law with --d")
    options = ("confidence", "method", "draws", "seed")
    model = _model(quantity, given, ("T", _PROXY[quantity]), options)

    from bigtheta.numeric.transfer.proxy import Proxy

    proxy = Proxy(model, given["T"], **{name: given[name] for name in options if name in given})
    answer = proxy.width(given["excess"]) if quantity == "proxy_width" else proxy.distance(given["n"])
    value = str(answer.value) if quantity == "proxy_width" else f"{answer.value:.3g}"
    if as_json:
        how = {"confidence": proxy.confidence, "method": answer.method, "interval": answer.interval}
        print_json(quantity=quantity, params=given, value=value, **how)
    else:
        click.echo(value)
        click.echo(f"For {100 * proxy.confidence:g}% of sketches, {answer.provenance}.", err=True)


def _continual(quantity: str, given: dict[str, str], digits: int) -> dict[str, Any]:
    from bigtheta import Continual

    optional = ("vx", "vz", "signal", "teacher_var")
    _require(quantity, given, ("alpha", *_CONTINUAL[quantity]), optional=optional)
    model = Continual(given["alpha"], **{name: given[name] for name in optional if name in given})
    if quantity in ("risk", "lambda_opt"):
        return {quantity: getattr(model, quantity)(*(given[name] for name in _CONTINUAL[quantity]), digits=digits)}
    values = zip("abc", model.coefficients(given["lam"], digits=digits), strict=True)
    return {name: value for name, value in values if quantity in (name, "coefficients")}


def _require(quantity: str, given: dict[str, str], needed: tuple[str, ...], *, optional: tuple[str, ...]) -> None:
    for problem, names in (
        ("needs", [name for name in needed if name not in given]),
        ("does not take", [name for name in given if name not in needed + optional]),
    ):
        if names:
            raise ValueError(f"{quantity} {problem} {', '.join('--' + name.replace('_', '-') for name in names)}")
