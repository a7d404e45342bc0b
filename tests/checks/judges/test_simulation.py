import numpy as np
import pytest
import sympy as sp

from bigtheta.checks import Law, RandomRate, quantity
from bigtheta.checks.judges import judge
from bigtheta.checks.results import Settings

n = sp.Symbol("n", positive=True, integer=True)
Z = quantity("Z", random=lambda draws, seed: np.random.default_rng(seed).standard_normal(draws))
E = quantity("E", random=lambda draws, seed: np.random.default_rng(seed).exponential(size=draws))
Z_n = quantity("Z_n", n, random=lambda n, draws, seed: np.random.default_rng([seed, n]).standard_normal(draws))
"""Independent from one n to the next, which is the hard case for a slope."""


@pytest.mark.parametrize(
    ("part", "verdict"),
    [
        (Law(2 * Z + 1, 1, 4, normal=True), "holds"),
        (Law(Z, "0.3", 1, normal=True), "fails"),
        (Law(Z, 0, "1.5", normal=True), "fails"),
        (Law(E, 1, 1), "holds"),
        (Law(E, 1, 1, normal=True), "fails"),
        (Law(Z**2, 1), "holds"),
        (Law(Z**2, "1.09"), "fails"),
        (Law(Z - Z**3 / 3, 0), "holds"),
        (RandomRate(Z_n / sp.sqrt(n) + 1 / n, "Theta", 1 / sp.sqrt(n), n), "holds"),
        (RandomRate(Z_n / sp.sqrt(n), "O", 1 / sp.sqrt(n), n, sense="L2"), "holds"),
        (RandomRate(Z_n / n, "o", 1 / sp.sqrt(n), n), "holds"),
        (RandomRate(Z_n / sp.sqrt(n), "o", 1 / sp.sqrt(n), n), "fails"),
        (RandomRate(Z_n * sp.log(n), "O", 1, n), "fails"),
        (RandomRate(Z_n / sp.cbrt(n), "O", 1 / sp.sqrt(n), n), "fails"),
        (RandomRate(Z_n * (1 + 10**8 / n), "Theta", 1, n, sizes=(10**4, 10**9, 10**12)), "undecided"),
    ],
    ids=str,
)
def test_the_verdict_is_the_same_for_every_seed(part, verdict):
    assert {judge(part, Settings(seed)).verdict for seed in range(1 if verdict == "undecided" else 8)} == {verdict}


def test_failing_to_reject_is_not_enough():
    assert judge(Law(1 + 1000 * Z, 1)).verdict == "undecided"


def test_a_thorough_run_is_stricter():
    part = Law(Z, 0, "1.12")
    assert [judge(part, Settings(thorough=t)).verdict for t in (False, True)] == ["holds", "fails"]


def test_a_sampler_that_misbehaves_is_undecided():
    for sampler in (lambda draws, seed: np.ones(3), lambda draws, seed: np.full(draws, np.nan)):
        assert judge(Law(quantity("X", random=sampler), 1)).verdict == "undecided"
