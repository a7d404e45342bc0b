"""PowerLaw against outside values, zeta expansions, and its own large-T laws."""

import json
import math
import pickle
from fractions import Fraction
from functools import cache
from pathlib import Path

import gmpy2
import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.numeric.transfer.power_law import PowerLaw

REFERENCE = json.loads((Path(__file__).parents[2] / "reference" / "transfer.json").read_text())
DOUBLE_SUMS = ("bias_coefficient", "fluctuation_norm", "sigma_eta", "sigma_loss")
EDGES = [("1.000001", "1.000001"), ("1.01", "20"), ("20", "1.01"), ("20", "20"), ("2", "3")]

mp = mpmath.MPContext()
mp.dps = 250

exponents = st.fractions(min_value=Fraction(101, 100), max_value=20, max_denominator=100)
horizons = st.builds(lambda mantissa, power: mantissa * 10**power, st.integers(1, 9), st.integers(0, 99))


def number(value):
    value = Fraction(value)
    return mp.mpf(value.numerator) / value.denominator


def agree(value, expected, digits):
    return abs(mp.convert(value) - expected) <= abs(mp.convert(expected)) * mp.mpf(10) ** (1 - digits)


@cache
def zeta(u):
    return mp.zeta(number(u))


def by_zeta(model, u, m, eta):
    """Σ_{k≥1} k^-u (1 − η k^-α)^m by the binomial theorem."""
    return mp.fsum(math.comb(m, i) * (-eta) ** i * zeta(u + i * model.alpha) for i in range(m + 1))


def row_id(row):
    return "-".join(map(str, [row["quantity"], *row["params"].values()]))


def evaluate(row, **options):
    params = row["params"]
    return getattr(PowerLaw(params["alpha"], params["beta"]), row["quantity"])(T=params["T"], **options)


@pytest.mark.parametrize("row", REFERENCE, ids=row_id)
def test_reference_values(row):
    expected, double = mp.mpf(row["value"]), row["quantity"] in DOUBLE_SUMS
    assert agree(evaluate(row), expected, 12 if double else 15)
    if not double or row["params"]["T"] <= 10 or (row["params"]["T"], row["params"]["beta"]) == (1000, "4"):
        digits = min(row["digits"], 30 if double else 40)
        assert agree(evaluate(row, digits=digits), expected, digits)


@pytest.mark.parametrize(("alpha", "beta"), EDGES)
@pytest.mark.parametrize("eta", ["0", "1e-30", "0.5", "1", "1.9", "2", "2.2", "4", "1048576", "1e100"])
def test_loss_and_derivatives_match_zeta_expansions(alpha, beta, eta):
    model = PowerLaw(alpha, beta)
    for T in (1, 6):
        assert agree(model.loss(eta, T, digits=60), by_zeta(model, model.beta, 2 * T, number(eta)) / 2, 60)
    for order in (1, 2, 3):
        total = by_zeta(model, model.beta + order * model.alpha, 12 - order, number(eta))
        expected = (-1) ** order * math.perm(12, order) * total / 2
        assert agree(model.loss_derivative(eta, 6, order, digits=40), expected, 40)
    assert model.loss_derivative(eta, 1, order=3) == 0


@pytest.mark.parametrize(("alpha", "beta"), EDGES)
@pytest.mark.parametrize("eta", [0, "0.3", 1, 2, None])
def test_double_sums_match_the_papers_finite_sums(alpha, beta, eta):
    model, T = PowerLaw(alpha, beta), 3
    rate = mp.convert(model.eta_opt(T, digits=60)) if eta is None else number(eta)
    a, b, M = model.alpha, model.beta, 2 * T - 2
    U = [by_zeta(model, a + b, n, rate) for n in range(2 * M + 3)]
    Q = math.comb(2 * T, 2) * by_zeta(model, b + 2 * a, M, rate)
    Q += sum((i + 1) * by_zeta(model, a, M - i, rate) * U[i] for i in range(M + 1))
    H = rate * mp.sqrt(sum(U[r + s] * U[2 * M + 2 - r - s] for r in range(M + 2) for s in range(M + 2)))
    for digits in (12, 30):
        assert agree(model.bias_coefficient(T, eta, digits=digits), Q, digits)
        assert agree(model.fluctuation_norm(T, eta, digits=digits), H, digits)


def test_a_thousand_digits():
    wide = mpmath.MPContext()
    wide.dps = 1020
    eta = wide.zeta(6) / wide.zeta(8)
    assert abs(wide.convert(PowerLaw(2, 4).eta_opt(1, digits=1000)) / eta - 1) < wide.mpf("1e-999")


@pytest.mark.parametrize("T", [1, 10, 10**4, 10**100])
def test_derivative_keeps_its_digits_next_to_the_root(T):
    model = PowerLaw("1.5", "1.25")
    root = mp.convert(model.eta_opt(T, digits=100))
    offset = mp.mpf("1e-60") / T
    assert agree(model.loss_derivative(root + offset, T, digits=20), offset * model.curvature(T, digits=25), 20)


@given(exponents, exponents, horizons, st.fractions(Fraction(1, 50), 2, max_denominator=50))
def test_tail_sums_obey_their_recurrence(alpha, u, m, eta):
    """W_u(m + 1) = W_u(m) − η W_(u+α)(m), each side at another precision and so often by another method."""
    model = PowerLaw(alpha, 2)
    after, before = (mp.convert(model.tail_sum(u, n, eta, digits=140)) for n in (m + 1, m))
    assert agree(number(eta) * model.tail_sum(u + alpha, m, eta, digits=25), before - after, 25)


@pytest.mark.parametrize("m", [0, 1, 50, 1000, 20_000])
def test_steep_tail_sum_matches_term_by_term(m):
    expected = mp.fsum(mp.mpf(k) ** -60 * (1 - number("1.5") / k**2) ** m for k in range(2, 200))
    assert agree(PowerLaw(2, 2).tail_sum(60, m, "1.5", digits=30), expected, 30)


@given(exponents, exponents, horizons)
def test_two_precisions_agree(alpha, beta, T):
    model = PowerLaw(alpha, beta)
    for quantity in (model.eta_opt, model.edge_gap, model.loss_opt, model.curvature):
        assert agree(quantity(T), quantity(T, digits=45), 15)
    assert agree(2 - mp.convert(model.eta_opt(T)), model.edge_gap(T, digits=45), 15)


@pytest.mark.parametrize(("alpha", "beta", "T"), [("1.01", 20, 10**8), (20, "1.01", 10**8), ("1.001", "1.001", 10**5)])
def test_doubles_agree_with_multiple_precision(alpha, beta, T):
    model = PowerLaw(alpha, beta)
    for quantity in (model.bias_coefficient, model.fluctuation_norm, model.sigma_eta):
        assert agree(quantity(T), quantity(T, digits=14), 12)


@pytest.mark.parametrize(("alpha", "beta"), [("2", "1.5"), ("3", "2"), ("2", "39"), ("1.5", "30")])
def test_the_longest_horizon_meets_the_leading_terms(alpha, beta):
    model, T = PowerLaw(alpha, beta), 10**100
    a, rho, s, x = number(alpha), number(model.rho), number(model.s), mp.mpf(4 * T)
    G = mp.gamma(rho + 1) / a
    assert agree(model.edge_gap(T), ((rho + 1) * mp.log(x) - mp.log(G)) / (2 * T), 15)
    assert agree(model.loss_opt(T), mp.gamma(rho) / (2 * a) * x**-rho, 15)
    assert agree(model.curvature(T), G / 8 * x ** (1 - rho), 15)
    if rho < 1:
        Q, variance = G / 4 * x ** (1 - rho), 8
        H2 = G**2 * (1 + 1 / rho + mp.sqrt(mp.pi) * mp.gamma(-rho) / mp.gamma(0.5 - rho)) * x ** (-2 * rho)
    else:
        Z = zeta(model.beta - model.alpha)
        Q, H2 = Z * mp.gamma(s) / (4 * a) * x**-s, 2 * Z * G * (2 * x) ** -(rho + 1)
        variance = 2 ** (1 - rho) * a * Z * mp.gamma(rho + 3) / mp.gamma(rho + 1) ** 2 * x ** (rho - 3)
    assert agree(model.bias_coefficient(T), Q, 12)
    assert agree(model.fluctuation_norm(T), mp.sqrt(H2), 12)
    assert agree(model.sigma_eta(T), mp.sqrt(variance), 12)


@pytest.mark.parametrize("T", [10**3, 10**100])
def test_past_the_edge_the_first_mode_is_the_loss(T):
    assert agree(PowerLaw(2, 3).loss("2.5", T, digits=50), mp.mpf(1.5) ** (2 * T) / 2, 50)


@pytest.mark.parametrize("dps", [5, 500])
def test_global_precision_changes_nothing(dps):
    def results():
        models = PowerLaw("1.1", 3), PowerLaw("1.1", 3).truncate(50)
        names = ("eta_opt", "edge_gap", "loss_opt", "curvature", *DOUBLE_SUMS)
        return [getattr(model, name)(500) for model in models for name in names]

    expected = results()
    with mpmath.workdps(dps), gmpy2.context(precision=dps):
        assert results() == expected
        assert (mpmath.mp.dps, gmpy2.get_context().precision) == (dps, dps)
    assert {type(value) for value in expected} == {mpmath.mpf}


def test_models_are_values():
    model = PowerLaw(1.1, "4/3")
    assert (model.alpha, model.rho, model.s) == (Fraction(11, 10), Fraction(10, 33), Fraction(1, 11))
    assert repr(model) == "PowerLaw(alpha=1.1, beta='4/3')"
    assert len({model, PowerLaw("1.1", Fraction(4, 3)), pickle.loads(pickle.dumps(model)), PowerLaw(2, 2)}) == 2
    with pytest.raises(AttributeError, match="cannot be changed"):
        model.alpha = 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: PowerLaw(1, 2), "alpha = 1: .* above 1"),
        (lambda model: PowerLaw(2, math.nan), "beta = nan"),
        (lambda model: model.loss(-1, 5), "eta = -1: .* at least 0"),
        (lambda model: model.eta_opt(0), "T = 0"),
        (lambda model: model.eta_opt(5, digits=1001), "digits = 1001"),
        (lambda model: model.sigma_eta(5, digits=31), "digits = 31: .* to 30"),
        (lambda model: model.bias_coefficient(5, "2.1"), "eta = 2.1: .* at most 2"),
        (lambda model: model.loss_derivative(1, 5, 0), "order = 0"),
        (lambda model: model.tail_sum(1, 5, 1), "u = 1"),
        (lambda model: model.truncate(10**7), "d = 1e7"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(PowerLaw(2, 3))
