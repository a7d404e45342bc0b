import importlib
import math

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad

from bigtheta import Continual
from bigtheta.lessons.catalogue import LESSONS
from bigtheta.lessons.exercises import mark
from bigtheta.lessons.formulas import curve, number
from bigtheta.lessons.parts import Experiment
from bigtheta.symbolic.continual.symbols import T, W, alpha, ell, vz

# Worked by hand, and on purpose not in the form of the solutions.
ANSWERS = {
    "fits": ("Almost exactly 1", ["(ln(T) - 1)/ln(T)", "0.5*d/((β - 1)*d^beta)", "7*d^α + d"]),
    "edge": ("A hair below the edge", ["2/λ", "T^(1/alpha)", "(alpha + beta - 1)*log(T)/(2*alpha*T)"]),
    "transfer": ("It shrinks 100 times", ["3/sqrt(n)", "kappa/2 * sigma^2/n", "κ*σ^2/(2*ε)"]),
    "words": ("Of order 1/n²", ["binomial(2*T, 2)", "(d^2 + 3*d + 4)/n^2", "(eta^2*Q/H)^2/2"]),
    "resolvent": ("A half", ["1 - alpha", "(1 + sqrt(alpha))^2", "(alpha + alpha^2)/(l + 1)^2"]),
    "plasticity": ("About 50", ["W/exp(2*alpha/k)", "2*alpha*T/log(T)", "v_z*log(T)/(4*alpha*T)"]),
    "mistake": ("2", ["2*S/T", "2*S*b^T", "-(1 - b^T)"]),
}


def topic(name):
    return importlib.import_module(f"bigtheta.lessons.topics.{name}")


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_prediction_and_the_exercises_have_the_answers_worked_by_hand(name):
    right, texts = ANSWERS[name]
    assert topic(name).PREDICTION.right() == right
    for exercise, text in zip(topic(name).EXERCISES, texts, strict=True):
        assert mark(exercise, text).outcome == "right", text
        spoiled = f"({text})*log({exercise.variable})" if exercise.relation == "Theta" else f"1.01*({text})"
        assert mark(exercise, spoiled).outcome == "wrong", spoiled


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_ends_of_the_sliders_draw(name):
    experiments = [found for found in vars(topic(name)).values() if isinstance(found, Experiment)]
    assert experiments
    for experiment in experiments:
        assert all(slider.start in slider.steps for slider in experiment.sliders.values())
        runs = [experiment.run({key: s.steps[end] for key, s in experiment.sliders.items()}) for end in (0, -1)]
        assert runs[0][0] != runs[1][0]
        assert not any(word in caption for _, caption in runs for word in ("$nan", "$inf"))


@pytest.mark.parametrize(
    ("text", "outcome", "said"),
    [
        ("kappa*sigma^2/n", "wrong", "2 times the solution"),
        ("kappa*sigma/(2*n)", "wrong", "yours is"),
        ("0", "wrong", "yours is 0"),
        ("kappa sigma", "unreadable", "a product needs *"),
        ("x/n", "unreadable", "Unknown here: x. Use only n, kappa, sigma"),
        ("9^9^9^9", "unreadable", "digits"),
        ("n.__class__", "unreadable", "position"),
    ],
)
def test_a_bad_answer_is_told_why(text, outcome, said):
    found = mark(topic("transfer").EXERCISES[1], text)
    assert found.outcome == outcome
    assert said in found.message


def test_a_wrong_order_is_shown_by_its_ratio():
    assert "0.1 at n = 1e2, 0.001 at n = 1e6" in mark(topic("transfer").EXERCISES[0], "1/n").message
    assert mark(topic("transfer").EXERCISES[0], "0").outcome == "wrong"
    assert "for alpha = 17/10" in mark(topic("edge").EXERCISES[1], "T^rho").message


def test_an_answer_is_never_run(tmp_path):
    assert mark(topic("edge").EXERCISES[0], f"open('{tmp_path}/made', 'w')").outcome == "unreadable"
    assert not list(tmp_path.iterdir())


def test_an_answer_that_takes_too_long_is_left_undecided():
    found = mark(topic("transfer").EXERCISES[1], "(n + kappa + sigma + 1)^2000", seconds=0.01)
    assert found.outcome == "undecided"


@pytest.mark.parametrize("aspect", [0.2, 0.9])
def test_the_density_has_the_moments_of_a_wishart_matrix(aspect):
    lesson = topic("resolvent")
    ends = [float(edge.subs(alpha, aspect)) for edge in (lesson.LOW_EDGE, lesson.TOP_EDGE)]
    moments = [quad(lambda mu, k=k: mu**k * lesson.density(aspect, mu), *ends)[0] for k in range(3)]
    assert moments == pytest.approx([aspect, aspect, aspect * (1 + aspect)])


def test_the_diagrams_add_up_to_the_moments_of_a_chi_square():
    lesson, n = topic("words"), 5
    for q in range(1, 6):
        central = sum(
            math.comb(q, k) * (-1) ** (q - k) * sp.rf(sp.Rational(n, 2), k) * sp.Rational(2, n) ** k
            for k in range(q + 1)
        )
        word = lesson.mean_word(q)
        assert word.subs(lesson.n, n).subs(dict.fromkeys(word.free_symbols, 1)) == central


def test_the_two_costs_add_up_to_the_risk():
    lesson, strengths = topic("plasticity"), np.geomspace(1e4, 1e5, 5)
    costs = curve(lesson.UNLEARNT + lesson.NOISE, {alpha: 0.5, vz: 2, W: 3, T: 10**5, ell: strengths})
    assert costs == pytest.approx([float(Continual(0.5, 1, 2, 3, 0).risk(at, 10**5)) for at in strengths], rel=1e-2)


@given(st.floats(1e-30, 1e30))
def test_a_number_keeps_its_value(x):
    shown = number(x).strip("$").replace("{,}", "")
    mantissa, _, exponent = shown.replace(r" \times ", "").removesuffix("}").partition("10^{")
    assert float(mantissa or 1) * 10.0 ** int(exponent or 0) == pytest.approx(x, rel=5e-3)
