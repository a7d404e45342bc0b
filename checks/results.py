"""What judges and the runner report: plain data that pickles and goes to JSON."""

from dataclasses import dataclass, field
from enum import StrEnum

from bigtheta.symbolic.markup import markdown


class Verdict(StrEnum):
    """From the best to the worst."""

    HOLDS = "holds"
    UNCHECKED = "unchecked"
    UNDECIDED = "undecided"
    FAILS = "fails"


class Evidence(StrEnum):
    """From the strongest to the weakest."""

    EXACT = "exact"
    CERTIFIED = "certified"
    FORMAL = "formal"
    NUMERIC = "numeric"
    STATISTICAL = "statistical"

    @property
    def weakness(self) -> int:
        return list(Evidence).index(self)


@dataclass(frozen=True)
class Settings:
    """All that a judge knows besides the statement."""

    seed: int = 0
    thorough: bool = False
    for_report: bool = False
    """Whether to add the curves of ratios and the write-ups of users' claims. No verdict depends on it."""


@dataclass(frozen=True)
class Fit:
    """A measured figure beside the claimed one."""

    name: str
    params: dict[str, str]
    claimed: float | None
    fitted: float
    error: float


@dataclass(frozen=True)
class Curve:
    """The points of one line in a plot."""

    params: dict[str, str]
    x: tuple[float, ...]
    y: tuple[float, ...]
    variable: str = ""
    """Of a ratio: what grows, such as T or 1/x."""


@dataclass(frozen=True)
class Finding:
    """A judge's answer on one part."""

    verdict: Verdict
    evidence: Evidence | None
    detail: str = ""
    """The counterexample, the true rate, or why it is undecided and what would settle it."""
    tested: str = ""
    counterexample: dict[str, str] | None = None
    fits: tuple[Fit, ...] = ()
    slack: float | None = None
    """Of a bound, in its first case: the power of the variable in (left side)/(bound)."""
    statement: str = ""
    label: str = ""
    argument: tuple[str, ...] = ()
    """Why, in sentences that a reader can check by hand."""
    latex: str = ""
    """The statement, typeset."""
    ratios: tuple[Curve, ...] = ()
    """Of a rate: log₁₀ |left side/rate| against log₁₀ of the variable."""
    quantiles: tuple[Curve, ...] = ()
    """Of a normal law: the draws' quantiles against the law's, both in claimed standard deviations from its mean."""

    def _repr_markdown_(self) -> str:
        statement = f"$${self.latex}$$" if self.latex else markdown(self.statement)
        sentences = (self.label, self.detail, *self.argument, self.tested and f"Tested: {self.tested}")
        remarks = " ".join(f"{sentence.rstrip('.')}." for sentence in sentences if sentence)
        return f"{statement}\n\n{_verdict_line(self.verdict, self.evidence)} {markdown(remarks)}"


@dataclass(frozen=True)
class Judgement:
    """The verdict on a list of parts: that of the worst."""

    verdict: Verdict
    evidence: Evidence | None
    detail: str
    parts: tuple[Finding, ...]

    @classmethod
    def of(cls, parts: tuple[Finding, ...]) -> "Judgement":
        """One counterexample is enough, so the strongest counts; to hold takes every part, so the weakest does."""
        verdict = max((part.verdict for part in parts), key=list(Verdict).index)
        deciding = [part for part in parts if part.verdict == verdict]
        choose = min if verdict == Verdict.FAILS else max
        chosen = choose(deciding, key=lambda part: part.evidence.weakness if part.evidence else 0)
        place = f"{chosen.label}: " if chosen.label else ""
        return cls(verdict, chosen.evidence, "" if verdict == Verdict.HOLDS else place + chosen.detail, parts)


@dataclass(frozen=True)
class JudgedCorrection(Judgement):
    text: str
    consequence: str


@dataclass(frozen=True)
class Mutants:
    tried: int
    caught: int
    survivors: tuple[str, ...]
    note: str = ""
    """Why there was nothing to mutate, if so."""


@dataclass(frozen=True)
class Definition:
    latex: str
    meaning: str


@dataclass(frozen=True)
class WrittenStep:
    why: str
    latex: str
    status: str
    """proved, formal or given."""


@dataclass(frozen=True)
class WrittenDerivation:
    title: str
    setting: str
    steps: tuple[WrittenStep, ...]


@dataclass(frozen=True)
class WriteUp:
    """What a report needs of a claim besides its result."""

    hypotheses: str = ""
    definitions: tuple[Definition, ...] = ()
    derivations: tuple[WrittenDerivation, ...] = ()
    source: str = ""
    """The user's file that holds it."""


@dataclass(frozen=True)
class Result:
    """The outcome of one claim."""

    id: str
    title: str
    verdict: Verdict
    on_record: Verdict
    evidence: Evidence | None = None
    detail: str = ""
    parts: tuple[Finding, ...] = ()
    fits: tuple[Fit, ...] = ()
    correction: JudgedCorrection | None = None
    mutants: Mutants | None = None
    rests_on: tuple[str, ...] = ()
    fails_beneath: tuple[str, ...] = ()
    """What it rests on, directly or not, that fails: in this run or, if not run, on record."""
    seconds: float = field(default=0.0, compare=False)
    write_up: WriteUp | None = None
    """Of a user's claim, so that a report does not have to run their file."""

    @property
    def as_recorded(self) -> bool:
        """The verdict is the one on record, any correction holds, and no mutant survives."""
        corrected = self.correction is None or self.correction.verdict == Verdict.HOLDS
        # What is on record as undecided must be so for its recorded reason alone, not for a crash or a weak part.
        explained = self.verdict != Verdict.UNDECIDED or {part.verdict for part in self.parts} == {Verdict.HOLDS}
        survivors = self.mutants and self.mutants.survivors
        return self.verdict == self.on_record and corrected and explained and not survivors

    def _repr_markdown_(self) -> str:
        blocks = [f"**{markdown(self.id)}**: {markdown(self.title)}"]
        blocks += [f"{_verdict_line(self.verdict, self.evidence)} {markdown(self.detail)}"]
        blocks += [part._repr_markdown_() for part in self.parts]
        if self.correction:
            blocks += [f"**Correction.** {markdown(self.correction.text)}"]
            blocks += [part._repr_markdown_() for part in self.correction.parts]
        return "\n\n".join(blocks)


@dataclass(frozen=True)
class Run:
    """What `bigtheta check --json` saves."""

    seed: int = 0
    thorough: bool = False
    interrupted: bool = False
    left_out: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    results: tuple[Result, ...] = ()


def _verdict_line(verdict: Verdict, evidence: Evidence | None) -> str:
    return f"**{verdict}**" + (f" ({evidence})" if evidence else "")
