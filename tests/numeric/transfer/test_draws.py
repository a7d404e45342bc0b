import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bigtheta.numeric.transfer import gaps
from bigtheta.numeric.transfer.simulation import simulate
from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import Ensemble

LAM, W = np.arange(1.0, 51) ** -2, np.arange(1.0, 51) ** -1.25


def run(lam=LAM, w=W, *, n=100, T=5, draws=20, seed=0, **options):
    lam, w = np.array(lam, float), np.array(w, float)
    eta_opt = best_rate(Rule(np.where(w > 0, lam, 0)[None], np.sqrt(w)[None]), T)[0]
    return simulate(lam, w, eta_opt=eta_opt, n=n, T=T, draws=draws, seed=seed, **options)


def test_a_seed_fixes_the_draws_and_no_two_are_alike():
    first, again, other = (run(draws=1500, seed=seed) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.c, again.c)
    np.testing.assert_array_equal(first.linear_term(), pickle.loads(pickle.dumps(again)).linear_term())
    assert len({*first.eta, *other.eta}) == 3000
    with pytest.raises(ValueError, match="read-only"):
        first.eta[0] = 0


@given(
    st.lists(st.tuples(st.sampled_from([0, 1e-9, 0.3, 1, 2]), st.sampled_from([0, 1e-9, 1])), max_size=6),
    st.sampled_from([1, 2, 5, 1000, 10**12]),
    st.integers(1, 12),
    st.sampled_from([None, (1, 2), (0, "1/2")]),
)
def test_the_gaps_obey_their_definitions(modes, n, T, bounds):
    lam, w = np.array([(1, 1), *modes]).T
    draws = run(lam, w, n=n, T=T, draws=5, bounds=bounds)
    limit = (w * (1 - np.append(draws.eta, draws.eta_limit)[:, None] * lam) ** (2 * T)).sum(axis=1) / 2
    close = {"rel": 1e-9, "abs": 1e-13}
    assert draws.loss_limit == pytest.approx(limit[-1], **close)
    assert draws.a == pytest.approx(np.abs(draws.loss - limit[-1]), **close)
    assert draws.c == pytest.approx(limit[:-1] - limit[-1], **close)
    assert draws.c_tilde + draws.loss == pytest.approx(draws.loss_at(draws.eta_limit), **close)
    assert draws.loss_at(0) == pytest.approx(w.sum() / 2, **close)
    assert draws.b == pytest.approx(np.abs(draws.eta - draws.eta_limit), **close)
    assert min(draws.c.min(), draws.c_tilde.min()) >= 0


@pytest.mark.parametrize(("scale", "mass"), [(1e-250, 1e280), (1e250, 1e-280), (3, 7)])
def test_units_change_nothing(scale, mass):
    plain, scaled = run(), run(scale * LAM, mass * W)
    np.testing.assert_allclose(scaled.eta * scale, plain.eta, rtol=1e-12)
    for name in ("loss", "a", "c", "c_tilde"):
        np.testing.assert_allclose(getattr(scaled, name) / mass, getattr(plain, name), rtol=1e-9)
    np.testing.assert_allclose(scaled.linear_term() / mass, plain.linear_term(), rtol=1e-9)


def test_one_mode_is_learnt_in_one_step():
    draws = run([4], [9], n=7, T=3, draws=5000)
    assert stats.kstest(7 / (4 * draws.eta), stats.chi2(7).cdf).pvalue > 1e-3
    assert draws.loss.max() < 1e-80
    np.testing.assert_allclose(draws.c, 4.5 * (4 * draws.eta_shift) ** 6, rtol=1e-12)


def test_a_million_modes():
    k = np.arange(1.0, 10**6 + 1)
    draws = run(k**-2, k**-1.25, n=10**12, T=2, draws=2)
    assert 0 < draws.b.min() <= draws.b.max() < 1e-5


def test_a_target_in_one_eigenspace_converges_at_the_cube_root():
    """The score is (1 − η)³ + w/16, where the weight w that leaks to the second mode is 2 χ²₁ / n."""
    draws = run([1, 0.5], [1, 0], n=10**12, T=2, draws=5000)
    assert stats.kstest(8e12 * draws.eta_shift**3, stats.chi2(1).cdf).pvalue > 1e-3
    np.testing.assert_allclose(draws.c, draws.eta_shift**4 / 2, rtol=1e-12)


def test_a_loss_that_underflows_is_still_tuned():
    draws = run([1, 0.5], [1, 1], n=10**12, T=10**5)
    assert (draws.loss == 0).all()
    np.testing.assert_allclose(draws.eta, 4 / 3, rtol=1e-5)


@pytest.mark.parametrize("beta", [1.25, 9])
def test_stopping_at_convergence_changes_nothing(beta):
    k, T = np.arange(1.0, 301), 250
    draws = run(k**-1.1, k**-beta, n=10**5, T=T, draws=1)
    assert draws._ensemble.steps < 0.7 * T
    full = Ensemble(k**-1.1, np.sqrt(k**-beta), 10**5, T, 1, 0).rules()
    assert draws.eta == pytest.approx(best_rate(full, T), rel=1e-13)
    for eta in (-0.1, 0.3, draws.eta_limit, 2.5):
        assert draws.loss_at(eta) == pytest.approx(gaps.loss(full, eta, T), rel=1e-10, abs=0)


@pytest.mark.parametrize(("n", "eta"), [(10**4, 1.0), (10**8, None), (10**12, 1.9)])
def test_the_linear_term_has_the_variance_of_lemma_29_and_uncovers_the_bias_of_lemma_19(n, eta):
    T, draws = 5, run(n=n, draws=3000)
    linear, eta = draws.linear_term(eta), eta or draws.eta_limit
    r, M = 1 - eta * LAM, 2 * T - 2
    N = eta * np.sqrt(np.outer(LAM * W, LAM * W)) * sum(np.outer(r**i, r ** (M + 1 - i)) for i in range(M + 2))
    assert stats.kstest(linear / math.sqrt(2 * (N**2).sum() / n), "norm").pvalue > 1e-3
    Q = math.comb(2 * T, 2) * (W * LAM**2) @ r**M
    Q += sum((i + 1) * (LAM @ r ** (M - i)) * ((W * LAM) @ r**i) for i in range(M + 1))
    bias = n * (draws.gap_at(eta) - linear / 2)
    assert abs(bias.mean() - eta**2 * Q / 2) < 4 * stats.sem(bias) < 0.15 * bias.mean()


def test_linear_terms_at_different_rates_belong_to_one_matrix():
    """V₁ is a polynomial of degree 2T in η, so its differences of order 2T + 1 vanish."""
    draws = run(n=30, T=4)
    values = np.array([draws.linear_term(eta) for eta in np.linspace(0.5, 1.9, 10)])
    assert np.abs(np.diff(values, 9, axis=0)).max() < 1e-9 * np.abs(values).max()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": 0}, "n = 0"),
        ({"n": 1e13}, "to 1e12"),
        ({"n": 2.5}, "n = 2.5"),
        ({"T": 0}, "T = 0"),
        ({"T": 10**7}, "to 1e6"),
        ({"T": 10**5, "n": 10**6}, "Lanczos steps"),
        ({"draws": 0}, "draws = 0"),
        ({"draws": 10**7}, "draws = 1e7"),
        ({"seed": -1}, "seed = -1"),
        ({"seed": None}, "seed = None"),
        ({"bounds": (2, 1)}, "low ≤ high"),
        ({"bounds": (-1, 1)}, "0 ≤ low"),
        ({"bounds": "12"}, "a pair"),
        ({"bounds": (1, math.nan)}, "bounds = nan"),
        ({"bounds": (1e40, 1e41)}, "below 1e308"),
        ({"weights": np.zeros(2000)}, "positive weight"),
        ({"eigenvalues": np.full(2000, 1e300)}, "largest eigenvalue"),
    ],
)
def test_bad_input_is_named(change, message):
    spectrum = {"eigenvalues": np.arange(1.0, 2001) ** -2, "weights": np.ones(2000), "eta_opt": 1.9}
    with pytest.raises(ValueError, match=message):
        simulate(**spectrum | {"n": 10, "T": 10, "draws": 2, "seed": 0} | change)


def test_rates_far_past_the_edge():
    draws = run(T=100)
    assert np.isposinf(draws.loss_at(1e5)).all()
    with pytest.raises(ValueError, match="below 1e308"):
        draws.gap_at(1e5)
    with pytest.raises(ValueError, match="order = 3"):
        draws.derivative_gap_at(1, 3)
    with pytest.raises(ValueError, match="eta = nan"):
        draws.loss_at(math.nan)
