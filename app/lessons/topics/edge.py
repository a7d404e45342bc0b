"""Lesson 2: gradient descent on a power law, and the stability edge."""

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from bigtheta import PowerLaw, Spectrum
from bigtheta.lessons.drawing import BLUE, GREEN, GUIDE, RED, logarithmic, whole_grid
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import curve, number
from bigtheta.lessons.parts import Prediction, Slider, decades, evenly, experiment
from bigtheta.lessons.topics.shared import CAPACITY, POWER_LAW_LETTERS, POWER_LAWS, SOURCE
from bigtheta.symbolic.transfer.descent import Sketch
from bigtheta.symbolic.transfer.mellin import tuned_asymptotics
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta

lam = sp.Symbol("lambda", positive=True)
_MODE = Sketch(*(sp.ImmutableMatrix([entry]) for entry in (sp.sqrt(lam), 1, 1)))
KEPT = 1 - _MODE.descend(1)[0]
"""The share of a mode's error that one step leaves."""
(EDGE,) = sp.solve(KEPT + 1, eta)
GAP, LOSS = (tuned_asymptotics()[name] for name in ("edge_gap", "loss"))
_TOP_EDGE = float(EDGE.subs(lam, 1))

PREDICTION = Prediction(
    rf"The largest eigenvalue is 1. So $\eta = 1$ removes the error of the top mode in one step, and beyond $\eta = "
    f"{_TOP_EDGE:g}$ training diverges. You may take a trillion steps. Which learning rate gives the least loss?",
    {"A tiny one, since there is time": 0, "About 1": 1, "About 1.5": 1.5, "A hair below the edge": _TOP_EDGE},
    lambda: float(PowerLaw(CAPACITY.start, SOURCE.start).eta_opt(10**12)),
)


@experiment(
    rate=Slider(r"learning rate $\eta$", [*evenly(0.1, 1.9, 0.1), *evenly(1.92, 2.02, 0.01)], 1),
    steps=Slider("steps $T$", decades(1, 1000), 20),
    a=CAPACITY,
    b=SOURCE,
)
def modes(left: Axes, right: Axes, rate: float, steps: int, a: float, b: float) -> str:
    """The loss left in each mode, and the whole loss against the learning rate."""
    model, k = PowerLaw(a, b), np.array(whole_grid(1, 1000, 40))
    spectrum = model.truncate(1000)
    singles = [Spectrum(spectrum.eigenvalues[[j]], spectrum.weights[[j]]) for j in k - 1]
    before, after = (np.array([float(mode.loss(at, steps, digits=4)) for mode in singles]) for at in (0, rate))
    lowest = before[-1] / 10
    left.plot(k, before, label="before training", **GUIDE)
    left.plot(k, np.maximum(after, lowest), "o", color=BLUE, ms=4, clip_on=False, label="after T steps")
    left.set(xlabel="mode k", ylabel="loss in the mode", title="Modes are learnt from the top")
    logarithmic(left)
    left.set_ylim(bottom=lowest)
    best, least, yours = float(model.eta_opt(steps)), float(model.loss_opt(steps)), float(model.loss(rate, steps))
    rates = np.concatenate([np.linspace(0.05, best, 30), np.linspace(best, _TOP_EDGE, 15), [2.02]])
    losses = [float(model.loss(at, steps, digits=4)) for at in rates]
    right.plot(rates, losses, color=BLUE)
    right.axvline(_TOP_EDGE, label="edge", **GUIDE)
    right.plot(best, least, "*", color=GREEN, ms=13, label="best")
    right.plot(rate, yours, "o", color=RED, label="yours")
    right.set(
        xlabel="learning rate η", ylabel="loss", title="A slope, and then a wall", ylim=(least / 1.5, 3 * losses[0])
    )
    logarithmic(right, "y")
    return (
        rf"Your rate leaves the loss {number(yours)}. The best, $\eta =$ {number(best, 4)}, leaves {number(least)}. "
        "Modes on the bottom line of the left plot lie there or lower."
    )


@experiment(a=CAPACITY, b=SOURCE, reach=Slider(r"last $\log_{10} T$", [2, 3, 4, 6, 9, 12, 20, 30], 4))
def approach(left: Axes, right: Axes, a: float, b: float, reach: int) -> str:
    """The distance of the best rate from the edge, and the best loss, against T and beside their leading terms."""
    model, horizons = PowerLaw(a, b), whole_grid(2, 10**reach, 12)
    x, ratios = np.array(horizons, dtype=float), []
    for axes, exact, leading, name in (
        (left, model.edge_gap, GAP, "distance from the edge"),
        (right, model.loss_opt, LOSS, "loss"),
    ):
        values, predicted = [float(exact(t, digits=4)) for t in horizons], curve(leading, {alpha: a, beta: b, T: x})
        axes.plot(x, values, "o", color=BLUE, ms=4, label="exact")
        axes.plot(x, predicted, label="leading term", **GUIDE)
        axes.set(xlabel="steps T", ylabel=name, title=f"The {name} at the best rate")
        logarithmic(axes)
        ratios.append(values[-1] / predicted[-1])
    return (
        rf"Here $\rho = {float(model.rho):.3g}$. At the last $T$, the exact values are {number(ratios[0], 4)} and "
        f"{number(ratios[1], 4)} times their leading terms."
    )


EXERCISES = (
    Exercise(
        r"Beyond which learning rate does the error of a mode with eigenvalue $\lambda$ grow?",
        EDGE,
        named(lam),
        "The factor that one step leaves must lie between $-1$ and $1$.",
    ),
    Exercise(
        r"With $\eta$ of order 1, about how many modes have been learnt after $T$ steps?",
        sp.solve(sp.Symbol("k", positive=True) ** -alpha * T - 1, sp.Symbol("k", positive=True))[0],
        POWER_LAW_LETTERS,
        r"A mode with a small eigenvalue takes about $1/\lambda_k$ steps.",
        relation="Theta",
        variable=T,
        where=POWER_LAWS,
    ),
    Exercise(
        r"How far from the edge is the best rate, for large $T$?",
        sp.factor(sp.expand(GAP).coeff(sp.log(T))) * sp.log(T),
        POWER_LAW_LETTERS,
        r"At a distance $\delta$, the top mode keeps about $e^{-2T\delta}$ of its loss. "
        "At the optimum that is of the order of the whole loss divided by $T$. Take logarithms.",
        relation="~",
        variable=T,
        where=POWER_LAWS,
    ),
)
