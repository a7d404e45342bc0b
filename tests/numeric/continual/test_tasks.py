import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bigtheta.numeric.continual.scheme import FEATURES, task_update
from bigtheta.numeric.continual.tasks import Streams, Tasks
from bigtheta.numeric.continual.tridiagonal import MANY, solve_shifted

mp = mpmath.MPContext()
mp.dps = 300

seeds = st.integers(0, 10**6)
powers = st.integers(-30, 30).map(lambda e: 10.0**e)


def gaussian(teachers, n, scale=1.0, noise=1.0, seed=0):
    return Tasks.gaussian(Streams(*np.random.default_rng(seed).spawn(3)), teachers, n, scale, noise)


def dense(diagonal, beside):
    return np.diag(diagonal) + np.diag(beside[:-1], 1) + np.diag(beside[:-1], -1)


def exact_step(X, y, w, lam):
    """Lemma C.1 in 300 digits, with a negligible strength in place of 0."""
    X, y, w = map(mp.matrix, (X.tolist(), y.tolist(), w.tolist()))
    ridge = X.cols * mp.mpf(lam or "1e-150") * mp.eye(X.cols)
    return np.array(mp.lu_solve(X.T * X + ridge, X.T * (y - X * w)).tolist(), dtype=float)[:, 0]


@settings(max_examples=25)
@given(
    st.integers(1, 14),
    st.integers(1, 14),
    st.sampled_from(sorted(FEATURES)),
    st.integers(-80, 80).map(lambda e: 2.0**e),
    st.just(0.0) | powers,
    st.sampled_from([0, 1, 2]),
    seeds,
)
def test_an_update_has_nine_digits_at_any_scale_strength_and_rank(n, d, features, scale, lam, repeated, seed):
    rng = np.random.default_rng(seed)
    X, y = scale * FEATURES[features](rng, (n, d)), rng.normal(size=n)
    X[-1 - repeated :] = X[-1]
    expected = exact_step(X, y, np.zeros(d), lam)
    assert np.abs(task_update(X, y, np.zeros(d), lam)[0] - expected).max() <= 1e-9 * np.abs(expected).max()


@given(st.integers(1, 12), st.sampled_from([1, 2, MANY]), seeds)
def test_both_sweeps_solve_the_shifted_systems(rows, matrices, seed):
    rng, shifts = np.random.default_rng(seed), np.array([0, 0.5, 1e30, math.inf])[: 1 + seed % 4]
    diagonal, beside = rng.uniform(2.1, 9, (matrices, rows)), rng.uniform(-1, 1, (matrices, rows))
    beside[:, -1] = 0
    x = rng.normal(size=(rows, matrices, len(shifts)))
    s, U = np.linalg.eigh(dense(diagonal[-1], beside[-1]))
    expected = U @ (U.T @ x[:, -1] / (s[:, None] + shifts))
    solve_shifted(diagonal, beside, shifts, x, np.empty_like(x))
    assert np.all(np.abs(x[:, -1] - expected) <= 1e-13 * np.abs(expected).max(axis=0))


@given(st.integers(1, 40), st.integers(1, 40), powers, seeds)
def test_the_two_diagonals_are_those_of_the_features(n, d, scale, seed):
    X = scale * np.random.default_rng(seed).normal(size=(2, n, d))
    for tasks in Tasks.rotated(X, X[..., 0]), gaussian(X[:, 0], n, scale, seed=seed):
        for X, _, diagonal, beside in zip(*tasks, strict=True):
            np.testing.assert_allclose(X @ X.T, dense(diagonal, beside), rtol=0, atol=1e-13 * diagonal.max())
            assert beside[-1] == 0


@pytest.mark.parametrize(("n", "d"), [(1, 1), (2, 2), (2, 5), (6, 3), (10, 12)])
def test_tasks_drawn_rotated_have_the_law_of_plain_ones(n, d):
    """A learner sees only XᵀX and Xᵀy."""
    rng, teachers = np.random.default_rng(1), np.tile(np.linspace(1, 2, d), (6000, 1))
    X = 2 * rng.normal(size=(len(teachers), n, d))

    def statistics(X, y):
        gram, moment = X.mT @ X, (y[:, None] @ X)[:, 0]
        entries = [gram[:, i, j] for i, j in ((0, 0), (0, min(1, d - 1)), (0, -1), (-1, -1))]
        return [*entries, gram.sum(axis=(1, 2)), np.linalg.eigvalsh(gram)[:, -min(n, d)], *moment.T[[0, -1]]]

    plain = statistics(X, X @ teachers[0] + 3 * rng.normal(size=X.shape[:2]))
    for ours, theirs in zip(statistics(*gaussian(teachers, n, 2, 3)[:2]), plain, strict=True):
        assert stats.ks_2samp(ours, theirs).pvalue > 1e-4


def test_features_too_small_to_square_are_refused():
    with pytest.raises(ValueError, match="largest entry of X has size 1e-200"):
        task_update([[1e-200]], [1], [0], 0)
    assert task_update(np.zeros((9, 10)), np.ones(9), np.ones(10), [0, 1]).tolist() == [[1] * 10] * 2
