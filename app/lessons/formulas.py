"""A formula from a claim or a derivation, as Markdown and as numbers."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from bigtheta.checks.evaluation import accurate
from bigtheta.checks.forms import Part
from bigtheta.checks.quantities import exact_number, unfolded
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.typeset import latex


def tex(what: Expr | Part) -> str:
    """For use between dollar signs."""
    return what.latex() if isinstance(what, Part) else latex(what)


def number(value: float, digits: int = 3) -> str:
    """With its dollar signs."""
    mantissa, _, exponent = f"{float(value):.{digits}g}".partition("e")
    if not exponent:
        return f"${mantissa}$"
    if 0 < int(exponent) < 6:
        return f"${float(f'{mantissa}e{exponent}'):,.0f}$".replace(",", "{,}")
    factor = "" if mantissa == "1" else rf"{mantissa} \times "
    return f"${factor}10^{{{int(exponent)}}}$"


def curve(expr: Expr, values: Mapping[Expr, Any]) -> Any:
    """A closed form of ours in doubles; values may be arrays."""
    return _compiled(expr, tuple(values))(*(np.asarray(value) * 1.0 for value in values.values()))


def value(expr: Expr, values: Mapping[Expr, Any]) -> float:
    """A formula whose named quantities come from the numeric core."""
    return float(accurate(expr, {symbol: exact_number(given) for symbol, given in values.items()}))


@cache
def _compiled(expr: Expr, symbols: tuple[Expr, ...]) -> Callable[..., Any]:
    function: Callable[..., Any] = sp.lambdify(symbols, unfolded(expr, {}), ["scipy", "numpy"], dummify=True)
    return function
