import numpy as np
import pytest

from bigtheta import Continual, PowerLaw, fit_rate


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
