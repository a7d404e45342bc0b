"""What an experiment is. Each module under `transfer` and `continual` assigns one or more to a name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Values: TypeAlias = Mapping[str, Any]
"""Parameters by name, as their `read` functions gave them."""
Row: TypeAlias = dict[str, str | int | float | None]
"""One line of a table, or the coordinates of one cell of a sweep."""


@dataclass(frozen=True)
class Parameter:
    """A setting. Its defaults are text, as a user would type it after `--name`."""

    name: str
    read: Callable[[str, str], Any]
    """(name, text) ↦ a picklable value, or a ValueError that names both. See `readers`."""
    quick: str
    help: str
    _: KW_ONLY
    full: str | None = None
    """The value in the paper's full protocol, if it differs."""
    chosen: bool = False
    """Whether the paper leaves it unstated, so that we had to choose."""


@dataclass(frozen=True)
class Experiment:
    """A sweep over cells. Each cell is computed on its own, in any process, and kept when it is done."""

    name: str
    title: str
    _: KW_ONLY
    parameters: Sequence[Parameter]
    cells: Callable[[Values], Sequence[Row]]
    compute: Callable[[Values, Row, int], Sequence[Row]]
    """(parameters, cell, the run's seed) ↦ rows. It depends on nothing else, and takes seconds, not minutes."""
    summarise: Callable[[Values, Sequence[Row]], Sequence[Row]]
    """From the rows of all cells, in the order of the cells, to the numbers behind the figure."""
    draw: Callable[[Values, Sequence[Row], "Figure"], None]
    """Draws the summary, and nothing that is not in it, on an empty figure with a constrained layout."""
    observe: Callable[[Values, Sequence[Row]], Sequence[str]]
    """A few sentences on what this run measured, beside what the paper says."""
    extras: Sequence[str] = ()
    """The optional dependencies that it needs, such as "mnist"."""
