"""Lesson 7: find the mistake in Corollary 4."""

from functools import cache

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from bigtheta import Continual
from bigtheta.checks.continual.quantities import WITH_COEFFICIENTS
from bigtheta.checks.continual.risk import cor4, corollary4
from bigtheta.checks.continual.task_losses import eq23, eq24, eq25
from bigtheta.lessons.drawing import BLUE, GUIDE, RED, logarithmic
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import curve, number
from bigtheta.lessons.parts import Prediction, Slider, decades, experiment
from bigtheta.lessons.topics.shared import LABEL_NOISE, SIGNAL, TEACHER_VARIANCE
from bigtheta.numeric.continual.scheme import simulate_scheme
from bigtheta.numeric.fit import Array
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.risk import a, b, c, iid_risk
from bigtheta.symbolic.continual.symbols import S, T, W, alpha, ell, vx, vz
from bigtheta.symbolic.continual.task_loss import i

PRINTED = cor4.statement[0].sides[1]
_SAMPLES, _DIMENSION, _RUNS = 10, 20, 200
_ASPECT, _STRENGTHS = _SAMPLES / _DIMENSION, np.geomspace(0.1, 100, 7)
_TASKS = Slider("tasks $T$", range(2, 9), 3)

PREDICTION = Prediction(
    r"Test a formula where you know the answer. Let $\lambda \to \infty$, with $T = 2$ tasks and $W = S = v_z = 1$. "
    "Without using the corollary: what is the expected loss?",
    {"0": 0, "1": 1, "2": 2, "3": 3},
    lambda: float(Continual(_ASPECT).risk("inf", 2)),
)


def _printed(
    expr: Expr, tasks: int, noise: float, signal: float, variance: float, strength: Array | float, task: int = 1
) -> Array:
    point = {alpha: _ASPECT, vx: 1, vz: noise, W: signal, S: variance, T: tasks, ell: strength, i: task}
    return np.asarray(curve(expr, point))


def _losses(tasks: int, noise: float, signal: float, variance: float, strengths: Array) -> Array:
    """‖w_T − w_i*‖² at [run, strength, i − 1], from running the scheme itself."""
    teachers = np.random.default_rng(1).normal(
        np.sqrt(signal / _DIMENSION), np.sqrt(variance / _DIMENSION), (_RUNS, tasks, _DIMENSION)
    )
    final = simulate_scheme(teachers, strengths, n=_SAMPLES, vz=noise, runs=_RUNS, seed=0).iterates
    return np.asarray(((final[:, :, None] - teachers[:, None]) ** 2).sum(axis=-1))


def _measured(axes: Axes, x: Array, runs: Array, label: str | None = None) -> None:
    axes.errorbar(
        x, runs.mean(axis=0), 2 * runs.std(axis=0) / np.sqrt(_RUNS), fmt="o", color=BLUE, ms=4, capsize=2, label=label
    )


@experiment(noise=LABEL_NOISE, signal=SIGNAL, variance=TEACHER_VARIANCE, tasks=_TASKS)
def suspects(left: Axes, right: Axes, noise: float, signal: float, variance: float, tasks: int) -> str:
    """The printed risk and a simulation against the strength, and their difference."""
    model, grid = (tasks, noise, signal, variance), np.geomspace(0.1, 100, 60)
    runs = _losses(*model, _STRENGTHS).mean(axis=2)
    left.plot(grid, _printed(PRINTED, *model, grid), color=RED, label="Corollary 4")
    _measured(left, _STRENGTHS, runs, "simulation")
    left.set(xlabel="strength λ", ylabel="expected loss", title="The formula against the scheme itself")
    excess = _printed(PRINTED, *model, _STRENGTHS) - runs
    _measured(right, _STRENGTHS, excess)
    right.axhline(0, **GUIDE)
    right.set(xlabel="strength λ", ylabel="formula − simulation", title="Their difference")
    right.set_ylim(min(-0.3, right.get_ylim()[0]), max(1, right.get_ylim()[1]))
    for axes in (left, right):
        logarithmic(axes, "x")
    return (
        rf"At $\lambda = {_STRENGTHS[-1]:g}$ the difference is ${excess[:, -1].mean():.2f}$. "
        f"Bars are two standard errors of {_RUNS} runs with $n = {_SAMPLES}$ and $d = {_DIMENSION}$; so small a model "
        "also shifts the loss a little."
    )


@cache
def _equation(task: int, tasks: int) -> Expr:
    return (eq25 if task == 1 else eq23 if task == tasks else eq24).statement[0].sides[1]


@experiment(
    tasks=_TASKS._replace(steps=range(3, 9), start=5), strength=Slider(r"strength $\lambda$", decades(0.1, 100), 5)
)
def by_task(left: Axes, right: Axes, tasks: int, strength: float) -> str:
    """The loss on each task as printed and as simulated, and their difference."""
    model, places = (tasks, 1, 1, 1), np.arange(1, tasks + 1)
    runs = _losses(*model, np.array([strength]))[:, 0]
    printed = np.array([_printed(_equation(task, tasks), *model, strength, task) for task in places.tolist()])
    left.plot(places, printed, "s", color=RED, label="Eqs. 23 to 25")
    _measured(left, places.astype(float), runs, "simulation")
    left.set(xlabel="task i", ylabel="loss on task i", xticks=places, title="Each task, at the end of training")
    _measured(right, places.astype(float), printed - runs)
    right.axhline(0, **GUIDE)
    right.set(xlabel="task i", ylabel="formula − simulation", xticks=places, title="Their difference")
    differences = printed - runs.mean(axis=0)
    worst = int(np.abs(differences).argmax())
    return f"The largest difference is {number(differences[worst], 2)}, on task {worst + 1}. Here $W = S = v_z = 1$."


def _in_letters(expr: Expr) -> Expr:
    return expr.xreplace({quantity: letter for letter, quantity in WITH_COEFFICIENTS.items()})


_EXCESS = sp.factor(_in_letters(PRINTED) - iid_risk()["risk"])
_seen = sp.Symbol("seen")
_LETTERS = named(a, b, c, T, W, S, vz)

EXERCISES = (
    Exercise(
        r"By how much does the printed formula exceed the true loss as $\lambda \to \infty$?",
        _EXCESS.subs(b, 1),
        named(T, W, S, vz),
        "Read it off the first experiment: move $S$, and then $T$.",
    ),
    Exercise(
        r"By how much does the printed loss on the first task exceed the true one, at any $\lambda$?",
        sp.expand(_in_letters(eq25.statement[0].sides[1] - eq24.statement[0].sides[1])),
        _LETTERS,
        "As $\\lambda \\to \\infty$ it is $T$ times your last answer. Otherwise it fades as the start is forgotten: "
        "each of the $T$ tasks keeps the share $b$ of it.",
    ),
    Exercise(
        "Repair the corollary. What should stand in the numerator of the fraction whose denominator is $T$?",
        sp.factor(sp.solve(_in_letters(corollary4(_seen)) - iid_risk()["risk"], _seen)[0]),
        _LETTERS,
        "Take your last answer, divided by $T$, away from the printed formula. Mind the factor before the bracket.",
    ),
)
