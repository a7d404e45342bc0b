"""The record of one statement, which the command line and pytest both read."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from bigtheta.checks.forms import Part
from bigtheta.checks.results import Verdict
from bigtheta.numeric.extras import PACKAGES
from bigtheta.symbolic.derivation import Derivation
from bigtheta.symbolic.markup import markdown

CONSEQUENCES = ("changes a result", "missing hypothesis", "slip")


@dataclass(frozen=True)
class Correction:
    """What a false statement should say, and what follows from the error."""

    text: str
    statement: Sequence[Part]
    _: KW_ONLY
    consequence: Literal["changes a result", "missing hypothesis", "slip"]
    """A slip changes nothing, and may belong to our copy of the paper."""

    def __post_init__(self) -> None:
        _check_parts("a correction", self.statement)
        if self.consequence not in CONSEQUENCES:
            raise ValueError(f"consequence = {self.consequence!r}: must be one of {CONSEQUENCES}")


@dataclass(frozen=True)
class Claim:
    """A statement as printed. It is on record as failing if it has a correction, as undecided if
    something is left open, and as holding otherwise."""

    id: str
    title: str
    statement: Sequence[Part] = ()
    _: KW_ONLY
    hypotheses: str = ""
    rests_on: Sequence[str] = ()
    derivations: Sequence[Callable[[], Derivation]] = ()
    correction: Correction | None = None
    slow: bool = False
    """It runs only when it is named by its exact id, or in a thorough run."""
    extras: Sequence[str] = ()
    """The optional dependencies that it needs; then it runs only as a slow claim does."""
    left_open: str = ""
    """What the source asserts beyond the parts, why it stays open, and what would settle it. The claim is then
    `undecided` at best."""
    unchecked: str = ""
    """Why no machine can test it; then the statement is empty."""

    def __post_init__(self) -> None:
        if not self.unchecked:
            _check_parts(self.id, self.statement)
        elif self.statement or self.correction:
            raise ValueError(f"{self.id}: an unchecked claim has no statement and no correction")
        if not set(self.extras) <= PACKAGES.keys():
            raise ValueError(f"{self.id}: extras = {self.extras!r}: must be a list from {', '.join(PACKAGES)}")

    @property
    def parts(self) -> list[Part]:
        """Those of the statement, and then those of any correction."""
        return [*self.statement, *(self.correction.statement if self.correction else ())]

    @property
    def on_request(self) -> bool:
        """Whether a default run leaves it out."""
        return self.slow or bool(self.extras)

    @property
    def on_record(self) -> Verdict:
        if self.unchecked:
            return Verdict.UNCHECKED
        if self.correction:
            return Verdict.FAILS
        return Verdict.UNDECIDED if self.left_open else Verdict.HOLDS

    def _repr_markdown_(self) -> str:
        blocks = [f"**{markdown(self.id)}**: {markdown(self.title)}", markdown(self.hypotheses or self.unchecked)]
        blocks += map(_displayed, self.statement)
        if self.correction:
            blocks += [f"**Correction.** {markdown(self.correction.text)}", *map(_displayed, self.correction.statement)]
        return "\n\n".join(filter(None, blocks))


def _displayed(part: Part) -> str:
    return f"{markdown(part.label)}\n\n$${part.latex()}$$".lstrip()


def _check_parts(owner: str, statement: Sequence[Part]) -> None:
    if not (isinstance(statement, Sequence) and statement and all(isinstance(part, Part) for part in statement)):
        raise ValueError(f"{owner}: the statement must be a list of one or more parts, such as [Identity(x, y)]")
