"""The document that every format shows. It holds no markup but formulas, and those have been found safe."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bigtheta.checks.claim import CONSEQUENCES
from bigtheta.checks.results import Evidence, Verdict
from bigtheta.report.chart import Chart
from bigtheta.report.graph import Layout
from bigtheta.report.prose import Prose

_FEW = 3


@dataclass(frozen=True)
class Formula:
    tex: str
    """Empty if there is none that is safe; then `text` is shown."""
    text: str = ""


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str
    """Empty if the report does not hold the claim."""
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Figure:
    chart: Chart
    legend: tuple[Prose, ...]


@dataclass(frozen=True)
class Part:
    number: str
    label: Prose
    formula: Formula
    verdict: Verdict | None = None
    evidence: Evidence | None = None
    tested: Prose = field(default_factory=Prose)
    details: tuple[Prose, ...] = ()
    argument: tuple[Prose, ...] = ()
    fits: tuple[tuple[Prose, Prose, Prose, Prose], ...] = ()
    """The figure, where it was measured, and its claimed and its fitted value."""
    figures: tuple[Figure, ...] = ()

    @property
    def remarks(self) -> tuple[Prose, ...]:
        """The details of a part that holds go with its evidence; those of any other, with its statement."""
        return self.details if self.verdict == Verdict.HOLDS else ()


@dataclass(frozen=True)
class Derivation:
    title: Prose
    anchor: str
    setting: Prose
    steps: tuple[tuple[Prose, Formula, str], ...]
    """Why, the equation, and its status."""
    shown_under: Link | None
    """The other claim that shows it in full, if this one only refers to it."""


@dataclass(frozen=True)
class Correction:
    text: Prose
    consequence: str
    verdict: Verdict
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Section:
    """One claim."""

    id: str
    name: str
    """Lemma 11, or else the id."""
    anchor: str
    title: Prose
    words: str
    """The title as it was written, for a search."""
    verdict: Verdict
    evidence: Evidence | None
    notes: tuple[str, ...]
    reason: Prose
    """Why it does not hold."""
    hypotheses: Prose
    parts: tuple[Part, ...]
    definitions: tuple[tuple[Formula, Prose], ...]
    correction: Correction | None
    derivations: tuple[Derivation, ...]
    not_established: tuple[Prose, ...]
    rests_on: tuple[Link, ...]
    used_by: tuple[Link, ...]
    fails_beneath: tuple[Link, ...]
    command: str

    @property
    def link(self) -> Link:
        return Link(self.name, self.anchor, self.verdict)

    @property
    def headline(self) -> tuple[Part, ...]:
        """The formulas that a summary shows: of a correction that changes a result, or of a result that is short."""
        if self.correction:
            wrong = {part.formula.tex.partition(" = ")[0] for part in self.parts if part.verdict == Verdict.FAILS}
            fixes = [part for part in self.correction.parts if part.formula.tex.partition(" = ")[0] in wrong]
            return tuple(fixes[: int(self.correction.consequence == CONSEQUENCES[0])])
        deciding = tuple(part for part in self.parts if part.verdict == self.verdict)
        return deciding if len(deciding) <= _FEW else ()

    @property
    def judged(self) -> list[Part]:
        return [part for part in (*self.parts, *(self.correction.parts if self.correction else ())) if part.verdict]


@dataclass(frozen=True)
class Chapter:
    """One paper, or the claims of a user."""

    name: str
    title: str
    anchor: str
    setting: tuple[tuple[Prose, Formula], ...]
    sections: tuple[Section, ...]
    graph: Layout
    nodes: Mapping[str, Link]

    def count(self, verdict: Verdict) -> int:
        return sum(section.verdict == verdict for section in self.sections)


@dataclass(frozen=True)
class Document:
    title: str
    about: tuple[str, ...]
    """The runs that it reports."""
    chapters: tuple[Chapter, ...]
    errors: tuple[tuple[str, tuple[tuple[Chapter, Section], ...]], ...]
    """By consequence, the gravest first."""
    open: tuple[tuple[Chapter, Section], ...]
    sharper: tuple[tuple[Chapter, Section], ...]
    key: tuple[tuple[str, str], ...]
    """What the words for evidence and for steps mean."""
    graph_caption: str = (
        "Each claim rests on those joined to it from the left or from above. Green holds, red fails, amber is "
        "undecided and grey unchecked; a dashed claim is outside this report, with its verdict on record. Claims with "
        "no link, and links that a longer path implies, are left out."
    )

    @property
    def size(self) -> int:
        return sum(len(chapter.sections) for chapter in self.chapters)

    def count(self, verdict: Verdict) -> int:
        return sum(chapter.count(verdict) for chapter in self.chapters)
