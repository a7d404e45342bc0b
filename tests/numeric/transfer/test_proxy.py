import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import chi2, ks_2samp

from bigtheta import PowerLaw, Spectrum
from bigtheta.numeric.transfer.proxy import Proxy
from bigtheta.numeric.transfer.shift_law import ShiftLaw


def one_mode_within(n, distance):
    """With one mode of eigenvalue 1, η_n = n/χ²_n for every T, and c_n = ½ (1 − η_n)^2T."""
    return chi2.sf(n / (1 + distance), n) - (chi2.sf(n / (1 - distance), n) if distance < 1 else 0)


@pytest.mark.parametrize("T", [1, 3])
def test_one_mode_against_its_exact_law(T):
    proxy = Proxy(Spectrum([1], [1]), T, draws=4000)
    low, high = proxy.distance(5).interval
    assert low < brentq(lambda x: one_mode_within(5, x) - 0.9, 0, 99) < high
    low, high = proxy.width(0.2 ** (2 * T) / 2).interval
    assert low <= next(n for n in range(1, 999) if one_mode_within(n, 0.2) >= 0.9) <= high < 1.6 * low


def test_the_mean_shift_against_exact_values():
    """For Σ = I and T = 1, η_n = n/(χ²_n + χ²_(d−1)), whose mean is 1 − (d − 3)/n + …"""
    for d in (1, 50):
        law = ShiftLaw.of(Spectrum([1] * d, [1] * d), 1)
        assert (law.mu, law.sigma) == pytest.approx((3 - d, 2**0.5), rel=1e-4)


@pytest.mark.parametrize(
    ("spectrum", "T"), [(PowerLaw(2, 1.25).truncate(20), 10), (Spectrum(np.linspace(0.5, 1, 60), np.ones(60)), 3)]
)
def test_the_formula_agrees_with_simulation_where_it_answers(spectrum, T):
    formula, simulation = Proxy(spectrum, T, method="formula"), Proxy(spectrum, T, draws=2000)
    n = int(formula.law.least_width) + 1
    assert formula.distance(n).value == pytest.approx(simulation.distance(n).value, rel=0.15)
    low, high = simulation.width("1%").interval
    assert low <= formula.width("1%").value <= high
    with pytest.raises(ValueError, match="formula does not hold"):
        formula.distance(n - 2)


def test_scale_and_order_do_not_matter():
    plain = Proxy(Spectrum([1, 0.5, 0], [1, 2, 3]), 4, method="formula")
    scaled = Proxy(Spectrum([0, 5e99, 1e100], [3e-50, 2e-50, 1e-50]), 4, method="formula")
    assert scaled.distance(1e4).value * 1e100 == pytest.approx(plain.distance(1e4).value)
    assert scaled.width("0.01%").value == pytest.approx(plain.width("0.01%").value, abs=1)


@pytest.mark.parametrize("eigenvalues", [np.arange(1, 3001) ** -1.1, np.linspace(0.5, 1, 3001)[1:]])
def test_a_lumped_tail_has_the_law_of_the_whole(eigenvalues):
    spectrum = Spectrum(eigenvalues, 1 / np.arange(1, 3001))
    proxy = Proxy(spectrum, 4, draws=3000)
    assert proxy.method == "simulation with a lumped tail"
    assert ks_2samp(proxy.simulate(20).eta, spectrum.simulate(20, 4, 600, seed=1).eta).pvalue > 1e-3


def test_a_degenerate_target_has_no_formula_and_no_relative_excess():
    spectrum = Spectrum([1, 0.5], [1, 0])
    with pytest.raises(ValueError, match="one eigenspace"):
        Proxy(spectrum, 2, method="formula").width(1e-6)
    with pytest.raises(ValueError, match="without %"):
        Proxy(spectrum, 2).width("1%")


def test_the_default_draws_suffice_for_any_confidence():
    low, high = Proxy(Spectrum([1, 0.5], [1, 1]), 2, confidence=0.999).distance(1000).interval
    assert 0 < low < high < 1.3 * low
