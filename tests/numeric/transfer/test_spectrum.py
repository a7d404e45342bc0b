"""Spectrum against the paper's matrices, pair-by-pair sums, and cases that can be solved by hand."""

import math
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.spectrum import Spectrum

SINGLE_SUMS = ("eta_opt", "edge_gap", "loss_opt", "curvature")
DOUBLE_SUMS = ("bias_coefficient", "fluctuation_norm", "sigma_eta", "sigma_loss")

mp = mpmath.MPContext()
mp.dps = 300


def number(value):
    value = Fraction(str(value))
    return mp.mpf(value.numerator) / value.denominator


def agree(value, expected, digits):
    return abs(mp.convert(value) - expected) <= abs(mp.convert(expected)) * mp.mpf(10) ** (1 - digits)


def single_sums(model, lam, w, T):
    """Term by term, after Newton steps that would repair a poor root and move away from a wrong one."""
    eta = mp.convert(model.eta_opt(T, digits=50))

    def S(j, m):
        return mp.fsum(b * x**j * (1 - eta * x) ** m for x, b in zip(lam, w, strict=True))

    for _ in range(2):
        eta += S(1, 2 * T - 1) / ((2 * T - 1) * S(2, 2 * T - 2))
    values = eta, 2 / max(lam) - eta, S(0, 2 * T) / 2, T * (2 * T - 1) * S(2, 2 * T - 2)
    return dict(zip(SINGLE_SUMS, values, strict=True))


def pair_sums(lam, w, eta, T, curvature):
    """The closed forms of Eqs. 43 and 56, and the divided difference of λ r^(2T−1), pair by pair."""
    m, Q, H2, F2 = 2 * T - 1, 0, 0, 0
    modes = [(x, b, 1 - eta * x, (1 - eta * x) ** (m - 1)) for x, b in zip(lam, w, strict=True)]
    for lx, wx, x, px in modes:
        Q += T * m * wx * lx**2 * px
        for ly, wy, y, py in modes:
            if lx == ly:
                B, Phi, K = T * m * px, 2 * T * px * x, px * (x - m * eta * lx)
            else:
                B = (px * x**2 - 2 * T * x * py * y + m * py * y**2) / (x - y) ** 2
                Phi, K = (px * x**2 - py * y**2) / (x - y), (lx * px * x - ly * py * y) / (lx - ly)
            Q += lx * ly * wy * B
            H2 += lx * wx * ly * wy * (eta * Phi) ** 2
            F2 += 2 * lx * wx * ly * wy * K**2
    return dict(zip(DOUBLE_SUMS, (Q, mp.sqrt(H2), T * mp.sqrt(F2) / curvature, mp.sqrt(H2 / 2)), strict=True))


def check(model, lam, w, T, single_digits=15, double_digits=12):
    expected = single_sums(model, lam, w, T)
    expected |= pair_sums(lam, w, expected["eta_opt"], T, expected["curvature"])
    for name, value in expected.items():
        digits = single_digits if name in SINGLE_SUMS else double_digits
        assert agree(getattr(model, name)(T, digits=digits), value, digits), name


@pytest.mark.parametrize("T", [1, 2, 4])
def test_double_sums_match_the_papers_matrices(T):
    eigenvalues, weights = ["0.3", 2.5, 0, "0.3", 1.1], [1, "1/7", 2, 0.5, 0]
    model = Spectrum(eigenvalues, weights)
    eta = mp.convert(model.eta_opt(T, digits=50))
    Sigma, b = mp.diag([number(x) for x in eigenvalues]), mp.matrix([mp.sqrt(number(x)) for x in weights])
    D, M = mp.eye(5) - eta * Sigma, 2 * T - 2

    def trace(A):
        return sum(A[i, i] for i in range(5))

    def words(A, m):
        return sum((A ** (m - j) * b * b.T * A**j for j in range(m + 1)), mp.zeros(5))

    Q_F = sum((math.comb(2 * T - 1, m) * (-eta) ** m * words(Sigma, m) for m in range(2 * T)), mp.zeros(5))
    Q_L = sum((math.comb(2 * T, m) * (-eta) ** m * words(Sigma, m - 1) for m in range(1, 2 * T + 1)), mp.zeros(5)) / 2
    second = (b.T * Sigma**2 * D**M * b)[0]
    Q = math.comb(2 * T, 2) * second
    Q += sum((i + 1) * trace(Sigma * D ** (M - i)) * (b.T * Sigma * D**i * b)[0] for i in range(M + 1))
    H = eta * mp.sqrt(trace((Sigma * words(D, 2 * T - 1)) ** 2))
    sigma_eta = mp.sqrt(2 * trace((Sigma * Q_F) ** 2)) / ((2 * T - 1) * second)
    for name, value in zip(DOUBLE_SUMS, (Q, H, sigma_eta, mp.sqrt(2 * trace((Sigma * Q_L) ** 2))), strict=True):
        for digits in (12, 30):
            assert agree(getattr(model, name)(T, digits=digits), value, digits), name


@given(
    st.integers(0, 2**32),
    st.sampled_from([2, 3, 20]),
    st.sampled_from([1e-9, 0.1, 1, 20]),
    st.sampled_from([1e-150, 1, 1e150]),
    st.sampled_from([1, 2, 9, 70, 1000, 10**9, 10**100]),
)
def test_random_spectra_match_pair_by_pair(seed, d, spread, scale, T):
    rng = np.random.default_rng(seed)
    eigenvalues, weights = scale * 10 ** rng.uniform(-spread, spread, d), 10 ** rng.uniform(-8, 8, d)
    check(Spectrum(eigenvalues, weights), [*map(number, eigenvalues)], [*map(number, weights)], T)


@pytest.mark.parametrize(("alpha", "beta", "T"), [("1.1", "1.25", 300), ("2", "3", 10**12), ("1.5", "300.5", 10**4)])
def test_a_truncation_stays_exact(alpha, beta, T):
    lam, w = ([mp.mpf(k) ** -number(exponent) for k in range(1, 21)] for exponent in (alpha, beta))
    check(PowerLaw(alpha, beta).truncate(20), lam, w, T, single_digits=80, double_digits=30)


def test_a_steep_truncation_is_the_whole_model():
    whole = PowerLaw("8.5", "9.5")
    cut = whole.truncate(10**4)
    for name in SINGLE_SUMS + DOUBLE_SUMS:
        assert agree(
            getattr(cut, name)(10**6), getattr(whole, name)(10**6, digits=16), 15 if name in SINGLE_SUMS else 12
        )


@pytest.mark.parametrize(("low", "T"), [(0, 10), (0, 300), (0.5, 300), (0.99, 10)])
def test_a_large_spectrum_keeps_its_digits(low, T):
    """The default digits come from doubles and compressed nodes, the others from the exact entries."""
    rng = np.random.default_rng(1)
    model = Spectrum(rng.uniform(low, 1, 4000), rng.random(4000))
    for name in SINGLE_SUMS:
        assert agree(getattr(model, name)(T), getattr(model, name)(T, digits=30), 15), name
    assert agree(model.bias_coefficient(T), model.bias_coefficient(T, digits=14), 12)


def test_compression_matches_the_uncompressed_convolution():
    rng = np.random.default_rng(2)
    lam, w, T, eta = rng.random(50_000) ** 3, rng.random(50_000), 100, 1.9
    M, r = 2 * T - 2, 1 - eta * lam
    power, A, B = np.ones_like(r), [], []
    for _ in range(M + 1):
        A.append(lam @ power)
        B.append((lam * w) @ power)
        power = power * r
    Q = math.comb(2 * T, 2) * (w * lam**2) @ r**M + math.fsum((i + 1) * A[M - i] * B[i] for i in range(M + 1))
    assert agree(Spectrum(lam, w).bias_coefficient(T, eta), Q, 12)


def test_target_in_one_eigenspace():
    model = Spectrum([1, "1/2", 1], [0.25, 0, 0.75])
    assert (model.eta_opt(2), model.edge_gap(2), model.loss_opt(2), model.curvature(2)) == (1, 1, 0, 0)
    assert model.sigma_loss(2) == model.loss_derivative(1, 2, 3) == 0
    assert agree(model.bias_coefficient(2), 0.125, 12)
    assert agree(model.sigma_eta(1), mp.sqrt(2), 12)
    with pytest.raises(ValueError, match=r"undefined at T = 2: .* one eigenspace"):
        model.sigma_eta(2)
    assert Spectrum([3], [1]).loss_opt(10**100) == Spectrum([3], [1]).fluctuation_norm(10**100) == 0


@pytest.mark.parametrize("T", [3, 500, 10**100])
def test_top_eigenvalue_without_weight(T):
    eigenvalues, weights = [1, 0.3, 0.1], [0, 1, 1]
    model = Spectrum(eigenvalues, weights)
    assert model.edge_gap(T) < 0
    check(model, [*map(number, eigenvalues)], weights, T)


def test_two_modes_at_the_longest_horizon():
    model, T = Spectrum([1, 0.5], [1, 2]), 10**100
    assert agree(model.eta_opt(T, digits=50), mp.mpf(4) / 3, 140)
    assert agree(model.loss_opt(T, digits=50), 1.5 / mp.mpf(3) ** (2 * T), 50)


def test_exact_zeros_are_found_or_refused():
    balanced = Spectrum([1, 3], [3, 1])
    assert balanced.loss_derivative(0.5, 10) == 0
    assert Spectrum([1, 0.75, 0.25], [0, 1, 3]).edge_gap(7) == 0
    with pytest.raises(ValueError, match="cannot be told from 0"):
        balanced.loss_derivative(0.5, 10**6)


def test_a_target_that_cannot_be_learned():
    model = Spectrum([0, 1], [3, 0])
    assert agree(model.loss(5, 7), 1.5, 15)
    assert model.loss_derivative(5, 7) == model.bias_coefficient(7, 1) == model.fluctuation_norm(7, 1) == 0
    with pytest.raises(ValueError, match="no learning rate is optimal"):
        model.eta_opt(7)


@pytest.mark.parametrize("entries", [[1.1], ["1.1"], [Fraction(11, 10)], np.array([1.1]), np.float32([1.1])])
def test_entries_mean_their_decimals(entries):
    model = Spectrum(entries, entries)
    assert model == Spectrum(["11/10"], ["11/10"])
    assert agree(model.loss(1, 5, digits=100), number("0.55e-10"), 100)


def test_entries_that_doubles_cannot_hold():
    eigenvalues, weights = [1, 1 + Fraction(1, 10**30), "1e-400"], ["1e-400", 5e-324, 1]
    model = Spectrum(eigenvalues, weights)
    expected = single_sums(model, [*map(number, eigenvalues)], [*map(number, weights)], 5)
    assert all(agree(getattr(model, name)(5), value, 15) for name, value in expected.items())


def test_spectra_are_values():
    source = np.array([0.5, 2.0])
    model, cut = Spectrum(source, [1, "1/3"]), PowerLaw(2, 1.25).truncate(10**6)
    source[0] = 7
    assert repr(model) == "Spectrum(eigenvalues=[0.5, 2], weights=[1, '1/3'])"
    assert repr(cut) == "PowerLaw(alpha=2, beta=1.25).truncate(d=1000000)"
    assert len(pickle.dumps(cut)) < 1000
    assert {model, cut} == {pickle.loads(pickle.dumps(model)), pickle.loads(pickle.dumps(cut))}
    assert model.weights.dtype == np.float64
    with pytest.raises(ValueError, match="read-only"):
        model.eigenvalues[0] = 1


def test_simulate_measures_gaps_from_the_models_own_limit():
    model = PowerLaw(2, 1.25).truncate(50)
    draws = model.simulate(n=10**8, T=5, draws=2000, seed=1)
    assert np.std(draws.eta) * 1e4 == pytest.approx(float(model.sigma_eta(5)), rel=0.07)
    assert np.sqrt(np.mean(draws.a**2)) * 1e4 == pytest.approx(float(model.sigma_loss(5)), rel=0.07)


@pytest.mark.parametrize(
    ("eigenvalues", "weights", "message"),
    [
        ([1, -0.5], [1, 1], r"eigenvalues\[1\] = -0.5: .* at least 0"),
        ([1, 2, 3], np.array([1, 1, np.nan]), r"weights\[2\] = nan"),
        ([1, "x"], [1, 1], r"eigenvalues\[1\] = x"),
        ([1, True], [1, 1], r"eigenvalues\[1\] = True"),
        ([10**400], [1], r"eigenvalues\[0\] = 1e400: must be at most"),
        ([1, 2], [1], r"weights\[1\] is missing"),
        ([], [], "eigenvalues has no entries"),
        (range(10**12), [1], "eigenvalues has too many entries"),
        (np.eye(2), [1, 1], "one-dimensional"),
        (1, 1, "one-dimensional"),
    ],
)
def test_bad_input_is_named(eigenvalues, weights, message):
    with pytest.raises(ValueError, match=message) as caught:
        Spectrum(eigenvalues, weights)
    assert "\n" not in str(caught.value)
