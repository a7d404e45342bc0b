"""Named quantities: the leaves of a statement that stand for something a model can derive, compute or sample."""

import types
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from bigtheta.numeric.inputs import real
from bigtheta.symbolic import markup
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
    latex: str = ""
    meaning: str = ""
    implied: Mapping[Expr, Expr] = field(default_factory=dict, compare=False)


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

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        """The same in LaTeX, with each argument in its place if the notation has one for it."""
        tex, changed = self.binding.latex or markup.name(type(self).__name__), []
        for usual, given in zip(self.binding.arguments, self.args, strict=True):
            if f"<{usual}>" in tex:
                tex = tex.replace(f"<{usual}>", getattr(printer, "script", printer._print)(given))
            elif given not in (usual, self.binding.implied.get(usual)):
                changed.append(f"{printer._print(usual)}={printer._print(given)}")
        tex += markup.bracketed(", ".join(changed)) if changed else ""
        tex = tex.replace("^{1} ", " ")
        return tex if exp is None else f"{markup.bracketed(tex)}^{{{exp}}}"


def quantity(
    name: str,
    *arguments: Expr,
    exact: Callable[..., Expr | None] | None = None,
    numeric: Callable[..., Any] | None = None,
    random: Callable[..., Any] | None = None,
    max_digits: int = 1000,
    certified: bool = False,
    simulated: bool = False,
    latex: str = "",
    meaning: str = "",
    implied: Mapping[Expr, Expr] | None = None,
) -> Expr:
    """A quantity of `arguments`, with one of three meanings.

    `exact(*arguments)` gives its formula, or None while an argument that it needs as a number is still a symbol.
    `numeric(*arguments, digits=)` gets ints and Fractions, and gives a number that is right to those digits (an int or
    a Fraction is exact), or a model for other quantities to take. `max_digits` is the most that it can deliver.
    If it is `certified`, it gives a rigorous pair of bounds.
    If it is `simulated`, it is a statistic of fixed runs, and evidence that uses it is statistical.
    `random(*arguments, draws=, seed=)` gives one value a draw; equal seeds must mean the same draws.

    A report writes it as `latex`, in which <T> stands for the argument T, and defines it as `meaning`. Other arguments
    are shown only where they are neither the usual ones nor those that are `implied`.
    """
    if sum(meaning is not None for meaning in (exact, numeric, random)) != 1:
        raise ValueError(f"quantity {name!r}: give exactly one of exact=, numeric= and random=")
    usual = tuple(map(exact_number, arguments))
    binding = Binding(usual, exact, numeric, random, max_digits, certified, simulated, latex, meaning, implied or {})
    function = types.new_class(name, (Quantity,), exec_body=lambda namespace: namespace.update(binding=binding))
    return function(*binding.arguments)


def formula(name: str, derive: Callable[[], Expr], *arguments: Expr, **notation: Any) -> Expr:
    """An exact quantity whose formula in the symbols `arguments` is derived when it is first needed."""

    def exact(*at: Expr) -> Expr:
        return derive().xreplace(dict(zip(arguments, at, strict=True)))

    return quantity(name, *arguments, exact=exact, **notation)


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
