"""What judges and the runner report: plain data that pickles and goes to JSON."""

from dataclasses import dataclass, field
from enum import StrEnum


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


@dataclass(frozen=True)
class Fit:
    """A measured figure beside the claimed one."""

    name: str
    params: dict[str, str]
    claimed: float | None
    fitted: float
    error: float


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

    @property
    def as_recorded(self) -> bool:
        """The verdict is the one on record, any correction holds, and no mutant survives."""
        corrected = self.correction is None or self.correction.verdict == Verdict.HOLDS
        # What is on record as undecided must be so for its recorded reason alone, not for a crash or a weak part.
        explained = self.verdict != Verdict.UNDECIDED or {part.verdict for part in self.parts} == {Verdict.HOLDS}
        survivors = self.mutants and self.mutants.survivors
        return self.verdict == self.on_record and corrected and explained and not survivors
