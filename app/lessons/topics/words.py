"""Lesson 4: bias and fluctuation, from words and Wick pairings."""

import math
from collections import Counter
from functools import cache

import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from bigtheta import PowerLaw
from bigtheta.checks.transfer import quantities
from bigtheta.checks.transfer.fluctuation import SPREAD
from bigtheta.checks.transfer.word_remainders import BIAS
from bigtheta.lessons.drawing import BLUE, GUIDE, RED, against_normal, logarithmic
from bigtheta.lessons.exercises import Exercise, named
from bigtheta.lessons.formulas import number, tex, value
from bigtheta.lessons.parts import Prediction, Slider, decades, experiment
from bigtheta.lessons.topics.shared import CAPACITY, SOURCE
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer.bias import bias_coefficient
from bigtheta.symbolic.transfer.pairings import Pairing, pairings, weight
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta, n, y
from bigtheta.symbolic.transfer.words import MU, TAU

CROSSOVER = n * (BIAS / SPREAD) ** 2
"""The width at which the bias equals the fluctuation."""


@cache
def diagrams(q: int) -> list[tuple[Pairing, int]]:
    """The different pairings of ⟨b, E^q b⟩ with their counts, the largest in n first."""
    found = Counter(pairings([(0,) * (q + 1)], [0] * q))
    return sorted(found.items(), key=lambda item: (-item[0].free_labels, item[0]))


def mean_word(q: int) -> Expr:
    """E⟨b, E^q b⟩. Each group of letters that a pairing ties has its own sample, which can be chosen in n ways."""
    return sp.Add(
        *(
            count * n ** (pairing.free_labels - q) * weight(pairing, lambda k, _: MU[k], lambda k, _: TAU[k])
            for pairing, count in diagrams(q)
        )
    )


PREDICTION = Prediction(
    "Each letter $E$ is of size $n^{-1/2}$, so a word with three of them is typically of size "
    "$n^{-3/2}$. How large is its mean?",
    {"Of order 1/n": 1, "Of order 1/(n√n)": 1.5, "Of order 1/n²": 2, "Exactly zero, as 3 is odd": 100},
    lambda: float(-sp.degree(sp.numer(ratio := sp.together(mean_word(3))), n) + sp.degree(sp.denom(ratio), n)),
)


@experiment(q=Slider("letters $E$ in the word, $q$", [1, 2, 3, 4, 5], 2))
def wick(left: Axes, right: Axes, q: int) -> str:
    """A diagram for each kind of pairing, and the order in n of the mean against the number of letters."""
    rows = diagrams(q)
    height = max(math.ceil(len(rows) / 2) if len(rows) > 5 else len(rows), 3)
    for k, (pairing, count) in enumerate(rows):
        column, row = divmod(k, height)
        label = f"{count}/n" + "  ²³⁴"[q - pairing.free_labels].strip()
        _diagram(left, complex(9.5 * column, -1.2 * row), pairing, label)
    if not rows:
        left.text(-1, -1, "A lone letter has no partner.")
    left.set(xlim=(-2.8, 15.5 if len(rows) > height else 5.5), ylim=(0.6 - 1.2 * height, 0.6), aspect="equal")
    left.set_title("What the pairings leave (● is Σ)")
    left.set_position((0.01, 0.03, 0.6, 0.88))
    right.set_position((0.69, 0.14, 0.29, 0.77))
    left.axis("off")
    letters = np.arange(2, 6)
    right.plot(letters, letters / 2, label="typical size", **GUIDE)
    orders = [k - diagrams(k)[0][0].free_labels for k in letters.tolist()]
    right.plot(letters, orders, "o", color=BLUE, label="mean")
    right.plot([q][: q - 1], orders[q - 2 : q - 1], "o", color=RED, ms=10)
    right.set(
        xlabel="letters q",
        ylabel="power of 1/n",
        xticks=letters,
        yticks=[1, 1.5, 2, 2.5, 3],
        title="Odd words have small means",
    )
    terms = sp.collect(mean_word(q), n, evaluate=False)
    powers = sorted(terms, key=lambda power: -power.subs(n, 2))
    total = " + ".join(f"{tex(power)} ({tex(terms[power])})" for power in powers) if rows else "0"
    mean = rf"\mathbb{{E}}\langle b, E^{{{q}}} b\rangle = {total}"
    return f"There are {sum(count for _, count in rows)} pairings, and they add up to ${mean}$."


def _diagram(axes: Axes, start: complex, pairing: Pairing, label: str) -> None:
    """The chain from b to b, and then each trace as a ring, with a bead for each Σ."""
    ((length, _),) = pairing.chains
    beads = [start + 0.6 * k for k in range(1, length + 1)]
    end = start + 0.6 * (length + 1)
    axes.text(start.real - 0.7, start.imag, label, ha="right", va="center")
    axes.plot([start.real + 0.2, end.real - 0.2], [start.imag] * 2, color=BLUE, lw=1)
    for x in (start.real, end.real):
        axes.text(x, start.imag, "b", ha="center", va="center", style="italic")
    for place, (size, _) in enumerate(pairing.loops, 1):
        centre = end + place
        axes.add_patch(Circle((centre.real, centre.imag), 0.33, fill=False, color=RED))
        beads += [centre + 0.33j * np.exp(2j * np.pi * k / size) for k in range(size)]
    axes.plot(np.real(beads), np.imag(beads), "o", color="0.15", ms=4)


@experiment(
    width=Slider("width $n$", decades(100, 10**7), 10**4),
    steps=Slider("steps $T$", [1, 2, 3, 5, 10, 15, 20], 10),
    a=CAPACITY._replace(start=1.25),
    b=SOURCE._replace(start=1.25),
)
def bias_and_spread(left: Axes, right: Axes, width: int, steps: int, a: float, b: float) -> str:
    """A histogram of the gap between the finite and the infinite loss, and its two parts against the width."""
    point = {quantities.model: quantities.power_law, alpha: a, beta: b, T: steps, n: 1}
    draws = PowerLaw(a, b).simulate(width, steps, draws=500)
    widths, sizes = np.array([10, width, 1e8]), []
    for part, name, colour in ((BIAS, "bias", RED), (SPREAD, "fluctuation", BLUE)):
        sizes.append(value(part, point) * widths ** float(part.as_independent(n)[1].as_base_exp()[1]))
        right.plot(widths, sizes[-1], "o-", markevery=[1], color=colour, label=name)
    right.set(xlabel="width n", ylabel="size", title="The fluctuation wins in the end")
    logarithmic(right)
    bias, spread, gap = sizes[0][1], sizes[1][1], draws.gap_at(draws.eta_limit)
    against_normal(left, gap, bias, spread, "Theorem 3")
    left.axvline(0, color="0.15", lw=1)
    left.set(xlabel="finite loss − infinite loss", title="The gap at the limit's best rate")
    return (
        f"The theorem gives a bias of {number(bias, 2)} and a deviation of {number(spread, 2)}. "
        f"These {len(gap)} sketches give {number(gap.mean(), 2)} "
        rf"$\pm$ {number(gap.std() / np.sqrt(len(gap)), 1)} and {number(gap.std(), 2)}. "
        f"The two parts are equal at $n =$ {number(value(CROSSOVER, point), 2)}."
    )


_Q, _H = sp.symbols("Q H", positive=True)

EXERCISES = (
    Exercise(
        "Multiply out $(D - \\eta E)^{2T}$. How many words hold $E$ exactly twice?",
        bias_coefficient()["single"].subs(y, 1),
        named(T),
        "Choose the places of the two letters among $2T$.",
    ),
    Exercise(
        r"Let $\Sigma$ be the identity in $d$ dimensions, and $b$ a unit vector. "
        r"What is the mean of $\langle b, E^3 b\rangle$?",
        sp.factor(mean_word(3).xreplace(dict.fromkeys(MU, 1) | dict.fromkeys(TAU, quantities.d))),
        named(n, quantities.d),
        "Set the slider to 3. Now each chain is 1, and each ring is the trace of the identity.",
    ),
    Exercise(
        "At which width is the bias as large as the standard deviation?",
        CROSSOVER.xreplace({quantities.Q: _Q, quantities.H: _H, quantities.eta_opt: eta}),
        named(eta, _Q, _H),
        "Equate the two formulas above the last sliders, and square.",
    ),
)
