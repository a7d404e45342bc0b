"""Labelled claims of every family, and variants made from them. No verdict may be wrong."""

import json
from pathlib import Path

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.checks import Rate
from bigtheta.checks.judges import judge
from bigtheta.checks.verification import Line

REFERENCE = Path(__file__).parents[1] / "reference"
VERDICTS = {True: "holds", False: "fails"}


def labelled(path):
    if path.suffix == ".json":
        return [(sample["claim"], sample["truth"]) for sample in json.loads(path.read_text("utf-8"))]
    rows = [row.split("  # ") for row in path.read_text("utf-8").splitlines() if "  # " in row]
    return [(text, {"true": True, "false": False}.get(label.split(":")[0])) for text, label in rows]


FAMILIES = {
    path.stem: labelled(path) for path in [REFERENCE / "claims.json", *sorted(REFERENCE.glob("own_claims/*.txt"))]
}


def part_of(text):
    return Line(text).claim().statement[0]


@pytest.mark.parametrize("family", [n if n == "claims" else pytest.param(n, marks=pytest.mark.slow) for n in FAMILIES])
def test_no_verdict_is_wrong_and_nine_in_ten_are_decided(family):
    found = [(text, truth, judge(part_of(text)).verdict) for text, truth in FAMILIES[family]]
    assert [text for text, truth, verdict in found if verdict not in (VERDICTS.get(truth), "undecided")] == []
    decided = [verdict != "undecided" for _, truth, verdict in found if truth is not None]
    assert family == "hard" or sum(decided) >= 0.9 * len(decided)


def variants(part, truth):
    """Trivial rewrites keep the truth. A true ~ or Θ also has neighbours whose truth follows from it."""
    f, g, x, to = part.lhs, part.rate, part.variable, part.to
    large = x if to == sp.oo else 1 / x

    def claim(lhs, relation, rate):
        return Rate(lhs, relation, rate, x, to, report={})

    yield claim(-7 * f, part.relation, -7 * g), truth
    yield claim(f / g, part.relation, 1), truth
    yield claim(f * large**3 * sp.log(large), part.relation, g * large**3 * sp.log(large)), truth
    if part.relation != "o":
        yield claim(g, {"O": "Omega", "Omega": "O"}.get(part.relation, part.relation), f), truth
    if truth and part.relation in ("~", "Theta"):
        yield claim(f, "~", g * sp.Rational(101, 100)), False if part.relation == "~" else None
        yield claim(f, "O", g / sp.log(sp.log(large))), False
        yield claim(f, "o", g * sp.log(large)), True
        yield claim(f, "Omega", g * large ** sp.Rational(1, 100)), False
        yield claim(f, "Theta", g * (3 + 10**6 / sp.sqrt(large))), True


@pytest.mark.parametrize("family", [name for name in FAMILIES if name not in ("parametric", "oscillatory", "hard")])
@pytest.mark.slow
def test_variants_never_flip_a_verdict(family):
    for text, truth in FAMILIES[family][::4]:
        for variant, expected in variants(part_of(text), truth):
            assert expected is None or judge(variant).verdict in (VERDICTS[expected], "undecided"), variant


@given(alpha=st.fractions("5/4", 4, max_denominator=6), beta=st.fractions("5/4", 9, max_denominator=4))
def test_the_bias_of_ridge_regression_has_its_textbook_rate(alpha, beta):
    bias = f"Sum(lam^2*k^(-{beta})/(k^(-{alpha}) + lam)^2, (k, 1, oo))"
    power = (beta - 1) / alpha
    verdict = judge(part_of(f"{bias} = Theta(lam^({min(power, 2)})) as lam -> 0")).verdict
    assert verdict == VERDICTS[power != 2]
