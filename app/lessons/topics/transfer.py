"""Lesson 3: fast transfer, and the gaps a_n, b_n and c_n."""

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from bigtheta import PowerLaw
from bigtheta.checks.transfer import quantities
from bigtheta.checks.transfer.fixed_rates import thm1_rates
from bigtheta.lessons.drawing import BLUE, GREEN, GUIDE, RED, against_normal, logarithmic
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import number, value
from bigtheta.lessons.parts import Prediction, Slider, decades, experiment
from bigtheta.lessons.topics.shared import CAPACITY, SOURCE
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, n

_A, _B, _C = thm1_rates.statement[2:5]
_size = sp.Symbol("size", positive=True)
MEAN_A, MEAN_B = (law.sides[1] * gap / law.sides[0] for law, gap in ((_A, quantities.a_n), (_B, quantities.b_n)))
MEAN_C = _C.sides[2] / (_C.sides[0].xreplace({sp.sign(quantities.eta_shift): 1, quantities.c_n: _size}) ** 2 / _size)
"""The means of the three limit laws."""
_STEPS = Slider("steps $T$", [1, 2, 3, 5, 10, 15, 20], 5)
_WIDTHS = [10**k for k in range(2, 9)]


def _shrinkage() -> float:
    """The decades that the median of c_n loses while the width gains two."""
    model = PowerLaw(CAPACITY.start, SOURCE.start)
    narrow, wide = (np.median(model.simulate(width, _STEPS.start).c) for width in (10**4, 10**6))
    return float(np.log10(narrow / wide))


PREDICTION = Prediction(
    "You make the narrow model 100 times wider, and its tuned learning rate comes 10 times nearer to the best one. "
    "What happens to $c_n$, the loss that you pay for using that rate in the infinitely wide model?",
    {"It stays about the same": 0, "It shrinks 10 times": 1, "It shrinks 100 times": 2, "It shrinks 10,000 times": 4},
    _shrinkage,
)


def _predicted(expr: Expr, a: float, b: float, steps: int, width: int) -> float:
    return value(expr, {quantities.model: quantities.power_law, alpha: a, beta: b, T: steps, n: width})


@experiment(width=Slider("width $n$", decades(10, 10**5), 200), steps=_STEPS)
def sketches(left: Axes, right: Axes, width: int, steps: int) -> str:
    """The loss against the learning rate for a few random sketches, and a histogram of the tuned rates of many."""
    model, shown = PowerLaw(CAPACITY.start, SOURCE.start), 8
    draws, rates = model.simulate(width, steps, draws=500), np.linspace(0.2, 2.2, 81)
    losses = np.array([draws.loss_at(rate) for rate in rates])[:, :shown]
    limit = losses[:, 0] - [draws.gap_at(rate)[0] for rate in rates]
    left.plot(rates, losses, color=BLUE, lw=0.8, alpha=0.6)
    left.plot(draws.eta[:shown], draws.loss[:shown], "o", color=BLUE, ms=4, label="sketches, tuned")
    left.plot(rates, limit, color=RED, lw=2, label="infinite width")
    left.plot(draws.eta_limit, draws.loss_limit, "*", color=RED, ms=13)
    left.set(xlabel="learning rate η", ylabel="loss", title="Each sketch has its own best rate")
    left.set_ylim(0.75 * draws.loss_limit, 1.75 * draws.loss_limit)
    against_normal(right, draws.eta, draws.eta_limit, float(model.sigma_eta(steps)) / np.sqrt(width), "Theorem 1")
    right.set(xlabel="tuned rate", title=f"The tuned rates of {len(draws.eta)} sketches")
    a, b, c = (number(float(np.median(gap)), 2) for gap in (draws.a, draws.b, draws.c))
    return f"The medians are $a_n =$ {a}, $b_n =$ {b} and $c_n =$ {c}."


@experiment(steps=_STEPS, a=CAPACITY, b=SOURCE)
def gaps(left: Axes, right: Axes, steps: int, a: float, b: float) -> str:
    """The means of the three gaps against the width beside their limit laws, and the ratio of c to a."""
    model, widths = PowerLaw(a, b), np.array(_WIDTHS, dtype=float)
    runs = [model.simulate(width, steps, draws=64, seed=width) for width in _WIDTHS]
    for name, mean, colour in (("a", MEAN_A, BLUE), ("b", MEAN_B, GREEN), ("c", MEAN_C, RED)):
        left.plot(widths, [getattr(run, name).mean() for run in runs], "o", color=colour, ms=4, label=f"{name}ₙ")
        ends = _WIDTHS[0], _WIDTHS[-1]
        left.plot(ends, [_predicted(mean, a, b, steps, width) for width in ends], color=colour, ls="--", lw=1)
    left.set(xlabel="width n", ylabel="mean gap", title="Simulated means, and their limit laws")
    logarithmic(left)
    left.set_ylim(top=min(left.get_ylim()[1], 10))
    ratios = [float(np.median(run.c / run.a)) for run in runs]
    right.plot(widths, ratios, "o-", color=RED, ms=4)
    right.axhline(1, **GUIDE)
    right.set(xlabel="width n", ylabel="median of cₙ/aₙ", title="Transfer is fast: the ratio vanishes")
    logarithmic(right)
    return (
        f"The median of $c_n/a_n$ goes from {number(ratios[0], 2)} to {number(ratios[-1], 2)}. "
        "At small widths and long horizons a few sketches put the rate past the edge, and lift the mean of $c_n$ far "
        "above its line."
    )


_kappa, _sigma, _excess = sp.symbols("kappa sigma epsilon", positive=True)
_PLAIN = {quantities.kappa: _kappa, quantities.sigma_eta: _sigma, quantities.sigma_L: 1}

EXERCISES = (
    Exercise(
        "How does the ratio $c_n/a_n$ depend on the width?",
        (MEAN_C / MEAN_A).as_independent(n)[1],
        named(n),
        "Read the two slopes off the left plot above.",
        relation="Theta",
        variable=n,
    ),
    Exercise(
        r"The tuned rate misses by a normal error of variance $\sigma^2/n$, and the loss has the second derivative "
        r"$\kappa$ at its minimum. Take the loss to be a parabola. What is the mean of $c_n$?",
        MEAN_C.xreplace(_PLAIN),
        named(n, _kappa, _sigma),
        "Taylor's formula at a minimum has no linear term. Mind its factor.",
    ),
    Exercise(
        r"Which width makes that mean equal to $\epsilon$?",
        sp.solve(MEAN_C.xreplace(_PLAIN).xreplace({n: _size}) - _excess, _size)[0],
        named(_kappa, _sigma, _excess),
        "Solve your last answer for $n$. `bigtheta eval proxy_width` does this for a spectrum of your own.",
    ),
)
