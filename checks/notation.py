"""A paper's notation: its setting, and how each of its quantities is written and what it means."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bigtheta.checks.quantities import formula, quantity
from bigtheta.symbolic.algebra.ratio import Expr


@dataclass(frozen=True)
class Notation:
    """A report looks for one as `NOTATION` in the module `notation` of a paper's folder."""

    title: str
    setting: Sequence[tuple[str, str]]
    """Paragraphs, each with the formula in LaTeX that follows it, or none."""
    quantities: Mapping[str, tuple[str, str]]
    """For each name, the `latex` and the `meaning` of `quantity`. Namesakes go by their first argument: w(i)."""
    implied: Mapping[Expr, Expr] = field(default_factory=dict)
    """Values of arguments that go without saying."""
    letters: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Letters that the paper writes otherwise, with its own in plain text and in LaTeX."""
    phrases: Mapping[str, str] = field(default_factory=dict)
    """Regular expressions for what the judges write of the cases tested, and the same in words."""

    def quantity(self, name: str, *arguments: Expr, **meanings: Any) -> Expr:
        return quantity(name, *arguments, **meanings, **self._look(name, arguments))

    def formula(self, name: str, derive: Callable[[], Expr], *arguments: Expr) -> Expr:
        return formula(name, derive, *arguments, **self._look(name, arguments))

    def _look(self, name: str, arguments: Sequence[Expr]) -> dict[str, Any]:
        key = name if name in self.quantities or not arguments else f"{name}({arguments[0]})"
        latex, meaning = self.quantities.get(key, ("", ""))
        return {"latex": latex, "meaning": meaning, "implied": self.implied}
