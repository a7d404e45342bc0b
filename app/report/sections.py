"""From the result of one claim to its section."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bigtheta.checks import forms
from bigtheta.checks.claim import Claim
from bigtheta.checks.notation import Notation
from bigtheta.checks.results import Evidence, Finding, Fit, Result, Run, Verdict, WriteUp, WrittenDerivation
from bigtheta.checks.writeup import write_up
from bigtheta.report import prose
from bigtheta.report.chart import quantile_chart, ratio_chart
from bigtheta.report.document import Correction, Derivation, Figure, Formula, Link, Part, Section
from bigtheta.report.mathematics import is_safe
from bigtheta.report.prose import Prose

_LIMITS = {
    Evidence.CERTIFIED: "certified evidence is rigorous at the points and sizes listed, and says nothing of others",
    Evidence.FORMAL: "a formal derivation does not bound its remainder, and numbers confirm it only where tested",
    Evidence.NUMERIC: "numerical evidence describes the range tested, and is no proof",
    Evidence.STATISTICAL: "a simulation holds only to its tolerance and error rate, at the sizes tested",
}
_FIGURES = {"log_power": "power of the logarithm"}
_UPRIGHT = r"\\(?:mathrm|text|operatorname|begin|end)\{[^}]*\}|\\[A-Za-z]+"


@dataclass
class Writer:
    """Writes the sections of one chapter, and shows each derivation in full only once."""

    notation: Notation | None
    """None for a user's claims, whose text stays as it is."""
    links: Mapping[str, Link]
    used_by: Mapping[str, list[str]]
    homes: dict[WrittenDerivation, tuple[int, Link]] = field(default_factory=dict)

    def sections(self, judged: Sequence[tuple[Result, Run, Claim | None]]) -> tuple[Section, ...]:
        """With each result, the ledger's claim if that is the one that was judged."""
        written = {r.id: write_up(claim) if claim else r.write_up or WriteUp() for r, _, claim in judged}
        for start in (-1, 0):  # a derivation is at home with the first claim that ends in it, or else that needs it
            for name, item in written.items():
                for derivation in item.derivations[start:]:
                    self.homes.setdefault(derivation, (len(self.homes), self.links[name]))
        return tuple(self._section(result, run, claim, written[result.id]) for result, run, claim in judged)

    def _section(self, result: Result, run: Run, claim: Claim | None, written: WriteUp) -> Section:
        link = self.links[result.id]
        statement, correction = claim.statement if claim else (), None
        parts = self._parts(result.parts, statement, "")
        if fixed := result.correction:
            fixes = self._parts(fixed.parts, claim.correction.statement if claim and claim.correction else (), "C")
            correction = Correction(self.text(fixed.text), fixed.consequence, fixed.verdict, fixes)
        explained = any(part.verdict == result.verdict for part in result.parts)
        target = written.source or (result.id if self.notation else "YOUR_FILE.py")
        options = ["--seed", str(run.seed)] * bool(run.seed) + ["--thorough"] * run.thorough
        options += ["--mutants"] * bool(result.mutants) + ["--"] * target.startswith("-")
        return Section(
            result.id,
            link.text,
            link.anchor,
            self.text(result.title),
            result.title,
            result.verdict,
            result.evidence,
            tuple(self._notes(result, claim)),
            self.found(result.detail) if explained or not claim else self.text(result.detail),
            self.text(written.hypotheses),
            parts,
            tuple((self.formula(item.latex), self.text(item.meaning)) for item in written.definitions),
            correction,
            tuple(self._derivation(derivation, link) for derivation in written.derivations),
            tuple(self._not_established(result, explained)),
            self._links(result.rests_on),
            self._links(self.used_by.get(result.id, ())),
            self._links(result.fails_beneath),
            shlex.join(["bigtheta", "check", *options, target]),
        )

    def text(self, text: str) -> Prose:
        """What a claim's author wrote."""
        return prose.typeset(text, self._letters(0)) if self.notation else prose.literal(text)

    def found(self, text: str) -> Prose:
        """What a judge wrote."""
        for pattern, words in (_FIGURES | dict(self.notation.phrases if self.notation else {})).items():
            text = re.sub(pattern, words, text)
        return prose.typeset(prose.readable(text), self._letters(0))

    def formula(self, tex: str, text: str = "") -> Formula:
        letters = self._letters(1)
        own = re.sub(rf"{_UPRIGHT}|[A-Za-z]", lambda match: letters.get(match[0], match[0]), tex)
        return Formula(own) if is_safe(own) else Formula("", text or tex)

    def _links(self, names: Sequence[str]) -> tuple[Link, ...]:
        return tuple(self.links[name] for name in names)

    def _letters(self, kind: int) -> dict[str, str]:
        return {letter: ways[kind] for letter, ways in self.notation.letters.items()} if self.notation else {}

    def _parts(self, findings: tuple[Finding, ...], statement: Sequence[forms.Part], prefix: str) -> tuple[Part, ...]:
        if not findings:
            return tuple(
                Part(str(k), self.text(part.label), self.formula(part.latex(), str(part)))
                for k, part in enumerate(statement, 1)
            )
        return tuple(
            Part(
                f"{prefix}{k + 1}",
                self.text(finding.label),
                self.formula(statement[k].latex() if statement else finding.latex, finding.statement),
                finding.verdict,
                finding.evidence,
                self.found(finding.tested),
                tuple(map(self.found, filter(None, re.split(r"; (?=for )", finding.detail)))),
                tuple(map(self.found, finding.argument)),
                tuple(map(self._fit, finding.fits)),
                tuple(
                    Figure(chart, tuple(self.found(line.label) for line in chart.lines))
                    for draw, curves in ((ratio_chart, finding.ratios), (quantile_chart, finding.quantiles))
                    if curves and (chart := draw(curves))
                ),
            )
            for k, finding in enumerate(findings)
        )

    def _fit(self, fit: Fit) -> tuple[Prose, Prose, Prose, Prose]:
        at = ", ".join(f"{name} = {value}" for name, value in fit.params.items())
        digits = 6 if fit.error < 1e-3 * abs(fit.fitted) else 4 if fit.error < abs(fit.fitted) else 2
        claimed = "" if fit.claimed is None else f"{fit.claimed:.6g}"
        fitted = f"{fit.fitted:.{digits}g} ± {fit.error:.1g}"
        return self.found(fit.name), self.found(at), self.found(claimed), self.found(fitted)

    def _derivation(self, written: WrittenDerivation, here: Link) -> Derivation:
        number, home = self.homes[written]
        steps = tuple((self.text(step.why), self.formula(step.latex), step.status) for step in written.steps)
        title, setting = self.text(written.title), self.text(written.setting)
        return Derivation(title, f"{home.anchor}:{number}", setting, steps, None if home == here else home)

    def _notes(self, result: Result, claim: Claim | None) -> Iterator[str]:
        if not claim and not result.write_up:
            yield "Only what the saved results hold is shown: they have no write-up, and no built-in claim matches."
        if self.notation and result.verdict != result.on_record:
            yield f"This is not the verdict on record, which is: {result.on_record}."
        if mutants := result.mutants:
            tally = f"{mutants.caught} of {mutants.tried} false neighbours of this claim were caught."
            yield tally if mutants.tried else f"No mutants: {mutants.note}."
            yield from (f"A mutant survived: {survivor}" for survivor in mutants.survivors)

    def _not_established(self, result: Result, explained: bool) -> Iterator[Prose]:
        if result.detail and not explained:
            yield self.text(result.detail)
        numbered = [(str(k), part) for k, part in enumerate(result.parts, 1)]
        numbered += [(f"C{k}", part) for k, part in enumerate(result.correction.parts if result.correction else (), 1)]
        if undecided := [number for number, part in numbered if part.verdict == Verdict.UNDECIDED]:
            yield prose.literal(f"({'), ('.join(undecided)}): no verdict was reached.")
        for evidence, limit in _LIMITS.items():
            if numbers := [number for number, part in numbered if part.evidence == evidence]:
                yield prose.literal(f"({'), ('.join(numbers)}): {limit}.")
