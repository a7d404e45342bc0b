"""`bigtheta series`."""

from typing import TYPE_CHECKING, Any

import click

from bigtheta.cli.output import json_option, print_json

if TYPE_CHECKING:
    from bigtheta.symbolic.algebra.series import Expansion

_COEFFICIENTS = ("a", "b", "c", "D", "ratio", "a^T", "b^T")
_NOTATION = {
    "Phi": ("Phi_M(x, (1 + h) x)/x^M", ""),
    "B": ("B_M(x, (1 + h) x)/x^M", ""),
    "W": ("W_u(m; eta) alpha (eta m)^p/Gamma(p)", "p = (u - 1)/alpha"),
    "ratio": ("(1 - b)/(1 - a)", "l = lambda/v_x"),
}


@click.command()
@click.argument("name", metavar="NAME", type=click.Choice([*_COEFFICIENTS, "Phi", "B", "W"]))
@click.option("--order", type=click.IntRange(0, 100), default=4, show_default=True, help="The last power to keep.")
@click.option("--at", type=click.Choice(["oo", "0"]), help="Where λ tends.  [default: oo]")
@click.option("--alpha", metavar="X", help="The aspect ratio.  [default: symbolic; below 1 at λ → 0]")
@json_option
def series(name: str, order: int, at: str | None, alpha: str | None, as_json: bool) -> None:
    """Expand a quantity, with its parameters symbolic.

    \b
    a, b, c, D, a^T, b^T, ratio   in l = λ/v_x; ratio is (1 - b)/(1 - a)
    Phi, B                        the kernels, about their diagonal
    W                             the power-law sum of Lemma 8, at large m
    """
    if name not in _COEFFICIENTS and (at or alpha):
        raise ValueError(f"{name} does not take --at or --alpha")
    expansion = _expansion(name, order, at, alpha)
    x = expansion.variable
    if as_json:
        terms = [{"power": str(power), "coefficient": str(coefficient)} for power, coefficient in expansion.terms]
        print_json(name=name, variable=str(x), terms=terms, remainder=str(expansion.remainder))
        return
    lhs, note = _NOTATION.get(name, (name, "l = lambda/v_x"))
    if at == "0" and alpha is None:
        note += " and alpha < 1"
    lines = [
        *(_term(coefficient, x**power) for power, coefficient in expansion.terms),
        f"+ O({x**expansion.remainder})",
    ]
    click.echo(f"{lhs} = " + "\n    ".join(lines).removeprefix("+ ") + (f"\nwhere {note}" if note else ""))


def _expansion(name: str, order: int, at: str | None, alpha: str | None) -> "Expansion":
    import sympy as sp

    from bigtheta.numeric.inputs import real
    from bigtheta.symbolic.continual.expansions import expansion
    from bigtheta.symbolic.transfer.kernels import kernel_expansion
    from bigtheta.symbolic.transfer.mellin import power_sum_expansion

    if name in _COEFFICIENTS:
        aspect = None if alpha is None else sp.Rational(real("alpha", alpha, above=0, at_most=1))
        return expansion(name, order, at=sp.S.Zero if at == "0" else sp.oo, aspect=aspect)
    return power_sum_expansion(order) if name == "W" else kernel_expansion(name, order)


def _term(coefficient: Any, power: Any) -> str:
    import sympy as sp

    number, factors = sp.factor_terms(coefficient).as_coeff_mul()
    term = sp.Mul(
        *([abs(number)] if abs(number) != 1 else []), *factors, *([power] if power != 1 else []), evaluate=False
    )
    return f"{'-' if number < 0 else '+'} {f'({term})' if term.is_Add and number < 0 else term}"
