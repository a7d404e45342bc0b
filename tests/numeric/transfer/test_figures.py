"""What the experiments compute: widths, phases, edge and budget."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from scipy import stats

from bigtheta.numeric.transfer import budget, edge, phases, widths
from bigtheta.numeric.transfer.power_law import PowerLaw

MODEL = PowerLaw(2, "1.25")
HORIZON = partial(widths.growing_horizon, C=Fraction(1), gamma=Fraction(1, 8))


@pytest.mark.parametrize("n", [1, 2, 999, 1000, 1001, 2**20, 10**12])
@pytest.mark.parametrize("gamma", [Fraction(3, 20), Fraction(1, 3), Fraction(1)])
def test_horizon_is_rounded_as_in_whole_numbers(n, gamma):
    low, high = (widths.growing_horizon(n, Fraction(2), gamma, way) for way in ("floor", "ceiling"))
    p, q = gamma.as_integer_ratio()
    assert low**q <= 2**q * n**p < (low + 1) ** q
    assert (high - 1) ** q < 2**q * n**p <= high**q


def test_chi_in_each_regime():
    assert [widths.chi(Fraction(rho)) for rho in ("1/8", 1, 3)] == [Fraction(13, 4), 5, 8]


@pytest.mark.parametrize("model", [MODEL, MODEL.truncate(20)])
def test_simulated_means_meet_the_predicted_ones(model):
    draws = widths.sketches(model, 10**8, 4, draws=2000, seed=0)
    for gap, predicted in widths.limit(model, 4).gaps(10**8).items():
        mean, error = widths.mean_and_error(getattr(draws, gap))
        assert abs(mean - predicted) < 4 * error < 0.15 * predicted


def test_widths_do_not_share_their_draws():
    one, other = (widths.sketches(MODEL, n, 3, draws=400, seed=0).eta for n in (10**6, 10**7))
    assert abs(np.corrcoef(one, other)[0, 1]) < 0.2


def test_mean_of_huge_values():
    assert widths.mean_and_error(np.array([1e300, 3e300])) == pytest.approx((2e300, 1e300))
    with pytest.raises(ValueError, match="past 1e308"):
        widths.mean_and_error(np.array([1, np.inf]))


@pytest.mark.parametrize("size", [6, 7, 100, 256])
def test_median_interval_is_scipys(size):
    values = np.random.default_rng(size).exponential(size=size)
    interval = stats.quantile_test(values).confidence_interval()
    assert widths.median_and_interval(values) == (np.median(values), *interval)


def test_slope_and_its_error():
    x, rng = np.geomspace(1, 1e3, 5), np.random.default_rng(0)
    slopes, errors = np.transpose([widths.slope(x, rng.normal(1, 0.01, 5) / x, 0.01 / x) for _ in range(1000)])
    assert slopes.mean() == pytest.approx(-1, abs=3e-4)
    assert slopes.std() == pytest.approx(errors.mean(), rel=0.1)


@pytest.mark.parametrize(("beta", "Q", "H"), [("1.25", 7 / 8, -1 / 8), ("3.5", -1 / 4, -9 / 8), (7, -1 / 2, -2)])
def test_exponents_in_each_phase(beta, Q, H):
    model = PowerLaw(2, beta)
    for of, expected in (("Q", Q), ("H", H)):
        assert phases.predicted_exponent(model, of) == expected
        assert phases.fitted_exponent(model, of, 10**24) == pytest.approx((expected, 0), abs=2e-4)


@pytest.mark.parametrize("model", [MODEL, PowerLaw("1.5", 4)])
def test_leading_terms(model):
    T = 10**9
    assert edge.leading_edge_gap(model, T) == pytest.approx(float(model.edge_gap(T)), rel=1e-6, abs=0)
    assert edge.leading_log_loss(model, T) == pytest.approx(math.log(model.loss_opt(T)), abs=1e-6)


def test_plans_keep_to_the_budget_and_meet_their_prediction():
    model = MODEL.truncate(20)
    plans = budget.plans(model, 1e8, HORIZON, 1)
    for plan in plans.values():
        assert plan.grid * plan.n * plan.T_n + (plan.n < plan.M) * plan.M * plan.T_M <= 1e8
        gap = budget.simulated_gap(model, plan, draws=2000, seed=1).mean()
        assert gap == pytest.approx(budget.predicted_gap(model, plan), rel=0.1)
    size = {name: budget.predicted_gap(model, plan) for name, plan in plans.items()}
    assert size["drift added"] < size["as printed"] < size["drift left out"]


def test_grid_search_finds_the_best_rate_of_the_whole_grid():
    plan, model = budget.Plan(30, 3, 30, 3, grid=5), MODEL.truncate(8)
    draws, offsets = widths.sketches(model, 30, 3, draws=40, seed=2), budget.stream(2).random(40)
    least = [min(draws.loss_at(1 + (j + offset) / 5)[i] for j in range(5)) for i, offset in enumerate(offsets)]
    expected = np.abs(np.array(least) - draws.loss_limit)
    assert budget.simulated_gap(model, plan, draws=40, seed=2) == pytest.approx(expected)


@pytest.mark.parametrize(("amount", "message"), [(100, "must pay for"), (1e15, "must be at most")])
def test_budgets_out_of_reach(amount, message):
    with pytest.raises(ValueError, match=message):
        budget.plans(MODEL, amount, HORIZON, 1)
