import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bigtheta.numeric.wishart.basis import Basis
from bigtheta.numeric.wishart.batches import BATCH_FLOATS, batches, stream
from bigtheta.numeric.wishart.sampler import LazyWishart


def lazy(n, d, *, draws, queries, seed=0):
    return LazyWishart(n, d, draws=draws, queries=queries, rng=stream(seed))


@given(st.integers(1, 9), st.integers(1, 6), st.integers(0, 99))
def test_all_answers_come_from_one_matrix_of_full_rank(n, d, seed):
    wishart = lazy(n, d, draws=3, queries=d, seed=seed)
    x, y = np.random.default_rng(seed).standard_normal((2, 3, d))
    queries = [x, x, 0 * x, 1e-200 * y, 1e200 * (x + y), y]
    answers = [wishart.product(query) for query in queries]
    W = np.stack([wishart.product(axis) for axis in np.eye(d)], axis=1)
    np.testing.assert_allclose(W, W.mT, atol=1e-13)
    assert (np.linalg.matrix_rank(W, tol=1e-11) == min(n, d)).all()
    for query, answer in zip(queries, answers, strict=True):
        np.testing.assert_allclose(answer, (W @ query[:, :, None])[:, :, 0], atol=1e-12 * np.abs(query).max())


@pytest.mark.parametrize("n", [1, 2, 7])
def test_adaptive_queries_have_the_law_of_a_dense_matrix(n):
    d, draws = 4, 20_000
    G = np.random.default_rng(1).standard_normal((draws, d, n))

    def chain(product):
        x = np.ones((draws, d))
        for _ in range(3):
            x = product(np.sin(x) + np.arange(d))
        return x

    ours, dense = chain(lazy(n, d, draws=draws, queries=3).product), chain(lambda x: (G @ G.mT @ x[..., None])[..., 0])
    assert stats.ks_2samp(ours, dense).pvalue.min() > 1e-3


@pytest.mark.parametrize("n", [1, 10**12])
def test_a_quadratic_form_is_chi_squared(n):
    wishart = lazy(n, 5, draws=20_000, queries=2)
    wishart.product(np.arange(5.0))
    assert stats.kstest(wishart.product(np.ones(5)).mean(axis=1), stats.chi2(n).cdf).pvalue > 1e-3


def test_a_query_too_many_is_refused():
    wishart = lazy(9, 5, draws=2, queries=1)
    wishart.product(np.ones(5))
    with pytest.raises(ValueError, match="room for 1"):
        wishart.product(np.arange(5.0))


def test_a_basis_stays_orthogonal_on_nearly_dependent_vectors():
    memory = np.empty((31, 1, 30))
    basis = Basis(memory, stream(0))
    for power in range(30):
        basis.pending[:] = np.linspace(0, 1, 30) ** power
        basis.extend()
    vectors = memory[1:, 0] / np.linalg.norm(memory[1:, 0], axis=1, keepdims=True)
    np.testing.assert_allclose(vectors @ vectors.T, np.eye(30), atol=1e-14)


@given(st.integers(1, 500), st.integers(1, 10**6))
def test_batches_cover_the_draws_within_their_budget(draws, floats):
    plan = list(batches(draws, floats))
    assert [draw for batch in plan for draw in batch] == list(range(draws))
    assert all(len(batch) == 1 or len(batch) * floats <= BATCH_FLOATS for batch in plan)
