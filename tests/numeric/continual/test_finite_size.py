import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bigtheta.numeric.continual.finite_size import finite_coefficients


def assert_near(estimate, expected):
    assert np.all(np.abs(estimate.mean - expected) < 4 * estimate.error)
    assert np.all(estimate.error < 0.03 * estimate.mean)


@pytest.mark.parametrize(("n", "d"), [(3, 7), (5, 5), (8, 3)])
def test_draws_have_the_law_of_dense_traces(n, d):
    lam, vx, draws = 0.3, 2.5, 4000
    X = np.sqrt(vx) * np.random.default_rng(0).standard_normal((draws, n, d))
    P = lam * d * np.linalg.inv(X.mT @ X + lam * d * np.eye(d))
    found = finite_coefficients(n, d, lam, vx=vx, draws=draws, seed=0)
    for estimate, matrix in (found.a, P @ P / d), (found.b, P / d), (found.c, P @ X.mT @ X @ P / (lam * d) ** 2):
        assert stats.ks_2samp(estimate.samples, np.linalg.trace(matrix)).pvalue > 1e-3


@pytest.mark.parametrize(("n", "d"), [(1, 1), (1, 6), (6, 1)])
def test_rank_one_is_a_chi_squared_integral(n, d):
    found, law, z = finite_coefficients(n, d, "0.5", vx=2, draws=10_000, seed=0), stats.chi2(n * d, scale=2), d / 2
    assert_near(found.a, law.expect(lambda mu: d - 1 + (z / (mu + z)) ** 2) / d)
    assert_near(found.b, law.expect(lambda mu: d - 1 + z / (mu + z)) / d)
    assert_near(found.c, law.expect(lambda mu: mu / (mu + z) ** 2))


def test_a_vanishing_ridge_gives_a_projection_and_an_inverse_wishart_mean():
    found = finite_coefficients(10, 25, 1e-40, vx=3, draws=2000, seed=0)
    assert (found.a.mean, found.b.mean) == pytest.approx((0.6, 0.6), rel=1e-13)
    assert_near(found.c, 10 / (3 * (25 - 10 - 1)))


def test_a_huge_ridge_cancels_nothing():
    found = finite_coefficients(10, 25, 1e50, vx=3, draws=2000, seed=0)
    assert_near(found.one_minus_b, 0.4 * 3e-50)
    np.testing.assert_allclose(found.one_minus_a.samples, 2 * found.one_minus_b.samples, rtol=1e-14)
    np.testing.assert_allclose(found.c.samples, 1e-50 * found.one_minus_b.samples, rtol=1e-14)


def test_large_matrices_approach_theorem_3():
    alpha, lam = 0.5, np.array([0.1, 1, 10])
    root = np.sqrt(lam**2 + 2 * lam * (1 + alpha) + (1 - alpha) ** 2)
    found = finite_coefficients(500, 1000, lam, draws=20, seed=0)
    assert found.a.mean == pytest.approx((1 - alpha + (lam * (1 + alpha) + (1 - alpha) ** 2) / root) / 2, rel=2e-3)
    assert found.b.mean == pytest.approx((1 - alpha - lam + root) / 2, rel=2e-3)
    assert found.c.mean == pytest.approx(((1 + alpha + lam) / root - 1) / 2, rel=2e-3)


@given(st.integers(1, 20), st.integers(1, 20), st.floats(1e-3, 1e3), st.integers(0, 99))
def test_a_grid_shares_its_draws_and_the_coefficients_are_consistent(n, d, lam, seed):
    one, grid = (finite_coefficients(n, d, value, draws=3, seed=seed) for value in (lam, [1, lam]))
    assert one.c.samples == pytest.approx(grid.c.samples[:, 1], rel=1e-14)
    assert one.c.error == pytest.approx(stats.sem(one.c.samples))
    assert one.a.samples + one.one_minus_a.samples == pytest.approx(1, rel=1e-14)
    assert one.b.samples + one.one_minus_b.samples == pytest.approx(1, rel=1e-14)
    assert one.b.samples - one.a.samples == pytest.approx(lam * one.c.samples, abs=1e-14)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lam": 0}, "lam = 0"),
        ({"lam": [1, np.nan]}, "lam = nan"),
        ({"lam": []}, "non-empty"),
        ({"lam": "1e99"}, "to 1e60"),
        ({"vx": -1}, "vx = -1"),
        ({"d": 0}, "d = 0"),
        ({"n": 10**6, "d": 10**6}, r"min\(n, d\)"),
        ({"draws": 1}, "draws = 1"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        finite_coefficients(**{"n": 3, "d": 5, "lam": 1, "draws": 2, "seed": 0} | change)
