"""The lazy sampler, the paper's dense method and literal gradient descent have one law."""

import numpy as np
import pytest
from scipy import stats

from bigtheta.numeric.transfer.simulation import simulate
from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.transfer.witnesses import bartlett_draws, descent_losses
from bigtheta.numeric.wishart.gauss import Rule

POWER_LAW = np.arange(1.0, 13) ** -2, np.arange(1.0, 13) ** -1.25
AWKWARD = np.array([1, 1, 0.5, 0.5, 0, 0.1]), np.array([0, 0, 1, 2, 0.5, 0])
DEGENERATE = np.array([1, 0.5]), np.array([1.0, 0])


def lazy(spectrum, *, T, **options):
    eta_opt = best_rate(Rule(spectrum[0][None], np.sqrt(spectrum[1])[None]), T)[0]
    return simulate(*spectrum, eta_opt=eta_opt, T=T, seed=0, **options)


def agreement(ours, dense):
    """The least p-value of two-sample tests on the tuned rate, the tuned loss and the loss at a fixed rate."""
    pairs = (ours.eta, dense.eta), (ours.loss, dense.loss), (ours.loss_at(1.2), dense.loss_at(1.2))
    return min(stats.ks_2samp(*pair).pvalue for pair in pairs)


@pytest.mark.parametrize(
    ("spectrum", "n", "T"),
    [
        (POWER_LAW, 1, 3),
        (POWER_LAW, 3, 10),
        (POWER_LAW, 8, 4),
        (POWER_LAW, 10**12, 4),
        (AWKWARD, 4, 6),
        (AWKWARD, 30, 2),
        (DEGENERATE, 10**6, 2),
    ],
)
def test_the_sampler_has_the_law_of_the_dense_method(spectrum, n, T):
    dense = bartlett_draws(*spectrum, n=n, T=T, draws=5000, seed=0)
    assert agreement(lazy(spectrum, n=n, T=T, draws=10_000), dense) > 1e-3


@pytest.mark.parametrize(("n", "wrong_n"), [(3, 4), (10**12, 5 * 10**11)])
def test_the_comparison_detects_another_width(n, wrong_n):
    dense = bartlett_draws(*POWER_LAW, n=wrong_n, T=4, draws=2000, seed=0)
    assert agreement(lazy(POWER_LAW, n=n, T=4, draws=10_000), dense) < 1e-6


@pytest.mark.parametrize(("spectrum", "n", "wrong_n"), [(POWER_LAW, 2, 3), (POWER_LAW, 20, 25), (AWKWARD, 5, 6)])
def test_the_sampler_has_the_law_of_gradient_descent_at_its_width_only(spectrum, n, wrong_n):
    ours = lazy(spectrum, n=n, T=5, draws=20_000).loss_at(0.8)
    same, other = (descent_losses(*spectrum, eta=0.8, n=width, T=5, draws=20_000, seed=0) for width in (n, wrong_n))
    assert stats.ks_2samp(ours, same).pvalue > 1e-3
    assert stats.ks_2samp(ours, other).pvalue < 1e-6


def test_both_witnesses_match_the_exact_mean_after_one_step():
    (lam, w), n, eta = POWER_LAW, 5, 0.7
    mean = w @ ((1 - eta * lam) ** 2 + eta**2 * lam * (lam + lam.sum()) / n) / 2
    options = {"n": n, "T": 1, "draws": 3000, "seed": 1}
    for losses in bartlett_draws(lam, w, **options).loss_at(eta), descent_losses(lam, w, eta=eta, **options):
        assert abs(losses.mean() - mean) < 4 * stats.sem(losses)


def test_huge_dense_matrices_are_refused():
    with pytest.raises(ValueError, match="n · d"):
        descent_losses(*POWER_LAW, eta=1, n=10**12, T=1, draws=1, seed=0)
    with pytest.raises(ValueError, match="d · max"):
        bartlett_draws(np.ones(10**5), np.ones(10**5), n=1, T=1, draws=1, seed=0)
