import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bigtheta.numeric.wishart.batches import stream
from bigtheta.numeric.wishart.gauss import gauss_rule
from bigtheta.numeric.wishart.isotropic import nonzero_eigenvalues
from bigtheta.numeric.wishart.lanczos import Ensemble


def moment(rule, p):
    return (rule.amplitudes**2 * rule.nodes**p).sum(axis=1)


@given(st.integers(1, 12), st.integers(1, 8), st.integers(1, 8), st.integers(0, 99))
def test_the_rule_integrates_the_moments_of_its_own_matrix(n, d, steps, seed):
    rng = np.random.default_rng(seed)
    eigenvalues, b = rng.choice([3, 1, 0.01], d), np.append(rng.choice([0.0, 2.0], d - 1), 1)
    ensemble = Ensemble(eigenvalues, b, n, min(steps, n, d), 3, seed)
    ((_, wishart, _, _),) = ensemble.runs(spare_queries=d)
    W = np.stack([wishart.product(axis) for axis in np.eye(d)], axis=1)
    A = np.sqrt(np.outer(eigenvalues, eigenvalues)) * W / n
    rule = ensemble.rules()
    assert (rule.nodes[:, -1] == 0).all()
    for p in range(2 * steps + 1):
        np.testing.assert_allclose(moment(rule, p), b @ np.linalg.matrix_power(A, p) @ b, rtol=1e-11)


@pytest.mark.parametrize("n", [1, 3, 50])
def test_exact_wishart_moments(n):
    """E A = Σ, and Wick's formula gives E A² and E A³."""
    lam, b = np.array([1, 0.6, 0.6, 0.2, 0.05]), np.array([1, 0, 2, 1, 3.0])
    t1, t2 = lam.sum(), (lam**2).sum()
    expected = [
        lam,
        ((n + 1) * lam**2 + t1 * lam) / n,
        ((n * n + 3 * n + 4) * lam**3 + 2 * (n + 1) * t1 * lam**2 + (t1**2 + (n + 1) * t2) * lam) / n**2,
    ]
    rule = Ensemble(lam, b, n, min(n, 2), 40_000, 0).rules()
    for p, diagonal in enumerate(expected, start=1):
        assert abs(moment(rule, p).mean() - diagonal @ b**2) < 4 * stats.sem(moment(rule, p))


def test_a_weight_far_below_rounding_keeps_its_digits():
    """To first order in β, the second eigenvector starts with α₁ β₁ / (α₂² − α₁²)."""
    rule = gauss_rule(np.array([[1, 0.5]]), np.array([[1e-40, 0]]))
    np.testing.assert_allclose(rule.nodes, [[1, 0.25, 0]], rtol=1e-15)
    np.testing.assert_allclose(rule.amplitudes, [[1, 1e-40 / 0.75, 0]], rtol=1e-14)


@given(st.sampled_from([0, 0.5, 2, 6]), st.sampled_from([0, 3, 40]), st.sampled_from([200, 10**4, 10**12]))
def test_both_drivers_give_the_same_small_moments(alpha, beta, n):
    """Σ w (1 − μ)^2T, down to 1e-200 of the total weight."""
    k = np.arange(1.0, 151)
    ensemble = Ensemble(k**-alpha, k**-beta, n, 100, 2, 0)
    fast = ensemble.rules()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bigtheta.numeric.wishart.gauss.LARGE", 100)
        careful = ensemble.rules()
    for T in (1, 10, 100):
        ours, theirs = (moment(rule._replace(nodes=1 - rule.nodes), 2 * T) for rule in (fast, careful))
        np.testing.assert_allclose(ours, theirs, rtol=1e-14 * T * n**0.5, atol=1e-200)


@pytest.mark.parametrize(("n", "d"), [(3, 6), (4, 4), (9, 3), (1, 5), (5, 1)])
def test_the_isotropic_shortcut_has_the_law_of_the_sampler(n, d):
    rng, rank = stream(1), min(n, d)
    short = np.array([nonzero_eigenvalues(n, d, rng) for _ in range(3000)])
    full = n * Ensemble(np.ones(d), np.ones(d), n, rank, 3000, 0).rules().nodes[:, :rank]
    assert stats.ks_2samp(short, full).pvalue.min() > 1e-3
