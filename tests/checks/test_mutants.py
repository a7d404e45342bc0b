import numpy as np
import pytest
import sympy as sp

from bigtheta.checks import Claim, Identity, Inequality, Law, RandomRate, Rate, Series, quantity, runner
from bigtheta.checks.results import Evidence, Finding, Verdict

x = sp.Symbol("x", positive=True)
Z = quantity("Z", random=lambda draws, seed: np.random.default_rng(seed).standard_normal(draws))

PARTS = [
    Identity((x + 1) ** 2, x**2 + 2 * x + 1),
    Identity(x * (x - 1), x**2 - 1 + (1 - x), where={x: 1}),
    Inequality(x**2 + 1, ">=", 2 * x),
    Series(1 / (1 + x), 1 - x + x**5, x**2, x, 0),
    Series(1 / (1 + x**2), 0, 1 / x, x),
    Rate(x + 1, "~", x, x),
    Rate(sp.log(x) / x, "O", 1, x),
    Rate(x**2, "o", x, x, 0),
    Rate(x**2, "Omega", x, x),
    RandomRate(Z / x, "Theta", 1 / x, x),
    RandomRate(Z / x, "O", 1, x, sense="L2"),
    RandomRate(Z / x, "o", 1, x),
    Law(Z, 0, 1, normal=True),
    Law(Z**2, 1),
    Law(Z, 0),
]


@pytest.mark.parametrize("part", PARTS, ids=str)
def test_every_form_has_mutants_and_all_are_caught(part):
    result = runner.check(Claim("x", "x", [part]), mutate=True)
    assert result.verdict == "holds"
    assert result.mutants.caught == result.mutants.tried > 0, result.mutants.survivors


@pytest.mark.parametrize("answer", [Verdict.HOLDS, Verdict.UNDECIDED])
def test_a_judge_that_cannot_say_fails_is_exposed(monkeypatch, answer):
    def lenient(part, settings):
        return Finding(Verdict.HOLDS if part == PARTS[0] else answer, Evidence.EXACT)

    monkeypatch.setattr(runner, "judge", lenient)
    result = runner.check(Claim("x", "x", [PARTS[0]]), mutate=True)
    assert (result.verdict, result.mutants.caught, result.as_recorded) == ("holds", 0, False)
