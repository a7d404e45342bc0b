import json

import latex2mathml.converter
import pytest

import bigtheta
from bigtheta.checks import expansion_regimes
from bigtheta.symbolic.limits.terms import Asymptotics, Term

RIDGE = "Sum(lam^2*k^-beta/(k^-alpha + lam)^2, (k, 1, oo)) as lam -> 0"


def test_a_scaling_law(cli):
    run = cli(
        "expand", "Sum(k^-beta*exp(-T*k^-alpha), (k, 1, oo)) as T -> oo", "--assume", "alpha > 0, beta > 1", "--json"
    )
    document = json.loads(run.stdout)
    (regime,) = document["regimes"]
    assert (run.returncode, document["format"], regime["evidence"]) == (0, 1, "exact")
    claim = f"{regime['terms'][0]} ~ gamma((beta - 1)/alpha)/alpha*T^(-(beta - 1)/alpha) as T -> oo"
    assert bigtheta.verify(claim, "alpha > 0, beta > 1")


def test_each_regime_can_be_assumed_and_verified():
    answer = bigtheta.expand(RIDGE, "alpha > 1, beta > 1")
    assert ["log(1/lam)" in regime.terms[0] for regime in answer.regimes] == [False, True, False]
    assert f"--assume '{answer.regimes[-1].conditions[0]}'" in str(answer)
    assert "<mtable" in latex2mathml.converter.convert(answer._repr_latex_().strip("$"))
    for regime in answer.regimes:
        assume = ["alpha > 1, beta > 1", *regime.conditions]
        assert [alone.terms for alone in bigtheta.expand(RIDGE, assume).regimes] == [regime.terms]
        assert bigtheta.verify(RIDGE.replace(" as ", f" ~ {regime.terms[0]} as "), assume)


def test_regimes_with_one_answer_are_merged():
    answer = bigtheta.expand("Sum(k^-a, (k, 1, n)) as n -> oo")
    assert [regime.conditions for regime in answer.regimes] == [("a < 1",), ("a = 1",), ("a > 1",)]


def test_divergence_is_an_answer(cli):
    regimes = bigtheta.expand("Sum(1/(n + k^a), (k, 1, oo)) as n -> oo").regimes
    assert [(regime.conditions, regime.diverges) for regime in regimes] == [(("a <= 1",), True), (("a > 1",), False)]
    run = cli("expand", "Sum(1/(n + k), (k, 1, oo)) as n -> oo")
    assert (run.returncode, "diverges" in run.stdout) == (0, True)


def test_terms_are_in_the_users_variable():
    (regime,) = bigtheta.expand("exp(x) - cos(x) as x -> 0", terms=2).regimes
    assert regime.formula == "x + x**2 + O(x**3)"


def test_without_a_method_it_points_to_verify(cli):
    run = cli("expand", "Sum(1/(1 + lam*factorial(k)), (k, 1, oo)) as lam -> 0")
    assert (run.returncode, "bigtheta verify" in run.stdout) == (3, True)


def test_what_numbers_do_not_confirm_is_not_shown(monkeypatch):
    monkeypatch.setattr(expansion_regimes, "asymptotics", lambda expr, x, *_: Asymptotics((Term(x / x, x),), x / x))
    answer = expansion_regimes.Expander("Sum(101/100 + 1/k^2, (k, 1, n)) as n -> oo", (), 1).expansion()
    assert not answer.answered
    assert answer.regimes[0].terms == ()


def test_the_time_limit():
    answer = bigtheta.expand(RIDGE, terms=12, timeout=0.01)
    assert not answer.answered
    assert "no answer within" in str(answer)


@pytest.mark.parametrize(
    "arguments",
    [["n.real as n -> oo"], ["n"], ["n as n -> oo", "--terms", 0], ["n^a as n -> oo", "--assume", "a > 1, a < 0"]],
)
def test_bad_input(cli, arguments):
    run = cli("expand", *arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
