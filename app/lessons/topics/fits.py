"""Lesson 1: why a log-log fit and a truncated sum mislead."""

import math
from functools import cache

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from bigtheta import Continual, PowerLaw, fit_rate
from bigtheta.checks.continual.scaling import thm6
from bigtheta.lessons.drawing import BLUE, GUIDE, RED, logarithmic, whole_grid
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import curve, number, tex
from bigtheta.lessons.parts import Prediction, Slider, decades, experiment
from bigtheta.lessons.topics.shared import CAPACITY, POWER_LAWS, SOURCE
from bigtheta.numeric.fit import Array
from bigtheta.numeric.fitting.ambiguity import Ambiguity
from bigtheta.symbolic.transfer.mellin import m, power_sum, u
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta

CLAIMED = thm6.statement[0]
RATE = CLAIMED.sides[1]
LOCAL_SLOPE = sp.expand(T * RATE.diff(T) / RATE)
_TASKS, _LAST, _RATE_OF_DESCENT = Continual("0.6"), 100, 1
_k, _d = sp.symbols("k d", positive=True)


@cache
def _best(first: float, span: float) -> tuple[Array, Array]:
    horizons = whole_grid(10**first, min(10 ** (first + span), 0.99 * 10**_LAST), 15)
    return np.array(horizons, dtype=float), np.array([float(_TASKS.lambda_opt(t)) for t in horizons])


def slope(first: float, span: float) -> float:
    """Of the straight line through log λ* against log T, over `span` decades from 10^first."""
    horizons, strengths = _best(first, span)
    return float(np.polyfit(np.log(horizons), np.log(strengths), 1)[0])


PREDICTION = Prediction(
    r"From $T = 10^2$ to $10^4$, the best strength $\lambda^*$ lies on a straight line of slope "
    f"{number(slope(2, 2), 2)} in a log-log plot. "
    f"What slope will you find from $T = 10^{{{_LAST - 2}}}$ to $10^{{{_LAST}}}$?",
    {"About one half": 0.5, "The same: a straight line is a power law": slope(2, 2), "Almost exactly 1": 1},
    lambda: slope(_LAST - 2, 2),
)


@experiment(
    first=Slider(r"first $\log_{10} T$", [1, 2, 3, 4, 6, 10, 20, 40, 80], 2),
    span=Slider("decades", [1, 2, 3, 4, 6, 10, 20], 2),
    noise=Slider("noise in %", [0, 1, 2, 5, 10, 20], 10),
)
def straight_line(left: Axes, right: Axes, first: float, span: float, noise: float) -> str:
    """The best strength against T with a fitted line, and the slope of that line as the window moves."""
    horizons, exact = _best(first, span)
    seen = exact * np.exp(noise / 100 * np.random.default_rng(0).standard_normal(len(exact)))
    line = np.polyfit(np.log(horizons), np.log(seen), 1)
    left.plot(horizons, seen, "o", color=BLUE, ms=4, label="measured λ*")
    left.plot(horizons, np.exp(np.polyval(line, np.log(horizons))), color=RED, label=f"slope {line[0]:.3f}")
    left.set(xlabel="tasks T", ylabel="best strength λ*", title="It looks like a power")
    logarithmic(left)
    exponents = np.geomspace(1, _LAST, 100)
    right.plot(exponents, curve(LOCAL_SLOPE, {T: 10**exponents}), label="slope of the theorem's rate", **GUIDE)
    right.plot([first, first + span], [line[0]] * 2, color=RED, lw=3, label="your window")
    right.set(xlabel="log₁₀ T", ylabel="slope", title="But the slope never stops moving")
    logarithmic(right, "x")
    fit = fit_rate(horizons, seen)
    low, high = fit.log_power_interval or (math.nan, math.nan)
    r2 = np.corrcoef(np.log(horizons), np.log(seen))[0, 1] ** 2
    return (
        rf"The line has $R^2 = {r2:.5f}$. A fit of $C\,T^p \log^q T$ gives $p = {fit.power:.2f}$, and $q$ between "
        f"${low:.2f}$ and ${high:.2f}$. " + _doubt(fit.ambiguity)
    )


def _doubt(doubt: Ambiguity | None) -> str:
    if doubt is None:
        return "That leaves no room for two whole values of $q$."
    rates = (f"$T^{{{p:.2f}}}{'/' * (q < 0)}{tex(sp.log(T) ** abs(q)) if q else ''}$" for p, q in doubt.rates)
    cure = f" It would take about {doubt.more_decades:g} more decades to tell." if doubt.more_decades else ""
    return f"These rates all fit: {', '.join(rates)}.{cure}"


@experiment(a=CAPACITY, b=SOURCE._replace(start=1.25), d=Slider("modes kept $d$", decades(10, 5000), 1000))
def truncation(left: Axes, right: Axes, a: float, b: float, d: int) -> str:
    """The loss against T with all modes and with the first d, and the share that those keep."""
    whole, horizons = PowerLaw(a, b), whole_grid(1, 30 * d**a, 25)
    full, cut = (
        np.array([float(model.loss(_RATE_OF_DESCENT, t, digits=5)) for t in horizons])
        for model in (whole, whole.truncate(d))
    )
    x = np.array(horizons, dtype=float)
    left.plot(x, full, color=BLUE, label="all modes")
    left.plot(x, cut, color=RED, label=f"first {d:,} modes")
    left.set(xlabel="steps T", ylabel="loss", title="A power law, and an impostor")
    logarithmic(left)
    left.set_ylim(full[-1] / 100, 2 * full[0])
    right.plot(x, 100 * cut / full, color=RED)
    right.set(xlabel="steps T", ylabel="% of the true loss", title="What the truncated sum keeps", ylim=(0, 102))
    logarithmic(right, "x")
    lost = next(t for t, share in zip(horizons, cut / full, strict=True) if share < 0.5)
    return (
        f"After one step the first {d:,} modes hold {number(100 * cut[0] / full[0])}% of the loss. They hold less than "
        f"half by $T =$ {number(lost, 1)}."
    )


TAIL_SUM = power_sum()["leading"].xreplace({u: beta, m: 2 * T, eta: _RATE_OF_DESCENT}) / 2
"""The loss at large T."""
_EXCESS = sp.Symbol("excess", positive=True)
_DROPPED = sp.integrate(_k ** -(1 + _EXCESS) / 2, (_k, _d, sp.oo)).xreplace({_EXCESS: beta - 1})

EXERCISES = (
    Exercise(
        rf"A log-log plot shows the slope $d \log f / d \log T$. What is it for $f = {tex(RATE)}$?",
        LOCAL_SLOPE,
        named(T),
        r"Write $\log f$ as a function of $L = \log T$, and differentiate in $L$.",
        where={T: sp.Interval(2, sp.oo)},
    ),
    Exercise(
        r"Before any training, mode $k$ holds the loss $k^{-\beta}/2$. "
        "How much do the modes beyond $d$ hold, for large $d$?",
        sp.powsimp(_DROPPED),
        named(_d, beta),
        r"Replace the sum over $k > d$ by an integral from $d$ to $\infty$.",
        relation="~",
        variable=_d,
        where=POWER_LAWS,
    ),
    Exercise(
        "From which $T$ on is the whole loss as small as that, so that the truncated sum means nothing?",
        sp.powdenest(
            _d ** sp.cancel(sp.cancel(_d * _DROPPED.diff(_d) / _DROPPED) / sp.simplify(T * TAIL_SUM.diff(T) / TAIL_SUM))
        ),
        named(_d, alpha, beta),
        "Compare the powers. Or ask when the last mode kept, whose eigenvalue is $d^{-\\alpha}$, has been learnt.",
        relation="Theta",
        variable=_d,
        where=POWER_LAWS,
    ),
)
