import mpmath
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational as R
from sympy import exp, log, sin, sqrt

from bigtheta.checks import Rate, quantity
from bigtheta.checks.judges import judge
from bigtheta.checks.judges.rates import leading
from bigtheta.checks.judges.rates.routes import by_numbers
from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.summation.expansion import asymptotics

x = sp.Symbol("x", positive=True)

TRUE = [
    (x / log(x) + sqrt(x), "~", x / log(x)),
    (x / log(7 * x), "~", x / log(x)),
    (sqrt(x + 1) - sqrt(x), "~", 1 / (2 * sqrt(x))),
    (sp.gamma(x + R(1, 3)) / sp.gamma(x), "~", x ** R(1, 3)),
    (sp.binomial(2 * x, x), "~", 4**x / sqrt(sp.pi * x)),
    (sp.erfc(x), "o", exp(-(x**2))),
    (-3 * x + 1, "Theta", x),
    (x ** R(1, 4) + 50, "Theta", x ** R(1, 4)),
    (log(x) ** 10, "o", x ** R(1, 10)),
    (exp(-x), "o", x**-50),
    (1 / log(x), "o", 1),
    (x, "O", x * log(x)),
    (x, "Omega", x / log(x)),
    (0, "O", 1 / x),
]
FALSE = [
    (x / log(x), "Theta", x ** R(852, 1000)),
    (x / log(x), "Theta", x),
    (x, "~", R(101, 100) * x),
    (x, "~", R(1000001, 1000000) * x),
    (x / log(7 * x), "~", R(101, 100) * x / log(x)),
    (-x, "~", x),
    (x, "o", x),
    (x * sqrt(log(x)), "O", x),
    (x ** R(1, 100), "O", log(x)),
    (exp(x), "O", x**50),
    (x, "Omega", x ** R(51, 50)),
    (0, "Theta", 1),
]
TRAPS = [  # (claim, truth): no need to decide these, but never wrongly
    ((log(log(x)), "O", 1), False),
    ((log(log(log(x))), "Theta", 1), False),
    ((1 + 1 / log(log(x)), "~", 1), True),
    ((1 + 1 / sqrt(log(x)), "Theta", 1), True),
    ((2 + sin(log(log(x))), "Theta", 1), True),
    ((2 + sin(log(log(x))), "~", 1), False),
    ((1 + sin(log(x)) / 10**6, "~", 1), False),
    ((1 + sin(2 * sp.pi * log(x) / log(10)) / 100, "~", 1), False),
    ((1 + x ** R(-1, 1000), "Theta", 1), True),
    ((1 + x ** R(-1, 50), "~", 1), True),
    ((1 + log(x) / 10**9, "O", 1), False),
    ((log(x) + 10**6 * sqrt(log(x)), "Theta", log(x)), True),
    ((1 + 10**6 * x ** R(-1, 50), "o", 1), False),
    ((1 + 100 * x ** R(-1, 100), "Theta", 1), True),
    ((1 + sqrt(x / 10**95), "O", 1), False),
    ((1 + sqrt(x / 10**110), "O", 1), False),
    ((1 + sqrt(x / 10**150), "O", 1), False),
    ((1 + 10**60 / sqrt(x), "Theta", 1), True),
    ((log(x) / (log(x) + 10**4), "Theta", 1), True),
    ((log(x) + 10**4, "O", 1), False),
    ((log(x) ** R(1, 100) * (1 + 50 / log(x)), "O", 1), False),
    ((log(x) ** 10, "O", x ** R(1, 100)), True),
    ((log(x) ** 10, "Omega", x ** R(1, 1000)), False),
    ((x ** R(1, 10**7), "O", 1), False),
    ((x ** R(1, 10**7), "O", log(x)), False),
    ((exp(sqrt(log(x))), "O", x ** R(1, 100)), True),
    ((x ** (1 / log(log(x))), "o", x ** R(1, 20)), True),
]


def in_numbers(part):
    try:
        return by_numbers(part, {}).verdict
    except Unsupported:
        return "undecided"


def hidden(expr):
    """The formula as a black box, which only whole numbers up to 1e100 can probe."""
    return quantity("f", x, numeric=lambda n, digits: mpmath.mpf(sp.S(expr).evalf(digits + 5, subs={x: n})))


@pytest.mark.parametrize(("claim", "truth"), [(c, True) for c in TRUE] + [(c, False) for c in FALSE], ids=str)
def test_each_route_decides_plain_rates(claim, truth):
    part = Rate(*claim, x)
    assert judge(part).verdict == in_numbers(part) == ("holds" if truth else "fails")


@pytest.mark.parametrize(("claim", "truth"), TRAPS, ids=str)
def test_traps_are_decided_by_leading_terms_and_never_wrongly_by_numbers(claim, truth):
    part, verdict = Rate(*claim, x), "holds" if truth else "fails"
    assert (judge(part).verdict, judge(part).evidence) == (verdict, "exact")
    assert in_numbers(part) in ("undecided", verdict)


@given(
    p=st.fractions(-5, 5, max_denominator=20),
    q=st.sampled_from([-2, -1, R(-1, 2), 0, R(1, 2), 1, 3]),
    gap=st.fractions(R(1, 4), 2, max_denominator=8),
    scale=st.integers(1, 20),
)
def test_exponents_are_recovered_beside_a_competing_term(p, q, gap, scale):
    rate = x ** R(p) * log(x) ** q
    finding = judge(Rate(x ** R(p) * (3 * log(scale * x) ** q + scale * x ** -R(gap)), "Theta", rate, x))
    assert finding.verdict == "holds"
    assert [fit.claimed for fit in finding.fits] == pytest.approx([float(p), float(q)])
    assert [fit.fitted for fit in finding.fits] == pytest.approx([float(p), float(q)], abs=1e-3)


def test_a_bound_that_is_not_attained_comes_with_the_true_rate():
    finding = judge(Rate(sqrt(log(x)) / x, "O", 1 / sqrt(x), x))
    assert finding.verdict == "holds"
    assert "~ sqrt(log(x))/x" in finding.detail
    assert "x^-1 log(x)^0.5" in judge(Rate(hidden(sqrt(log(x)) / x), "O", 1 / sqrt(x), x)).detail


def test_a_rate_at_zero():
    finding = judge(Rate(1 - sp.cos(x), "~", x**2 / 2, x, 0))
    assert (finding.verdict, finding.fits[0].claimed) == ("holds", 2)
    assert finding.fits[0].fitted == pytest.approx(2)
    assert judge(Rate(1 - sp.cos(x), "O", x**3, x, 0)).verdict == "fails"


def test_evidence_is_formal_only_if_the_numbers_confirm_the_derivation():
    assert judge(Rate(hidden(2 * x + 1), "Theta", x, x, derived=2 * x)).evidence == "formal"
    assert judge(Rate(hidden(2 * x + 1), "Theta", x, x, derived=3 * x)).evidence == "numeric"


def test_cancellation_gets_the_digits_that_it_needs():
    harmonic = quantity("H", x, numeric=lambda n, digits: mpmath.harmonic(n))
    assert judge(Rate(harmonic - log(x) - sp.EulerGamma, "~", 1 / (2 * x), x)).verdict == "holds"


def test_floats_that_cancel_are_undecided():
    rough = quantity("f", x, numeric=lambda n, digits: 1 + 1 / n)
    assert judge(Rate(rough - 1, "Theta", 1 / x, x)).verdict == "undecided"


def test_a_short_range_decides_what_has_settled_in_it():
    direct = quantity("f", x, numeric=lambda n, digits: float(sum(k * k for k in range(n + 1))))
    assert judge(Rate(direct, "Theta", x**3, x, upto=10**5)).verdict == "holds"
    assert judge(Rate(direct, "O", x**2, x, upto=10**5)).verdict != "holds"


@pytest.mark.parametrize("small", [lambda n: mpmath.sqrt(n) / 10**70, lambda n: mpmath.log(n) / 10**15])
def test_a_small_rising_term_in_a_computed_quantity_is_noticed(small):
    f = quantity("f", x, numeric=lambda n, digits: 1 + small(n))
    assert judge(Rate(f, "O", 1, x)).verdict == "undecided"


def test_the_floor_of_a_perfect_power_is_a_whole_number():
    whole = quantity("f", x, numeric=lambda n, digits: range(n).stop)
    assert judge(Rate(whole(sp.floor(2 * x ** R(3, 20))), "Theta", x ** R(3, 20), x)).verdict == "holds"


def test_a_derivation_does_not_make_a_simulation_formal():
    mean = quantity("mean", x, numeric=lambda n, digits: 2 * n, simulated=True)
    assert judge(Rate(mean, "Theta", x, x, derived=2 * x)).evidence == "statistical"


def test_a_rate_that_vanishes_with_its_parameter_refutes_nothing():
    c = sp.Symbol("c")
    assert judge(Rate(c * (x + 1), "Theta", c * x, x, where={c: [0]})).verdict == "undecided"


def test_a_range_of_parameters_is_judged_as_a_whole_and_a_list_proves_nothing_between():
    a = sp.Symbol("a", real=True)

    def on(values):
        finding = judge(Rate(x**a + x, "~", x, x, where={a: values}))
        return finding.verdict, finding.evidence

    assert on(sp.Interval.open(-3, 1)) == ("holds", "exact")
    assert on([0, "1/2"]) == ("holds", "formal")
    assert on(sp.Interval(0, 1)) == ("undecided", None)
    assert on(sp.Interval(1, 2)) == ("fails", "exact")


@pytest.mark.parametrize("error", [R(101, 100), log(x), x ** R(1, 50)], ids=str)
def test_a_wrong_expansion_is_not_confirmed(monkeypatch, error):
    def wrong(expr, variable, facts):
        return asymptotics(expr * error if expr.has(sp.gamma) else expr, variable, facts)

    monkeypatch.setattr(leading, "asymptotics", wrong)
    assert judge(Rate(sp.gamma(x + R(1, 2)) / sp.gamma(x), "~", sqrt(x) * error, x)).verdict == "undecided"


def test_a_cross_check_is_named_only_where_numbers_were_used():
    assert judge(Rate(2 * x, "Theta", x, x)).tested == "the limit itself"
    assert "cross-checked" in judge(Rate(x, "o", x**2, x)).tested
    assert "up to 1e100" in judge(Rate(x + 1, "~", x, x)).tested
