"""Lesson 6: stability against plasticity, and why the best strength grows like T/ln T."""

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from bigtheta import Continual
from bigtheta.checks.continual.scaling import THEOREM_6
from bigtheta.lessons.drawing import BLUE, GREEN, GUIDE, PURPLE, RED, logarithmic, whole_grid
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import curve, number
from bigtheta.lessons.parts import Prediction, Slider, decades, experiment
from bigtheta.lessons.topics.shared import ASPECT_RATIO, LABEL_NOISE, SIGNAL
from bigtheta.symbolic.continual.optimum import optimal_strength
from bigtheta.symbolic.continual.symbols import S, T, W, alpha, ell, vx, vz

_ONE_TEACHER = {S: 0, vx: 1}
_DERIVED = {name: result.subs(_ONE_TEACHER) for name, result in optimal_strength().results.items()}
UNLEARNT, BEST = _DERIVED["floor"], THEOREM_6.subs(_ONE_TEACHER)
NOISE = _DERIVED["excess"] * _DERIVED["leading"] / ell
"""With `UNLEARNT`, the risk at a large strength l."""
_NOISY, _SIGNAL = (slider._replace(steps=slider.steps[1:]) for slider in (LABEL_NOISE, SIGNAL))


def _growth() -> float:
    tasks = Continual(ASPECT_RATIO.start, teacher_var=0)
    return float(np.log10(float(tasks.lambda_opt(10**4) / tasks.lambda_opt(100))))


PREDICTION = Prediction(
    "You have tuned the strength for 100 tasks, and now you must learn 10,000. By what factor should it grow?",
    {"1: the noise has not changed": 0, "10, the square root": 1, "About 50": 1.7, "100, in proportion": 2},
    _growth,
)


@experiment(tasks=Slider("tasks $T$", decades(10, 10**6), 100), noise=_NOISY, signal=_SIGNAL, aspect=ASPECT_RATIO)
def balance(left: Axes, right: Axes, tasks: int, noise: float, signal: float, aspect: float) -> str:
    """The risk against the strength with its two parts, and the best strength against the number of tasks."""
    model, grid = Continual(aspect, 1, noise, signal, 0), np.geomspace(0.1, 100 * tasks, 60)
    best = model.lambda_opt(tasks)
    least = float(model.risk(best, tasks))
    for each, name, style in (
        (model, "risk", {"color": "0.8", "lw": 6}),
        (Continual(aspect, 1, noise, 0, 0), "noise let in", {"color": RED}),
        (Continual(aspect, 1, 0, signal, 0), "signal not learnt", {"color": GREEN}),
    ):
        left.plot(grid, [float(each.risk(at, tasks, digits=4)) for at in grid], label=name, **style)
    left.plot(float(best), least, "*", color="0.15", ms=12)
    left.set(
        xlabel="strength l",
        ylabel="risk",
        ylim=(least / 100, 5 * max(signal, noise)),
        title="Too plastic, and too stable",
    )
    logarithmic(left)
    horizons = whole_grid(10, 10**6, 12)
    point, far = {alpha: aspect, vz: noise, W: signal}, np.geomspace(10 * max(1, noise / signal / aspect), 10**6, 60)
    right.plot(
        horizons, [float(model.lambda_opt(t, digits=4)) / t for t in horizons], "o", color=BLUE, ms=4, label="exact"
    )
    right.plot(far, curve(BEST / T, point | {T: far}), label="Theorem 6", **GUIDE)
    right.plot(tasks, float(best) / tasks, "*", color="0.15", ms=12)
    right.set(xlabel="tasks T", ylabel="best strength / T", title="A little slower than T")
    right.set_ylim(bottom=0)
    logarithmic(right, "x")
    share = float(Continual(aspect, 1, 0, signal, 0).risk(best, tasks)) / least
    return (
        f"The best strength is {number(best)}, and its risk is {number(least)}. "
        f"Signal not learnt makes up {number(100 * share, 2)}% of that."
    )


@experiment(tuned=Slider("tuned on $T_0$ tasks", decades(2, 1000), 10), noise=_NOISY, signal=_SIGNAL)
def recipes(left: Axes, right: Axes, tuned: int, noise: float, signal: float) -> str:
    """Three ways to set the strength as tasks are added, and the risk of each."""
    model, horizons = Continual(ASPECT_RATIO.start, 1, noise, signal, 0), whole_grid(tuned, 10**8, 20)
    first, last = model.lambda_opt(tuned), []
    for name, strengths, colour in (
        ("keep it", [first] * len(horizons), RED),
        ("scale it with T", [first * t / tuned for t in horizons], PURPLE),
        ("the best", [model.lambda_opt(t, digits=4) for t in horizons], BLUE),
    ):
        risks = [float(model.risk(at, t, digits=4)) for at, t in zip(strengths, horizons, strict=True)]
        left.plot(horizons, [*map(float, strengths)], color=colour, label=name)
        right.plot(horizons, risks, color=colour)
        last.append(number(risks[-1], 2))
    left.set(xlabel="tasks T", ylabel="strength l", title="Two of these look alike")
    right.set(xlabel="tasks T", ylabel="risk", title="But only one keeps learning")
    logarithmic(left)
    logarithmic(right)
    return (
        f"After {number(horizons[-1])} tasks the risk is {last[0]} if you keep the strength, {last[1]} if you "
        f"scale it, and {last[2]} at best."
    )


_k = sp.Symbol("k", positive=True)
_LETTERS, _MODELS = named(T, alpha, W, vz), {(alpha, W, vz): [("0.3", 2, 5), ("0.7", 3, "0.2")]}

EXERCISES = (
    Exercise(
        r"You set $l = kT$ for a constant $k$. What risk is left as $T \to \infty$?",
        sp.limit((UNLEARNT + NOISE).subs(ell, _k * T), T, sp.oo),
        named(_k, alpha, W, vz),
        "Put $l = kT$ into both parts of the risk. One of them does not depend on $T$.",
    ),
    Exercise(
        "Which $l$ makes the signal not learnt exactly $W/T$?",
        sp.solve(sp.expand_log(sp.log(UNLEARNT * T / W)), ell)[0],
        _LETTERS,
        "Take logarithms. Compare what you find with Theorem 6.",
        where={T: sp.Interval(2, sp.oo)},
    ),
    Exercise(
        "What is the risk at the best strength, for large $T$?",
        _DERIVED["excess"],
        _LETTERS,
        "Put your last answer into both parts of the risk. Which is the larger?",
        relation="~",
        variable=T,
        where=_MODELS,
    ),
)
