"""The whole domain, edges included: two precisions agree, and so do routes that share no method."""

import math
from fractions import Fraction

import gmpy2
import mpmath
import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bigtheta import PowerLaw, Spectrum
from bigtheta.numeric.brackets.eta import eta_bracket
from bigtheta.numeric.inputs import real

mp = mpmath.MPContext()
mp.dps = 700

FEWER = settings(max_examples=settings().max_examples // 3)


def sizes(low, high):
    """Spread evenly over the decades from 10^low to 10^high."""
    return st.builds(lambda m, e: Fraction(m, 10) * Fraction(10) ** e, st.integers(10, 99), st.integers(low, high - 1))


exponents = st.one_of(sizes(-2, 1), sizes(-20, 2), st.sampled_from([1, 19, 999])).map(lambda excess: 1 + excess)
horizons = st.one_of(st.sampled_from([1, 2, 10**100]), sizes(0, 4).map(int), sizes(0, 100).map(int))
rates = st.one_of(st.sampled_from([0, 1, 2]), sizes(-1, 0), sizes(-110, 0), sizes(-110, 0).map(lambda gap: 2 - gap))
scales = st.sampled_from([1, 1, Fraction(1, 10**150), 10**150, Fraction(1, 10**400)])
entries = st.one_of(
    st.sampled_from([0, 1, Fraction(1, 2)]), sizes(-2, 0), sizes(-60, 0), sizes(-40, -1).map(lambda gap: 1 - gap)
)


@st.composite
def spectra(draw, most=24):
    """With zeros, repeated and nearly repeated eigenvalues, and at least one mode to learn."""
    modes = [(draw(entries) or 1, draw(entries) or 1), *draw(st.lists(st.tuples(entries, entries), max_size=most - 1))]
    scale, mass = draw(scales), draw(scales)
    return [scale * Fraction(lam) for lam, _ in modes], [mass * Fraction(weight) for _, weight in modes]


def exact(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction | int) else mp.convert(x)


def assert_close(value, expected, digits):
    assert abs(exact(value) - exact(expected)) <= abs(exact(expected)) * mp.mpf(10) ** (1 - digits)


def assert_precisions_agree(method, *arguments, digits, more):
    assert_close(method(*arguments, digits=digits), method(*arguments, digits=digits + more), digits)


@given(exponents, exponents, horizons, rates | sizes(0, 30), st.integers(0, 20), st.integers(1, 60))
def test_single_sums_of_a_power_law(alpha, beta, T, eta, order, digits):
    model = PowerLaw(alpha, beta)
    assert_precisions_agree(
        *((model.loss_derivative, eta, T, order) if order else (model.loss, eta, T)), digits=digits, more=25
    )
    for method in (model.eta_opt, model.edge_gap, model.loss_opt, model.curvature):
        assert_precisions_agree(method, T, digits=digits, more=25)


@FEWER
@given(exponents, exponents, horizons, rates, st.sampled_from([3, 12, 12, 14]), st.integers(0, 2))
def test_double_sums_of_a_power_law(alpha, beta, T, eta, digits, which):
    model = PowerLaw(alpha, beta)
    call = [(model.bias_coefficient, T, eta), (model.fluctuation_norm, T, eta or None), (model.sigma_eta, T)][which]
    assert_precisions_agree(*call, digits=digits, more=max(3, 15 - digits))


@given(exponents, exponents, horizons)
def test_the_optimum_lies_in_its_certified_bracket(alpha, beta, T):
    assume(max(alpha, beta) <= 100)
    lower, upper = eta_bracket(alpha, beta, T, digits=12)
    assert lower < 2 - real("gap", PowerLaw(alpha, beta).edge_gap(T, digits=20)) < upper


@FEWER
@given(sizes(0, 2), sizes(1, 2), st.integers(1, 300), rates)
def test_a_steep_power_law_is_its_truncation(alpha, beta, T, eta):
    """The modes past the 400th have eigenvalues below 400^−11 and weights below 400^−(α + 20)."""
    model = PowerLaw(alpha + 10, alpha + beta + 20)
    cut = model.truncate(400)
    assert_close(model.loss(eta, T, digits=20), cut.loss(eta, T, digits=22), 20)
    assert_close(model.fluctuation_norm(T, eta), cut.fluctuation_norm(T, eta, digits=14), 12)
    for name in ("edge_gap", "curvature", "bias_coefficient", "sigma_eta"):
        assert_close(getattr(model, name)(T, digits=12), getattr(cut, name)(T, digits=14), 12)


@given(spectra(), horizons, rates | sizes(0, 30), st.integers(0, 3), st.integers(1, 40))
def test_single_sums_of_a_spectrum_are_the_literal_ones(spectrum, T, eta, order, digits):
    model, eta = Spectrum(*spectrum), eta / max(spectrum[0])

    def derivative(order, eta):
        m = max(0, 2 * T - order)
        terms = (exact(w * (-lam) ** order) * exact(1 - eta * lam) ** m for lam, w in zip(*spectrum, strict=True))
        return math.perm(2 * T, order) * mp.fsum(terms) / 2

    found = model.loss_derivative(eta, T, order, digits=digits) if order else model.loss(eta, T, digits=digits)
    assert_close(found, derivative(order, eta), digits)
    best, step = real("eta", model.eta_opt(T, digits=digits)), Fraction(10, 10**digits)
    assert derivative(1, best * (1 - step)) < 0 < derivative(1, best * (1 + step))
    for method in (model.loss_opt, model.curvature):
        assert_precisions_agree(method, T, digits=digits, more=25)


@given(spectra(most=6), horizons, rates | sizes(0, 2), st.sampled_from([12, 12, 25]))
def test_double_sums_of_a_spectrum_are_those_over_pairs(spectrum, T, eta, digits):
    model, eta, m = Spectrum(*spectrum), eta / max(spectrum[0]), 2 * T - 1
    modes = [(exact(lam), exact(w), 1 - eta * lam) for lam, w in zip(*spectrum, strict=True)]
    powers = {r: (exact(r) ** (m - 1), exact(r) ** m, exact(r) ** (m + 1)) for _, _, r in modes}

    def first(x, y):
        """The divided difference of r^2T at x, y."""
        return (m + 1) * powers[x][1] if x == y else (powers[x][2] - powers[y][2]) / exact(x - y)

    def second(x, y):
        """And at x, x, y."""
        return math.comb(m + 1, 2) * powers[x][0] if x == y else (first(x, x) - first(x, y)) / exact(x - y)

    pairs = [(lam * w, x, *other) for lam, w, x in modes for other in modes]
    H = exact(eta) * mp.sqrt(mp.fsum(mu * lam * w * first(x, y) ** 2 for mu, x, lam, w, y in pairs))
    Q = mp.fsum(
        [mu * lam * second(x, y) for mu, x, lam, _, y in pairs] + [w * lam**2 * second(x, x) for lam, w, x in modes]
    )
    assert_close(model.fluctuation_norm(T, eta, digits=digits), H, digits)
    assert_close(model.bias_coefficient(T, eta, digits=digits), Q, digits)


@given(spectra(), horizons, st.sampled_from(["bias_coefficient", "sigma_loss", "sigma_eta"]))
def test_double_sums_at_the_optimum_of_a_spectrum(spectrum, T, name):
    model = Spectrum(*spectrum)
    assume(name != "sigma_eta" or model.curvature(T))
    assert_precisions_agree(getattr(model, name), T, digits=12, more=6)


@FEWER
@given(st.integers(0, 99), st.sampled_from([1e-12, 0.01, 1, 30]), st.sampled_from([0, 1, 60]), horizons)
def test_crowded_spectra(seed, spread, weight_spread, T):
    """Enough modes for sums in doubles and for compression."""
    rng = np.random.default_rng(seed)
    model = Spectrum(rng.lognormal(0, spread, 1100), rng.lognormal(0, weight_spread, 1100))
    for method in (model.eta_opt, model.loss_opt, model.curvature):
        assert_precisions_agree(method, T, digits=15, more=10)
    assert_precisions_agree([model.bias_coefficient, model.sigma_eta][seed % 2], T, digits=12, more=3)


def test_global_precisions_change_nothing():
    def results():
        models = PowerLaw("1.37", "2.9"), PowerLaw("1.37", "2.9").truncate(30)
        return [(m.loss(1.3, 7, digits=30), m.edge_gap(10**40), m.sigma_eta(7, digits=14)) for m in models]

    with mpmath.workdps(2), gmpy2.context(precision=4, round=gmpy2.RoundUp):
        meddled = results()
    assert meddled == results()
