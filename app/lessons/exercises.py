"""Exercises, and the marking of an answer by equivalence. The student's text is parsed, and never run."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

import sympy as sp

from bigtheta.checks import Identity, Rate
from bigtheta.checks.domain import Point, Where, describe
from bigtheta.checks.evaluation import accurate
from bigtheta.checks.judges import judge
from bigtheta.checks.results import Verdict
from bigtheta.checks.worker import Stopped, limited
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.markup import GREEK
from bigtheta.symbolic.text.formula import read_formula
from bigtheta.symbolic.typeset import latex

SECONDS = 15
_ASKED = {
    "=": "the exact formula",
    "~": "the leading term, with its constant",
    "Theta": "the order; a constant factor is free",
}


@dataclass(frozen=True, eq=False)
class Exercise:
    """An answer is right if it stands in `relation` to `solution`; in a limit, as `variable` tends to ∞."""

    prompt: str
    solution: Expr
    letters: Mapping[str, Expr]
    """The names that an answer may use."""
    hint: str
    _: KW_ONLY
    relation: Literal["=", "~", "Theta"] = "="
    variable: Expr | None = None
    where: Where = field(default_factory=dict)
    """The ranges of the letters; in a limit, the values at which to test."""

    @property
    def asked(self) -> str:
        return f"Give {_ASKED[self.relation]}."


class Mark(NamedTuple):
    outcome: Literal["right", "wrong", "unreadable", "undecided"]
    message: str
    """Plain text, which may quote the student."""
    reading: str = ""
    """The answer as it was understood, in LaTeX."""


def named(*symbols: Expr, **others: Expr) -> dict[str, Expr]:
    """Letters for an exercise."""
    return {symbol.name: symbol for symbol in symbols} | others


@lru_cache(maxsize=256)
def mark(exercise: Exercise, text: str, seconds: float = SECONDS) -> Mark:
    """In another process, so that no answer can hang the lesson."""
    try:
        return limited(_mark, exercise, text, seconds=seconds)
    except (Stopped, ValueError) as reason:
        return Mark("undecided", f"This could not be checked: {reason}. Try a simpler form.")


def _mark(exercise: Exercise, text: str) -> Mark:
    letters = {GREEK[name]: letter for name, letter in exercise.letters.items() if name in GREEK} | dict(
        exercise.letters
    )
    try:
        answer = read_formula(text, letters)
    except ValueError as error:
        return Mark("unreadable", f"This cannot be read, {error}. A formula looks like 2*x^(-1/2)/log(x).")
    if unknown := answer.free_symbols - sp.Tuple(*letters.values()).free_symbols:
        names = ", ".join(sorted(map(str, unknown)))
        return Mark(
            "unreadable", f"Unknown here: {names}. Use only {', '.join(exercise.letters)}, and * for a product."
        )
    outcome, message = _compare(exercise, answer)
    return Mark(outcome, message, latex(answer))


def _compare(exercise: Exercise, answer: Expr) -> tuple[Literal["right", "wrong", "undecided"], str]:
    ratio = answer / exercise.solution
    if exercise.relation == "=":
        finding, right = judge(Identity(answer, exercise.solution, where=exercise.where)), "It equals the solution"
    else:
        finding = judge(Rate(ratio, exercise.relation, 1, exercise.variable, where=exercise.where, report={}))
        limit = "1" if exercise.relation == "~" else "a constant"
        right = f"Its ratio to the solution tends to {limit} in every case tested"
    if finding.verdict == Verdict.HOLDS:
        return "right", f"Right. {right}."
    if finding.verdict == Verdict.FAILS:
        return "wrong", f"Not yet: {_difference(exercise, answer, finding.counterexample or {})}."
    return "undecided", "This could be shown neither right nor wrong. Try a simpler form."


def _difference(exercise: Exercise, answer: Expr, counterexample: Mapping[str, str]) -> str:
    """Enough to find the slip, without the solution."""
    ratio, x = answer / exercise.solution, exercise.variable
    if (factor := sp.cancel(ratio)).is_Rational and factor:
        return f"it is {factor} times the solution"
    symbols = sorted(answer.free_symbols | exercise.solution.free_symbols, key=str)
    point = {symbol: read_formula(counterexample[symbol.name]) for symbol in symbols if symbol.name in counterexample}
    case = f"for {describe(point)}, " if point else ""
    if x is None:
        return f"{case}yours is {_shown(answer, point)} and the solution is {_shown(exercise.solution, point)}"
    values = (f"{_shown(ratio, point | {x: sp.Integer(10) ** k})} at {x} = 1e{k}" for k in (2, 6, 20))
    return f"{case}yours divided by the solution is {', '.join(values)}"


def _shown(expr: Expr, point: Point) -> str:
    try:
        return f"{float(accurate(expr, point)):.6g}"
    except Unsupported:
        return "undefined or 0"
