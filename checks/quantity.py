"""Named quantities: the leaves of a statement that stand for something a model can derive, compute or sample."""

import types
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

from bigtheta.numeric.inputs import real
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.sums import summed


@dataclass(frozen=True)
class Binding:
    """What a quantity means; see `quantity`."""

    arguments: tuple[Expr, ...]
    exact: Callable[..., Expr | None] | None
    numeric: Callable[..., Any] | None
    random: Callable[..., Any] | None
    max_digits: int
    certified: bool
    simulated: bool


class Quantity(sp.Function):  # type: ignore[misc]
    """An application of a named quantity. Calling it gives the same quantity at other arguments."""

    binding: Binding

    def __call__(self, *arguments: Any) -> "Quantity":
        return type(self)(*arguments)

    def _sympystr(self, printer: Any) -> str:
        """The name, with only those arguments that are not the usual ones: a(l=lambda/v_x)."""
        pairs = zip(self.binding.arguments, self.args, strict=True)
        changed = ", ".join(f"{usual}={printer._print(given)}" for usual, given in pairs if usual != given)
        return type(self).__name__ + (f"({changed})" if changed else "")


def quantity(
    name: str,
    *arguments: Expr,
    exact: Callable[..., Expr | None] | None = None,
    numeric: Callable[..., Any] | None = None,
    random: Callable[..., Any] | None = None,
    max_digits: int = 1000,
    certified: bool = False,
    simulated: bool = False,
) -> Expr:
    """A quantity of `arguments`, with one of three meanings.

    `exact(*arguments)` gives its formula, or None while an argument that it needs as a number is still a symbol.
    `numeric(*arguments, digits=)` gets ints and Fractions, and gives a number that is right to those digits (an int or
    a Fraction is exact), or a model for other quantities to take. `max_digits` is the most that it can deliver.
    If it is `certified`, it gives a rigorous pair of bounds.
    If it is `simulated`, it is a statistic of fixed runs, and evidence that uses it is statistical.
    `random(*arguments, draws=, seed=)` gives one value a draw; equal seeds must mean the same draws.
    """
    if sum(meaning is not None for meaning in (exact, numeric, random)) != 1:
        raise ValueError(f"quantity {name!r}: give exactly one of exact=, numeric= and random=")
    binding = Binding(tuple(map(exact_number, arguments)), exact, numeric, random, max_digits, certified, simulated)
    function = types.new_class(name, (Quantity,), exec_body=lambda namespace: namespace.update(binding=binding))
    return function(*binding.arguments)


def formula(name: str, derive: Callable[[], Expr], *arguments: Expr) -> Expr:
    """An exact quantity whose formula in the symbols `arguments` is derived when it is first needed."""
    return quantity(name, *arguments, exact=lambda *at: derive().xreplace(dict(zip(arguments, at, strict=True))))


def exact_number(value: Any) -> Expr:
    """A number or an expression as sympy, with "1.25" and 1.25 read as 5/4. Text is only ever read as a number."""
    if isinstance(value, str | float):
        return sp.Rational(real("value", value))
    expr = sp.sympify(value, strict=True)
    return expr.xreplace({number: exact_number(float(number)) for number in expr.atoms(sp.Float)})


def unfolded(expr: Expr, point: Mapping[Expr, Expr]) -> Expr:
    """`expr` at `point`, with formulas in place of names, and its derivatives and finite sums carried out."""
    varied = {symbol for derivative in expr.atoms(sp.Derivative) for symbol in derivative.variables}
    expr = _defined(expr.xreplace({symbol: value for symbol, value in point.items() if symbol not in varied}))
    return _defined(expr.xreplace({symbol: value for symbol, value in point.items() if symbol in varied}))


def is_random(expr: Expr) -> bool:
    return any(leaf.binding.random for leaf in expr.atoms(Quantity))


def _defined(expr: Expr) -> Expr:
    if isinstance(expr, sp.Sum):
        total = summed(sp.Sum(_defined(expr.function), *expr.limits))
        return total if isinstance(total, sp.Sum) else _defined(total)
    if not expr.args or not expr.has(Quantity, sp.Sum, sp.Derivative):
        return expr
    arguments = [_defined(argument) for argument in expr.args]
    if isinstance(expr, Quantity) and expr.binding.exact and (formula := expr.binding.exact(*arguments)) is not None:
        return _defined(sp.sympify(formula, strict=True))
    if isinstance(expr, sp.Derivative) and not arguments[0].has(Quantity):
        return arguments[0].diff(*expr.variable_count)
    return expr.func(*arguments)
