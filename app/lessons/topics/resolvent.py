"""Lesson 5: the Marchenko-Pastur law, and the coefficients a, b and c."""

from functools import cache

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from bigtheta import Continual
from bigtheta.lessons.drawing import BLUE, GREEN, GUIDE, RED, logarithmic
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import curve, number, tex
from bigtheta.lessons.parts import Prediction, Slider, decades, experiment
from bigtheta.lessons.topics.shared import ASPECT_RATIO
from bigtheta.numeric.continual.finite_size import finite_coefficients
from bigtheta.numeric.fit import Array
from bigtheta.numeric.wishart.batches import stream
from bigtheta.numeric.wishart.isotropic import nonzero_eigenvalues
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.expansions import expansion
from bigtheta.symbolic.continual.symbols import OVERPARAMETERISED, alpha, ell
from bigtheta.symbolic.typeset import series

KNOWN = coefficients()
LOW_EDGE, TOP_EDGE = sorted((-root for root in sp.roots(KNOWN["D"] ** 2, ell)), key=lambda edge: edge.subs(alpha, 1))
"""b has its branch points at minus the ends of the spectrum."""
_series = cache(expansion)

PREDICTION = Prediction(
    "A task has half as many samples as there are dimensions, and no noise. You fit it exactly, moving the weights as "
    "little as you can. What share of the squared distance to the teacher is left?",
    {"None": 0, "A quarter": 0.25, "A half": 0.5, "About 0.71": 0.71},
    lambda: float(Continual("1/2").coefficients(0)[0]),
)


def density(aspect: float, mu: Array) -> Array:
    """Of the eigenvalues μ > 0 of XᵀX/d. As b is the mean of l/(μ + l), it jumps by 2πi μ times this across l = −μ."""
    return np.asarray(np.abs(curve(KNOWN["b"], {alpha: aspect, ell: -mu + 0j}).imag) / (np.pi * mu))


@experiment(
    aspect=ASPECT_RATIO,
    strength=Slider("strength $l$", decades(0.01, 100), 0.5),
    d=Slider("dimension $d$", [10, 20, 50, 100, 200, 500, 1000], 200),
)
def spectrum(left: Axes, right: Axes, aspect: float, strength: float, d: int) -> str:
    """The eigenvalues of one task under the Marchenko-Pastur density, and a, b and c against the strength."""
    samples, (low, top) = round(aspect * d), (float(edge.subs(alpha, aspect)) for edge in (LOW_EDGE, TOP_EDGE))
    counts, edges = np.histogram(
        nonzero_eigenvalues(samples, d, stream(0)) / d, max(4, round(samples**0.6)), (0, 1.1 * top)
    )
    left.stairs(counts / d / np.diff(edges), edges, fill=True, color=BLUE, alpha=0.5, label="one task")
    mu = np.linspace(max(low, 1e-3), top, 300)
    left.plot(mu, density(aspect, mu), label="Marchenko-Pastur", **GUIDE)
    left.set(xlabel="eigenvalue μ", ylabel="density", title="The eigenvalues that are not zero")
    left.set_ylim(0, min(left.get_ylim()[1], 1.2))
    tasks, grid = Continual(aspect), np.geomspace(0.01, 100, 41)
    limits = np.array([tasks.coefficients(at, digits=4) for at in grid], dtype=float)
    found = finite_coefficients(samples, d, strength, draws=2, seed=0)
    seen, exact = [float(part.samples[0]) for part in (found.a, found.b, found.c)], tasks.coefficients(strength)
    for k, colour in enumerate((BLUE, GREEN, RED)):
        right.plot(grid, limits[:, k], color=colour, label="abc"[k])
        right.plot(strength, seen[k], "o", color=colour)
    right.set(xlabel="strength l", ylim=(0, 1.3), title="Lines: the limit. Dots: one task")
    logarithmic(right, "x")
    pairs = (
        f"${name} =$ {number(one)} (limit {number(limit)})" for name, one, limit in zip("abc", seen, exact, strict=True)
    )
    return f"{d - samples} of the {d} eigenvalues are zero. One task gives {', '.join(pairs)}."


@experiment(aspect=ASPECT_RATIO, order=Slider("order of the series", range(1, 13), 2))
def laurent(left: Axes, right: Axes, aspect: float, order: int) -> str:
    """The coefficient a beside its truncated series, and the error of that, against the strength."""
    grid = np.geomspace(0.3, 30, 100)
    point, top = {alpha: aspect, ell: grid}, float(TOP_EDGE.subs(alpha, aspect))
    exact, truncated = curve(KNOWN["a"], point), curve(_series("a", order).as_expr(), point)
    left.plot(grid, exact, color=BLUE, label="a")
    left.plot(grid, truncated, color=RED, label=f"series to order {order}")
    left.set(xlabel="strength l", ylim=(0, 1.2), title="The series at large l")
    right.plot(grid, np.abs(truncated - exact), color=RED)
    right.set(xlabel="strength l", ylabel="error", ylim=(1e-12, 1e4), title="More terms help only on the right")
    for axes, which in ((left, "x"), (right, "xy")):
        axes.axvline(top, label="largest eigenvalue" if axes is right else None, **GUIDE)
        logarithmic(axes, which)
    return f"The series converges for $l$ above the largest eigenvalue, here {number(top)}."


def expanded(name: str, order: int) -> str:
    """An equation in LaTeX."""
    found = _series(name, order)
    return f"{name} = " + series([c * ell**power for power, c in found.terms], ell**found.remainder, ell)


def closed_form(name: str) -> str:
    """An equation in LaTeX, with D for its root."""
    D: Expr = sp.Symbol("D")
    return f"{name} = {tex(KNOWN[name] if name == 'D' else KNOWN[name].subs(KNOWN['D'], D))}"


_ASPECTS = {alpha: ["0.3", "0.7"]}

EXERCISES = (
    Exercise(
        r"Let $\alpha < 1$. What does $a$ tend to as $l \to 0$?",
        expansion("a", 0, at=sp.S.Zero).as_expr(),
        named(alpha),
        "$P$ becomes the projection onto the directions that the task does not see. Count them.",
        where=OVERPARAMETERISED,
    ),
    Exercise(
        "What is the largest eigenvalue, in the limit?",
        TOP_EDGE,
        named(alpha),
        r"$l/(\mu + l)$ has a pole at $l = -\mu$. Where does $D$ vanish?",
        where=OVERPARAMETERISED,
    ),
    Exercise(
        "One task moves the weights by $(I - P)$ times the error. What is the mean of $(1 - P)^2$, for large $l$?",
        sp.factor(1 - 2 * _series("b", 2).as_expr() + _series("a", 2).as_expr()),
        named(alpha, ell),
        "Multiply out the square, and use the two series above.",
        relation="~",
        variable=ell,
        where=_ASPECTS,
    ),
)
