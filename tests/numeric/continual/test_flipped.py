from itertools import islice

import numpy as np
import pytest

from bigtheta.numeric.continual import flipped
from bigtheta.numeric.continual.flipped_optimum import growth
from bigtheta.numeric.continual.flipped_runs import Protocol, errors, grid

HORIZONS, LAMS = np.array([10, 100, 1000]), grid(1e-2, 1e4, 3)


@pytest.fixture
def data(tmp_path):
    """Images that show their digit: its row is bright."""
    digits = np.repeat(range(10), 10)
    images = np.random.default_rng(0).integers(30, size=(100, 28, 28))
    images[range(100), digits] = 255
    np.savez(tmp_path / "m.npz", x=images, y=digits)
    return tmp_path / "m.npz"


@pytest.mark.parametrize("n", [5, 12])
def test_linear_model_is_scheme_1(n):
    rng, d, lams = np.random.default_rng(n), 8, np.array([0.01, 1, 100])
    images, labels = rng.random((n + 4, d)), rng.integers(2, size=(6, n)) * 1.0
    found = flipped.linear_outputs(flipped.Sample(images, np.zeros(n + 4), n), labels, lams, [2, 6])
    for k, lam in enumerate(lams):
        X, w = images[:n], [np.zeros(d)]
        for y in labels:
            w.append(np.linalg.solve(X.T @ X + lam * d * np.eye(d), X.T @ y + lam * d * w[-1]))
        np.testing.assert_allclose(found[:, k], [images[n:] @ w[2], images[n:] @ w[6]], rtol=1e-9)


def test_subsample_is_shuffled_and_disjoint(data):
    sample = flipped.subsample(data, np.random.default_rng(0), train=60, test=40)
    assert len(np.unique(sample.images, axis=0)) == 100
    np.testing.assert_array_equal(sample.classes, sample.images.argmax(axis=1) // 28 >= 5)
    assert 0.3 < sample.classes[60:].mean() < 0.7
    with pytest.raises(ValueError, match="at most 100"):
        flipped.subsample(data, np.random.default_rng(0), train=60, test=41)


def test_each_task_flips_afresh():
    truth = np.arange(10**5) % 2
    first, second = islice(flipped.tasks(lambda rng: truth, np.random.default_rng(0), flip=0.2), 2)
    assert np.mean(first != truth) == pytest.approx(0.2, abs=0.005)
    assert np.mean(first != second) == pytest.approx(2 * 0.2 * 0.8, abs=0.006)


def test_teachers_scatter_around_the_global_one(data):
    rng = np.random.default_rng(0)
    sample = flipped.subsample(data, rng, train=60, test=40)
    np.testing.assert_array_equal(flipped.linear_teachers(sample, lam=0.01, spread=0)(rng), sample.classes[:60])
    noisy = flipped.linear_teachers(sample, lam=0.01, spread=10)
    assert (noisy(rng) != noisy(rng)).any()
    w = rng.random(10**5)
    assert np.sum((flipped.perturbed(w, 2, rng) - w) ** 2) == pytest.approx(4 * w @ w, rel=0.02)


def test_a_grid_can_be_computed_in_pieces(data):
    protocol = Protocol(data=data, train=60, test=40)
    whole = errors(protocol, "linear", "iid", LAMS, [2, 30], seed=1, run=2)
    np.testing.assert_array_equal(errors(protocol, "linear", "iid", LAMS[3:9], [30], seed=1, run=2), whole[1:, 3:9])
    assert whole[1].min() == 0 < whole[1, -1]


def bowls(best):
    return np.log(LAMS / best[..., None]) ** 2


def test_growth_finds_minima_between_grid_points():
    best = 0.3 * HORIZONS / np.log(HORIZONS)
    found = growth(bowls(np.array([best, best])), LAMS, HORIZONS)
    np.testing.assert_allclose(found.best, best)
    assert found.slope == pytest.approx(found.theory)
    assert found.theory == pytest.approx(1 - np.log(3) / np.log(100))
    assert not any(found.at_edge)


def test_the_interval_is_students_when_that_is_exact():
    """The mean of parabolas has its vertex at the mean of theirs."""
    slopes = np.random.default_rng(0).normal(0.8, 0.1, 5)
    found = growth(bowls(HORIZONS ** slopes[:, None]), LAMS, HORIZONS)
    assert found.slope == pytest.approx(slopes.mean())
    assert found.margin == pytest.approx(2.776 * slopes.std(ddof=1) / 5**0.5, rel=0.07)


def test_a_minimum_off_the_grid_is_flagged():
    assert growth(bowls(np.array([[1e-5, 1, 1e6]] * 2)), LAMS, HORIZONS).at_edge == [True, False, True]
    assert all(growth(np.ones((2, 3, len(LAMS))), LAMS, HORIZONS).at_edge)
