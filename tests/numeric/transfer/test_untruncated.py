"""`PowerLaw.simulate` against the exact sums of the model with infinitely many modes."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import zeta
from scipy.stats import ks_2samp

from bigtheta import PowerLaw
from bigtheta.numeric.transfer import gaps, truncation
from bigtheta.numeric.transfer.simulation import simulate, simulate_power_law
from bigtheta.numeric.transfer.tail import stand_in
from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import Blocks
from bigtheta.symbolic.transfer.wick import Wick, compositions

MODELS = [PowerLaw("1.1", "1.25"), PowerLaw("1.05", "1.05"), PowerLaw(2, "1.25"), PowerLaw("1.5", 4), PowerLaw(4, 3)]


def agrees(samples, mean):
    return abs(samples.mean() - mean) < 4 * samples.std() / math.sqrt(len(samples))


def nodes(model, T, fineness=1):
    return stand_in(model.alpha, model.beta, T, steps=min(T, 10 * math.isqrt(T)), fineness=fineness)


def first_order(found, T, eta):
    """Q_T and H_T of a stand-in, from E[E X E] = (Σ tr ΣX + ΣXΣ)/n and sums over its nodes."""
    lam = np.append(found.eigenvalues, found.blocks.eigenvalues)
    count = np.append(np.ones(len(found.weights)), found.blocks.multiplicities)
    weights = np.append(found.weights, 0 * found.blocks.eigenvalues)
    terms, r, sums = np.array([lam * weights, lam * count]), 1 - eta * lam, []
    for _ in range(4 * T - 1):
        sums.append(terms.sum(axis=1))
        terms = np.where(np.abs(terms) > 1e-200, terms * r, 0)
    (chain, loop), j, m = np.array(sums).T, np.arange(2 * T - 1), np.arange(4 * T - 1)
    Q = ((2 * T - 1 - j) * chain[j[::-1]]) @ loop[j] + T * (2 * T - 1) * (weights * lam**2) @ r ** (2 * T - 2)
    return Q, eta * math.sqrt((np.minimum(m, m[::-1]) + 1) @ (chain * chain[::-1]))


@pytest.mark.parametrize("T", [1, 10, 300, 10**4])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_limit_of_the_stand_in_is_the_models(model, T):
    lam, weights, _ = nodes(model, T)
    eta = best_rate(Rule(lam[None, :-1], np.sqrt(weights[None, :-1])), T)[0]
    assert eta == pytest.approx(float(model.eta_opt(T)), rel=1e-15, abs=0)
    loss = gaps.loss(Rule(lam, np.sqrt(weights)), eta, T)
    assert loss == pytest.approx(float(model.loss_opt(T)), rel=(T + 20) * 2.0**-52, abs=0)


@pytest.mark.parametrize("fineness", [1, 2])
@pytest.mark.parametrize("T", [1, 10, 300])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_stand_in_has_the_models_bias_and_fluctuation(model, T, fineness):
    bias, norm = first_order(nodes(model, T, fineness), T, float(model.eta_opt(T)))
    assert bias == pytest.approx(float(model.bias_coefficient(T)), rel=1e-6 if fineness == 1 else 1e-10, abs=0)
    assert norm == pytest.approx(float(model.fluctuation_norm(T)), rel=1e-10, abs=0)


@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_the_first_four_traces_are_exact(model):
    lam, _, (values, multiplicities) = nodes(model, 10)
    for j in range(1, 5):
        assert (lam**j).sum() + multiplicities @ values**j == pytest.approx(zeta(j * float(model.alpha)), rel=1e-14)


def test_the_second_moment_that_truncation_misses():
    """E⟨b, A²b⟩ = (1 + 1/n) ⟨b, Σ²b⟩ + tr Σ ⟨b, Σb⟩/n is the loss's second derivative at η = 0 and T = 1."""
    exact = 1.05 * zeta(3.45) + zeta(1.1) * zeta(2.35) / 20
    assert exact == pytest.approx(1.9337, abs=5e-5)
    samples = MODELS[0].simulate(20, 1, draws=40_000).derivative_gap_at(0, 2) + zeta(3.45)
    assert agrees(samples, exact)
    assert samples.std() / 200 < 0.006


@pytest.mark.parametrize(("n", "T"), [(1, 1), (2, 2), (20, 1), (20, 3)])
@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_exact_wishart_moments(model, n, T):
    eta = Fraction(1, 4 if n == 20 else 40)

    def total(u, j):
        return float((1 - eta) ** j) + float(model.tail_sum(u, j, eta))

    wick = Wick(lambda k, j: total(model.beta + k * model.alpha, j), lambda k, j: total(k * model.alpha, j), 1 / n)
    words = [(float(-eta) ** q / 2, word) for q in range(1, 2 * T + 1) for word in compositions(2 * T - q, q + 1)]
    gap = model.simulate(n, T, draws=6000).gap_at(eta)
    assert agrees(gap, sum(c * wick.moment(word) for c, word in words))
    if T == 1:
        assert agrees(gap**2, sum(c * e * wick.moment(v, w) for c, v in words for e, w in words))


@pytest.mark.parametrize("n", [3, 30])
def test_blocks_have_the_law_of_repeated_eigenvalues(n):
    """With multiplicities so small that one degree of freedom too many would show."""
    options = {"eta_opt": 1.3, "n": n, "T": 4, "draws": 5000}
    head, weights, blocks = np.array([1, 0.5]), np.ones(2), Blocks(np.array([0.9, 0.3]), np.array([4, 6]))
    ours = simulate(head, weights, seed=0, blocks=blocks, **options)
    plain = simulate(np.append(head, np.repeat(*blocks)), np.append(weights, np.zeros(10)), seed=1, **options)
    for value in (lambda draws: draws.eta, lambda draws: draws.loss, lambda draws: draws.linear_term()):
        assert ks_2samp(value(ours), value(plain)).pvalue > 1e-3


@pytest.mark.parametrize(("model", "T", "n"), [(MODELS[0], 10, 10**12), (MODELS[1], 30, 10**9), (MODELS[3], 5, 10**12)])
def test_draws_have_the_models_bias_and_fluctuation(model, T, n):
    found, exact = truncation.simulated(model, n=n, T=T, draws=1500, seed=0), truncation.exact(model, T)
    assert abs(found.bias - exact.bias) < 4 * found.bias_error < 0.25 * exact.bias
    assert abs(found.fluctuation - exact.fluctuation) < 4 * found.fluctuation_error < 0.1 * exact.fluctuation


@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_gaps_keep_their_digits_at_the_largest_width(model):
    draws = model.simulate(10**12, 10, draws=4)
    with mpmath.workdps(40):
        least = model.loss_opt(10, digits=35)
        exact = [float(model.loss(Fraction(eta), 10, digits=35) - least) for eta in draws.eta]
    assert draws.c == pytest.approx(exact, rel=1e-7, abs=0)


@pytest.mark.parametrize(("n", "T"), [(1, 5), (20, 10), (10**12, 10)])
def test_results_stay_put_when_the_nodes_double(n, T):
    model = MODELS[0]
    options = {"eta_opt": float(model.eta_opt(T)), "n": n, "T": T, "draws": 3000}
    coarse, fine = (simulate_power_law(model.alpha, model.beta, seed=f, fineness=f, **options) for f in (1, 2))
    assert coarse.loss_limit == pytest.approx(fine.loss_limit, rel=1e-14)
    for name in ("eta_shift", "loss_shift", "c", "c_tilde"):
        assert ks_2samp(getattr(coarse, name), getattr(fine, name)).pvalue > 1e-3


EXPONENTS = st.sampled_from(["1.000000000000000001", "1.000001", "1.05", 2, 7, 40, 1000])


@settings(max_examples=40)
@given(EXPONENTS, EXPONENTS, st.sampled_from([(1, 1), (1, 10**4), (3, 300), (10**12, 1), (10**12, 20)]))
def test_any_model_gives_consistent_draws(alpha, beta, size):
    model, (n, T) = PowerLaw(alpha, beta), size
    draws = model.simulate(n, T, draws=3)
    assert draws.loss_limit == pytest.approx(float(model.loss_opt(T)), rel=1e-11, abs=1e-290)
    assert np.isfinite([draws.eta, draws.loss, draws.a]).all()
    assert (np.array([draws.eta, draws.c, draws.c_tilde]) >= 0).all()


def test_seeds_and_bounds():
    free, again = (MODELS[2].simulate(30, 10, seed=5) for _ in range(2))
    assert (free.loss == again.loss).all()
    assert (MODELS[2].simulate(30, 10, seed=5, bounds=(1.5, 2)).eta == np.clip(free.eta, 1.5, 2)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n": 0}, "n = 0"), ({"T": 10**7}, "T = "), ({"T": 10**6}, "Lanczos steps"), ({"bounds": (2, 1)}, "bounds")],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        MODELS[0].simulate(**{"n": 10**6, "T": 10} | options)


def test_each_draw_may_have_its_own_rate():
    draws = MODELS[2].simulate(30, 10, draws=5)
    assert draws.loss_at(draws.eta) == pytest.approx(draws.loss, rel=1e-14)
    for bad in (draws.eta[:3], draws.eta * np.nan):
        with pytest.raises(ValueError, match="eta"):
            draws.loss_at(bad)
