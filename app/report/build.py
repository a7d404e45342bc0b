"""From the results of runs to the document."""

import importlib
import importlib.util
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bigtheta.checks import ledger
from bigtheta.checks.claim import CONSEQUENCES, Claim
from bigtheta.checks.notation import Notation
from bigtheta.checks.results import Result, Run, Verdict
from bigtheta.report.document import Chapter, Document, Link, Section
from bigtheta.report.graph import layout
from bigtheta.report.sections import Writer

_KINDS = {
    "thm": "Theorem",
    "lem": "Lemma",
    "cor": "Corollary",
    "prop": "Proposition",
    "rem": "Remark",
    "eq": "Equation",
    "ex": "Example",
    "fig": "Figure",
    "table": "Table",
    "footnote": "Footnote",
}
_LABEL = 32
"""The most characters in a box of the graph."""
_ERRORS = dict(zip(CONSEQUENCES, ("Errors that change a result", "Missing hypotheses", "Slips"), strict=True))
_KEY = {
    "exact": "derived symbolically for the whole stated domain, or an exact counterexample; only this is a proof",
    "certified": "exact or ball arithmetic at the points or sizes listed",
    "formal": "derived without a bound on the remainder; in a step, the algebra is proved and the limit is not",
    "numeric": "high precision, with an error estimate, on the range listed",
    "statistical": "simulation, with a stated error rate",
    "proved": "a step whose equation the machine has proved",
    "given": "a step that is a definition, or a fact from elsewhere; it is not checked here",
}


def build(runs: Sequence[Run]) -> Document:
    """Where two runs have judged a claim, the later counts."""
    judged = {result.id: (result, run) for run in runs for result in run.results}
    if not judged:
        raise ValueError("there are no results to report")
    results = {name: result for name, (result, _) in judged.items()}
    rests_on = {name: entry.claim.rests_on for name, entry in ledger.builtin().items()}
    rests_on |= {name: result.rests_on for name, result in results.items()}
    links, used_by, papers = _links(results), defaultdict(list), defaultdict(list)
    for result in results.values():
        papers[result.id.partition("/")[0] if _is_ours(result) else ""].append(result.id)
        for name in result.rests_on:
            used_by[name].append(result.id)
    chapters = []
    for paper, names in papers.items():
        writer = Writer(_notation(paper) if paper else None, links, used_by)
        sections = writer.sections([(*judged[name], _unchanged(results[name])) for name in names])
        chapters.append(_chapter(paper, writer, sections, rests_on))
    return _document(tuple(chapters), runs)


def _is_ours(result: Result) -> bool:
    return result.write_up is None and result.id in ledger.builtin()


def _unchanged(result: Result) -> Claim | None:
    """The ledger's claim, if it still says what was judged."""
    if not _is_ours(result):
        return None
    claim = ledger.builtin()[result.id].claim
    if not result.parts and not result.correction:
        return claim if claim.title == result.title else None
    fixes = result.correction.parts if result.correction else ()
    saved = [part.statement for part in (*result.parts, *fixes)]
    return claim if len(result.parts) == len(claim.statement) and saved == [*map(str, claim.parts)] else None


def _notation(paper: str) -> Notation:
    module = f"bigtheta.checks.{paper}.notation"
    return importlib.import_module(module).NOTATION if importlib.util.find_spec(module) else Notation(paper, (), {})


def _links(results: Mapping[str, Result]) -> dict[str, Link]:
    links = {name: Link(name, "") for result in results.values() for name in (*result.rests_on, *result.fails_beneath)}
    links |= {name: Link(_name(name), "", entry.claim.on_record) for name, entry in ledger.builtin().items()}
    anchors = set()
    for number, (name, result) in enumerate(results.items()):
        anchor = re.sub(r"[^A-Za-z0-9./]", "-", name)
        anchors.add(anchor := f"{anchor}:claim{number}" if anchor in anchors or not anchor else anchor)
        links[name] = Link(_name(name) if _is_ours(result) else name, anchor, result.verdict)
    return links


def _name(name: str) -> str:
    """Lemma D.3 for continual/lemD.3."""
    short = name.partition("/")[2]
    if match := re.fullmatch(rf"({'|'.join(_KINDS)})((?:[A-Z]\.)?\d+[a-z]?)(?:\.(\w+))?", short):
        return f"{_KINDS[match[1]]} {match[2]}" + (f" ({match[3]})" if match[3] else "")
    return short


def _chapter(
    paper: str, writer: Writer, sections: tuple[Section, ...], rests_on: Mapping[str, Sequence[str]]
) -> Chapter:
    names = [section.id for section in sections]
    for name in names:
        names += [below for below in dict.fromkeys(rests_on.get(name, ())) if below not in names]
    labels = {name: name.removeprefix(f"{paper}/") for name in names}
    labels = {name: label if len(label) <= _LABEL else f"…{label[-_LABEL:]}" for name, label in labels.items()}
    nodes = {name: Link(labels[name], writer.links[name].anchor, writer.links[name].verdict) for name in names}
    graph = layout({name: rests_on.get(name, ()) for name in names}, labels)
    if not writer.notation:
        return Chapter("", "Your claims", "paper:", (), sections, graph, nodes)
    setting = tuple((writer.text(text), writer.formula(tex)) for text, tex in writer.notation.setting)
    return Chapter(paper, writer.notation.title, f"paper:{paper}", setting, sections, graph, nodes)


def _document(chapters: tuple[Chapter, ...], runs: Sequence[Run]) -> Document:
    every = [(chapter, section) for chapter in chapters for section in chapter.sections]
    errors: dict[str, list[tuple[Chapter, Section]]] = {title: [] for title in ("Refuted", *_ERRORS.values())}
    for chapter, section in every:
        if section.verdict == Verdict.FAILS:
            consequence = section.correction.consequence if section.correction else ""
            errors[_ERRORS.get(consequence, "Refuted")].append((chapter, section))
    used = {str(part.evidence) for _, section in every for part in section.judged}
    used |= {step[2] for _, section in every for derivation in section.derivations for step in derivation.steps}
    return Document(
        f"A check of {every[0][1].id}" if len(every) == 1 else f"A check of {len(every)} claims",
        tuple(dict.fromkeys(_about(runs, chapters))),
        chapters,
        tuple((title, tuple(found)) for title, found in errors.items() if found),
        tuple(pair for pair in every if pair[1].verdict in (Verdict.UNDECIDED, Verdict.UNCHECKED)),
        tuple(pair for pair in every if "/sharp." in pair[1].id and pair[1].verdict == Verdict.HOLDS),
        tuple((word, meaning) for word, meaning in _KEY.items() if word in used),
    )


def _about(runs: Sequence[Run], chapters: Sequence[Chapter]) -> Iterator[str]:
    shown = {section.id for chapter in chapters for section in chapter.sections}
    for run in runs:
        versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
        yield f"{'A thorough' if run.thorough else 'A default'} run with seed {run.seed}. {versions}".rstrip(" .") + "."
        if run.interrupted:
            yield "The run was interrupted, so some claims are missing."
        if left_out := [name for name in run.left_out if name not in shown]:
            yield f"Left out as slow or needing an extra: {', '.join(left_out)}."
    if any(chapter.name for chapter in chapters):
        yield "The papers' statements were encoded by a model from extracted text, so a slip may belong to our copy."
