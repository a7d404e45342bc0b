import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.scheme import FEATURES, simulate_scheme, task_update
from bigtheta.numeric.continual.sequence import sequence_risk


def assert_mean(samples, expected, *, bias=0.0, resolution):
    """Within four standard errors and a relative `bias`, on enough samples to see a relative error of `resolution`."""
    allowed = 4 * samples.std(axis=0, ddof=1) / np.sqrt(len(samples)) + bias * np.abs(expected)
    assert np.all(np.abs(samples.mean(axis=0) - expected) <= allowed)
    assert np.all(allowed < resolution * np.abs(expected))


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from(sorted(FEATURES)), st.integers(0, 999))
def test_an_update_solves_the_normal_equations(n, d, features, seed):
    rng, lams = np.random.default_rng(seed), [1e-3, 1, 1e8]
    X, y, w = FEATURES[features](rng, (n, d)), rng.normal(size=n), rng.normal(size=(3, d))
    expected = [
        np.linalg.solve(X.T @ X + lam * d * np.eye(d), X.T @ y + lam * d * row)
        for lam, row in zip(lams, w, strict=True)
    ]
    np.testing.assert_allclose(task_update(X, y, w, lams), expected, atol=1e-10)


@pytest.mark.parametrize(("n", "d"), [(2, 2), (3, 4), (5, 5), (6, 3)])
def test_the_ends_of_the_grid_when_features_are_often_singular(n, d):
    rng, singular = np.random.default_rng(0), 0
    for _ in range(100):
        X, y, w = FEATURES["rademacher"](rng, (n, d)), rng.normal(size=n), rng.normal(size=d)
        nearest = w + np.linalg.pinv(X, rcond=1e-10) @ (y - X @ w)
        np.testing.assert_allclose(task_update(X, y, w, [0, "1e-30", "inf"]), [nearest, nearest, w], atol=1e-11)
        singular += np.linalg.matrix_rank(X) < min(n, d)
    assert singular


def test_a_badly_conditioned_task_is_still_interpolated():
    X, teacher = np.array([[1, 1], [1, 1 + 1e-9]]), np.array([2, -3])
    np.testing.assert_allclose(task_update(X, X @ teacher, [0, 0], 0), [teacher], rtol=1e-5)


@pytest.mark.parametrize("features", FEATURES)
def test_agrees_with_theorem_3(features):
    rng, lams, d = np.random.default_rng(1), [0, 0.3, 5], 60
    teachers, start = rng.normal(size=(4, d)).cumsum(axis=0) / np.sqrt(d), rng.normal(size=d) / np.sqrt(d)
    runs = simulate_scheme(teachers, lams, n=24, vx=2, vz=3, features=features, start=start, runs=600, seed=0)
    tasks = Continual("0.4", vx=2, vz=3)
    expected = [[tasks.sequence_risk(lam, teachers[:t], start) for t in range(1, 5)] for lam in lams]
    assert_mean(runs.losses, expected, bias=1 / d, resolution=0.06)


def test_agrees_with_the_exact_moments_of_a_small_unregularized_task():
    n, d, teachers = 2, 9, np.random.default_rng(2).normal(size=(3, 9)) / 3
    runs = simulate_scheme(teachers, 0, n=n, runs=40_000, seed=0)
    expected = sequence_risk(1 - n / d, 1 - n / d, n / (d - n - 1), teachers)
    assert_mean(runs.losses[:, 0, -1], expected, resolution=0.02)


def test_teachers_drawn_for_each_run_give_the_corrected_corollary():
    d = 60
    teachers = (1 + np.random.default_rng(3).normal(size=(800, 2, d))) / np.sqrt(d)
    runs = simulate_scheme(teachers, [1], n=30, runs=800, seed=0)
    assert_mean(runs.losses[:, 0, -1], float(Continual("0.5").risk(1, 2)), bias=1 / d, resolution=0.05)
    definition = ((runs.iterates - teachers) ** 2).sum(axis=2).mean(axis=1)
    np.testing.assert_allclose(runs.losses[:, 0, -1], definition, rtol=1e-13)


def test_the_draws_depend_on_the_seed_but_not_on_the_grid_or_later_tasks():
    def losses(T, lams, seed):
        return simulate_scheme(np.eye(40)[:T], lams, n=20, runs=90, seed=seed).losses

    np.testing.assert_allclose(losses(3, [5, 1, 0], 0)[:, 1:2, :2], losses(2, [1], 0), rtol=1e-12)
    assert len(np.unique([losses(1, [1], 0), losses(1, [1], 1)])) == 180


@pytest.mark.parametrize("features", FEATURES)
def test_tasks_drawn_in_advance_are_those_drawn_in_turn(features, monkeypatch):
    def losses():
        return simulate_scheme(np.eye(13), [0, 1], n=11, features=features, runs=1, seed=0).losses

    together = losses()
    monkeypatch.setattr("bigtheta.numeric.continual.scheme.BATCH_ENTRIES", 1)
    np.testing.assert_allclose(losses(), together, rtol=1e-10)


def test_the_features_of_all_runs_are_never_held_at_once():
    tracemalloc.start()
    try:
        simulate_scheme(np.ones((1, 100)), [1], n=20, runs=1000, seed=0)
        assert tracemalloc.get_traced_memory()[1] < 1000 * 20 * 100 * 8 / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": 0}, "n = 0"),
        ({"seed": -1}, "seed = -1"),
        ({"vx": 0}, "vx = 0"),
        ({"vz": "1e400"}, "vz = .* from 1e-50 to 1e50"),
        ({"lams": [1, -2]}, "lam = -2"),
        ({"lams": []}, "lams is empty"),
        ({"lams": ["1e400"]}, "a simulation takes 0 to"),
        ({"features": "cauchy"}, "gaussian, uniform, rademacher"),
        ({"teachers": np.ones((3, 2, 2))}, r"must be \(T, d\) or \(2, T, d\)"),
        ({"runs": 10**8}, "runs × lams"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        simulate_scheme(**{"teachers": np.eye(2), "lams": [1], "n": 1, "runs": 2, "seed": 0} | change)
