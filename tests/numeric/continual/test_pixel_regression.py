from fractions import Fraction

import numpy as np
import pytest

from bigtheta.numeric.continual.pixel_regression import PixelTasks, features, mean_teacher


@pytest.fixture
def images():
    """Five free pixels, a copy of one of them, and a constant one."""
    free = np.random.default_rng(0).random((600, 5))
    return np.column_stack([free, free[:, 0], np.full(600, 0.3)])


def test_standardising_keeps_correlations_and_whitening_removes_them(images):
    standard, white = (features(images, pixels, cutoff=1e-6) for pixels in ("standardised", "whitened"))
    assert standard.T @ standard / 600 == pytest.approx(np.corrcoef(images[:, :6].T))
    assert white.T @ white / 600 == pytest.approx(np.eye(5))
    assert np.array_equal(features(images, "raw", cutoff=1e-6), images[:, :6])


def test_the_cutoff_is_relative_to_the_largest_variance(images):
    assert features(100 * images, "whitened", cutoff=0.8).shape == (600, 1)


@pytest.mark.parametrize("kind", ["fitted", "subset"])
def test_a_fitted_teacher_recovers_linear_labels(images, kind):
    X, w = features(images, "whitened", cutoff=1e-6), np.arange(5.0)
    assert mean_teacher(X, X @ w + 7, kind, seed=0) == pytest.approx(w)


def test_on_gaussian_features_the_error_is_the_risk_of_the_paper():
    X = 2 * np.random.default_rng(0).standard_normal((5000, 40))
    tasks, lams = PixelTasks(X, np.full(40, 0.2), Fraction(3), Fraction(1, 2)), np.array([2.0, 20.0])
    errors = np.mean([tasks.errors(lams, (2, 6), n=20, test=200, seed=0, run=run) for run in range(200)], axis=0)
    risks = [[float(tasks.isotropic(20).risk(lam, T)) for lam in lams] for T in (2, 6)]
    assert errors == pytest.approx(4 * np.array(risks), rel=0.05)


def test_what_cannot_be_run_is_refused(images):
    tasks = PixelTasks(images, np.ones(7), Fraction(1), Fraction(0))
    with pytest.raises(ValueError, match="n = 8"):
        tasks.isotropic(8)
    with pytest.raises(ValueError, match=r"n \+ test"):
        tasks.errors(np.ones(1), [1], n=5, test=596, seed=0, run=0)
    with pytest.raises(ValueError, match="cutoff"):
        features(images, "whitened", cutoff=1)
    with pytest.raises(ValueError, match="all the same"):
        features(np.ones((9, 4)), "raw", cutoff=0.1)
    with pytest.raises(ValueError, match="digits"):
        mean_teacher(images, np.ones(600), "fitted", seed=0)
