"""The parts of a lesson as marimo elements."""

import base64
import html
from collections.abc import Sequence
from typing import Literal

import marimo as mo

from bigtheta.checks import Claim
from bigtheta.checks.notation import Notation
from bigtheta.lessons.catalogue import LESSONS
from bigtheta.lessons.exercises import Exercise, mark
from bigtheta.lessons.formulas import tex
from bigtheta.lessons.parts import Experiment, Prediction
from bigtheta.report.formats import Html
from bigtheta.report.prose import typeset

_KINDS: dict[str, Literal["success", "danger", "warn"]] = {"right": "success", "wrong": "danger"}


def opening(number: int, text: str, notation: Notation) -> mo.Html:
    """The title, the question, and the paper's setting for those who need it."""
    setting = []
    for words, formula in notation.setting:
        setting += [mo.Html(f"<p>{_prose(words)}</p>"), mo.md(f"$${formula}$$" * bool(formula))]
    title = mo.md(f"# {number}. {LESSONS[number - 1].title}")
    return mo.vstack([title, mo.md(text), mo.accordion({"The paper's setting and notation": mo.vstack(setting)})])


def choice(prediction: Prediction) -> mo.ui.radio:
    return mo.ui.radio(list(prediction.options))


def predict(prediction: Prediction, guess: mo.ui.radio) -> mo.Html:
    """The question, and once it is answered, whether rightly."""
    asked = [mo.md(f"## Predict\n\n{prediction.question}"), guess]
    if guess.value is None:
        return mo.vstack([*asked, mo.md("*Choose an answer to go on.*")])
    right = prediction.right()
    said = "**Yes.**" if guess.value == right else f"**No.** The answer is: {right}."
    return mo.vstack([*asked, mo.callout(mo.md(said), "success" if guess.value == right else "warn")])


def sliders(experiment: Experiment) -> mo.ui.dictionary:
    return mo.ui.dictionary(
        {
            name: mo.ui.slider(steps=list(steps), value=start, label=label, show_value=True, debounce=True)
            for name, (label, steps, start) in experiment.sliders.items()
        }
    )


def controls(text: str, knobs: mo.ui.dictionary) -> mo.Html:
    return mo.vstack([mo.md(text), mo.hstack(list(knobs.values()), justify="start", wrap=True, gap=1.5)], gap=1)


def outcome(experiment: Experiment, knobs: mo.ui.dictionary) -> mo.Html:
    picture, caption = experiment.run(knobs.value)
    source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    described = html.escape(experiment.draw.__doc__ or "")
    return mo.vstack([mo.Html(f'<img src="{source}" alt="{described}" style="width:100%">'), mo.md(caption)])


def boxes(exercises: Sequence[Exercise]) -> mo.ui.array:
    return mo.ui.array([mo.ui.text(placeholder="Type a formula and press Enter", full_width=True) for _ in exercises])


def marked(exercises: Sequence[Exercise], answers: mo.ui.array) -> mo.Html:
    blocks = [mo.md("## Exercises\n\nWrite `*` for a product and `^` for a power. Any equivalent form counts.")]
    for k, (exercise, box) in enumerate(zip(exercises, answers, strict=True), 1):
        letters = ", ".join(f"`{name}`" for name in exercise.letters)
        prompt = mo.md(f"**{k}.** {exercise.prompt} {exercise.asked}" + f" You may use {letters}." * bool(letters))
        help_ = mo.accordion({"Hint": mo.md(exercise.hint), "Solution": mo.md(f"$${tex(exercise.solution)}$$")})
        blocks.append(mo.vstack([prompt, box, _feedback(exercise, str(box.value).strip()), help_]))
    return mo.vstack(blocks, gap=1.5)


def sources(*claims: Claim) -> mo.Html:
    """Where the lesson's formulas are checked."""
    rows = (
        f"<p><code>bigtheta explain {claim.id}</code>: {_prose(claim.title)}"
        f"{' (fails as printed)' * bool(claim.correction)}</p>"
        for claim in claims
    )
    return mo.vstack([mo.md("## Go further"), *map(mo.Html, rows)])


def _prose(text: str) -> str:
    return Html().prose(typeset(text, {}))


def _feedback(exercise: Exercise, text: str) -> mo.Html:
    if not text:
        return mo.Html("")
    found = mark(exercise, text)
    reading = [mo.md(f"Read as ${found.reading}$")] if found.reading else []
    message = mo.Html(f'<p role="status">{html.escape(found.message)}</p>')
    return mo.callout(mo.vstack([*reading, message]), _KINDS.get(found.outcome, "warn"))
