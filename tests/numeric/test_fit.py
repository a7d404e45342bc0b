import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bigtheta import Continual, PowerLaw, fit_rate

STUDY = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "fit_coverage.py"))


def inside(value, interval):
    return interval[0] <= value <= interval[1]


def test_a_logarithm_is_told_from_a_smaller_power():
    T = np.geomspace(1e2, 1e4, 20)
    assert fit_rate(T, T / np.log(T), log=False).power == pytest.approx(0.852, abs=0.03)
    fit = fit_rate(T, T / np.log(T))
    assert (fit.power, fit.log_power) == pytest.approx((1, -1), abs=1e-6)


@pytest.mark.parametrize("top", [15, 40, 100])
def test_the_intervals_of_exact_values_hold_the_truth(top):
    T = [10**k for k in np.linspace(4, top, 12).astype(int).tolist()]
    fit = fit_rate(T, [Continual("0.6").lambda_opt(t) for t in T])
    assert inside(1, fit.power_interval)
    assert inside(-1, fit.log_power_interval)
    if top == 100:
        assert (fit.power, fit.log_power) == pytest.approx((1, -1), abs=1e-3)


def test_values_beyond_floats():
    T = [10**k for k in range(20, 101, 10)]
    fit = fit_rate(T, [PowerLaw(2, 21).loss_opt(t) for t in T])
    assert (fit.power, fit.log_power) == pytest.approx((-10, 0), abs=1e-6)


@pytest.mark.parametrize("log", [True, False])
def test_intervals_cover_95_percent_of_noisy_fits(log):
    rng, x = np.random.default_rng(0), np.repeat(np.geomspace(10, 1e6, 10), 3)
    fits = [
        fit_rate(x, x**-0.5 * np.log(x) ** log * np.exp(0.1 * rng.standard_normal(30)), log=log) for _ in range(1000)
    ]
    assert np.mean([inside(-0.5, fit.power_interval) for fit in fits]) == pytest.approx(0.95, abs=0.025)
    if log:
        assert np.mean([inside(1, fit.log_power_interval) for fit in fits]) == pytest.approx(0.95, abs=0.025)
    else:
        assert fits[0].log_power is None


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([2, 3, 4, 5], [1, 2, 3], "4 values and y has 3"),
        ([2, 3, 4], [1, 2, 3], "4 points"),
        ([1, 2, 3, 4], [1, 2, 3, 4], r"x\[0\] = 1: .* above 1"),
        (np.arange(2, 6), np.array([1, 2, np.nan, 4]), r"y\[2\] = nan"),
        ([2, 3, 4, 5], [1, -2, 3, 4], r"y\[1\] = -2"),
        (3, [1], "sequence"),
    ],
)
def test_bad_data_is_named(x, y, message):
    with pytest.raises(ValueError, match=message):
        fit_rate(x, y)


def noisy(y, spread, rng):
    return y * np.exp(spread * rng.standard_normal(len(y)))


@pytest.mark.parametrize(
    ("design", "kind", "log", "floor", "trials"),
    [
        ("6 points", "relative", True, False, 400),
        ("20 points", "additive", False, False, 400),
        ("20 points", "heavy tails", True, False, 400),
        ("8 × 5 replicates", "additive", True, False, 400),
        ("8 × 5 replicates", "shared", False, False, 400),
        ("steps 10 to 1,000", "shared", False, False, 200),
        ("8 × 5 replicates", "relative", False, True, 100),
        ("20 points", "relative", True, True, 100),
    ],
)
def test_coverage(design, kind, log, floor, trials):
    shares = STUDY["coverage"](STUDY["DESIGNS"][design], kind, log, floor, trials, seed=1)
    assert np.mean([*shares.values()]) == pytest.approx(0.95, abs=3 * (0.95 * 0.05 / trials) ** 0.5)


def test_few_points_give_the_textbook_interval():
    x = np.geomspace(0.01, 100, 6)
    y = noisy(x**2, 0.1, np.random.default_rng(0))
    line, fit = stats.linregress(np.log(x), np.log(y)), fit_rate(x, y, log=False)
    half = stats.t.ppf(0.975, 4) * line.stderr
    assert fit.power_interval == pytest.approx((line.slope - half, line.slope + half))
    assert fit.constant == pytest.approx(np.exp(line.intercept))


@given(st.floats(-1.5, -0.2), st.floats(0.05, 5), st.floats(-100, 100))
def test_exact_values_give_back_their_floor_in_any_unit(power, floor, decades):
    x, unit = np.geomspace(2, 1e4, 12), 10.0**decades
    fit = fit_rate(x, unit * (floor + 3 * x**power), log=False, floor=True)
    assert (fit.power, fit.floor / unit, fit.constant / unit) == pytest.approx((power, floor, 3), rel=1e-5)


def test_a_floor_that_is_not_there_is_not_found():
    x = np.geomspace(10, 1e5, 30)
    fit = fit_rate(x, noisy(x**-0.5, 0.02, np.random.default_rng(0)), log=False, floor=True)
    assert fit.floor_interval[0] == 0 < fit.floor_interval[1] < 0.1 * x[-1] ** -0.5


def test_replicates_expose_a_wrong_form():
    rng, x = np.random.default_rng(0), np.repeat(np.geomspace(10, 1e5, 5), 4)
    right, wrong = (fit_rate(x, noisy(floor + x**-0.5, 0.02, rng), log=False) for floor in (0, 0.01))
    assert wrong.lack_of_fit < 1e-6 < 0.01 < right.lack_of_fit
    assert "fit a floor" in wrong.notes[-1]


def test_repeating_a_row_adds_no_confidence():
    x = np.geomspace(10, 1e5, 12)
    y = noisy(x**-0.5, 0.1, np.random.default_rng(0))
    assert fit_rate(np.tile(x, 9), np.tile(y, 9)).power_interval == pytest.approx(fit_rate(x, y).power_interval)


def test_many_rows_are_binned_without_bias():
    x = np.arange(2.0, 50_000)
    fit = fit_rate(x, 2 * x / np.log(x), claim=lambda T: T / np.log(T))
    assert (fit.power, fit.log_power, fit.constant) == pytest.approx((1, -1, 2), abs=1e-9)
    assert fit.claim.outcome == "consistent"


def test_the_range_that_it_asks_for_does_tell_a_logarithm_from_a_power():
    rng = np.random.default_rng(0)

    def fits(decades):
        T = np.geomspace(1e2, 10 ** (2 + decades), round(10 * decades))
        return [fit_rate(T, noisy(T / np.log(T), 0.15, rng)) for _ in range(60)]

    doubts = [fit.ambiguity for fit in fits(2) if fit.ambiguity]
    assert len(doubts) > 50
    powers = {q: p for p, q in next(doubt for doubt in doubts if len(doubt.rates) == 3).rates}
    assert (powers[0], powers[-1]) == pytest.approx((0.85, 1), abs=0.06)
    more = np.median([doubt.more_decades for doubt in doubts])
    assert np.mean([fit.ambiguity is None for fit in fits(2 + more)]) > 0.85
    assert np.mean([fit.ambiguity is None for fit in fits(2 + more / 3)]) < 0.6


@pytest.mark.parametrize(
    ("rate", "spread", "floor", "usual", "at_least"),
    [
        (lambda T: T / np.log(T), 0.03, False, "consistent", 0.88),
        (lambda T: T / np.log(T), 1, False, "cannot tell", 0.88),
        (lambda T: T, 0.03, False, "rejected", 0.9),
        (lambda T: T**0.8, 0.03, False, "rejected", 0.7),
        (lambda T: T**1.2, 0.03, True, "rejected", 0.9),
    ],
)
def test_a_claimed_rate(rate, spread, floor, usual, at_least):
    rng, T, trials = np.random.default_rng(0), np.geomspace(1e2, 1e4, 20), range(10 if floor else 60)
    fits = [fit_rate(T, noisy(T / np.log(T), spread, rng), log=False, claim=rate, floor=floor) for _ in trials]
    outcomes = [fit.claim.outcome for fit in fits]
    assert outcomes.count(usual) >= at_least * len(outcomes)
    assert usual == "consistent" or "consistent" not in outcomes


@pytest.mark.parametrize("top", [4, 8, 30])
def test_lower_order_terms_do_not_reject_a_true_rate(top):
    T = [round(t) for t in np.geomspace(1e2, 10.0**top, 12)]
    best = [Continual("0.6", signal=10).lambda_opt(t) for t in T]
    assert fit_rate(T, best, claim=lambda t: t / np.log(t)).claim.outcome != "rejected"
    assert fit_rate(T, best, claim=lambda t: t**0.5).claim.outcome == "rejected"
    assert fit_rate(T, [t**-0.5 + 3 / t for t in T], claim=lambda t: t**-0.5).claim.outcome != "rejected"


def test_a_ratio_that_bends_is_not_called_level():
    T = np.geomspace(1e2, 1e4, 21)
    y = noisy(T * np.exp(0.02 * np.log(T / 1e3) ** 2), 0.005, np.random.default_rng(0))
    assert fit_rate(T, y, claim=lambda t: t).claim.outcome == "cannot tell"


@given(st.lists(st.tuples(st.floats(1.01, 1e12), st.floats(1e-30, 1e30)), min_size=5, max_size=30), st.booleans())
def test_any_data_gets_intervals_around_its_estimates(rows, floor):
    x, y = zip(*rows, strict=True)
    if len(set(np.round(np.log(x), 3))) > 3:
        fit = fit_rate(x, y, floor=floor, claim=lambda t: t)
        assert inside(fit.power, fit.power_interval)
        assert inside(fit.constant, fit.constant_interval)


@pytest.mark.parametrize("floor", [False, True])
def test_an_exponential_is_no_power(floor):
    T = np.geomspace(2, 1000, 12)
    assert fit_rate(T, np.exp(-T / 2), floor=floor, claim=lambda t: 1 / t).claim.outcome == "rejected"


def test_the_unit_of_x_does_not_move_the_interval_of_the_power():
    x = np.geomspace(1, 100, 15)
    y = noisy(1 + x**-0.3, 0.02, np.random.default_rng(0))
    near, far = (fit_rate(unit * x, y, log=False, floor=True).power_interval for unit in (1, 1e60))
    assert far == pytest.approx(near, rel=1e-2)
