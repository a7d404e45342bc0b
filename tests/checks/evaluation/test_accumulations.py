"""Precision, refusals and the budget."""

import pytest
import sympy as sp
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from bigtheta import PowerLaw
from bigtheta.checks.evaluation import OverBudget, accurate, budget, strength
from bigtheta.checks.results import Evidence
from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.limits.terms import Divergent
from bigtheta.symbolic.text.formula import read_formula


def test_the_sums_that_mpmath_gets_wrong(value):
    assert value("Sum(k**-1.1, (k, 1, oo))").overlaps(arb("10.5844484649508098 +/- 1e-15"))
    assert value("Sum(exp(-10**6/k**2)/k**2, (k, 1, oo))").overlaps(value("sqrt(pi)/2000"))
    assert value("Integral(t*(1-t)**199, (t, 1/2, 1))/beta(2, 200)").overlaps(value("101/2**200"))
    assert value("zeta(40, n)", 1000).overlaps(value("Sum(k**-40, (k, 1000, oo))"))


@pytest.mark.parametrize("T", [10, 10**6, 10**40])
def test_the_loss_of_the_power_law_model(value, T):
    ours = value("Sum(k**-1.25*(1-1.5/k**2)**(2*n), (k, 1, oo))/2", T)
    theirs = PowerLaw(alpha=2, beta="1.25").loss(eta="1.5", T=T, digits=20)
    assert float(ours) == pytest.approx(float(theirs), rel=1e-11)


@pytest.mark.parametrize("n", [2**200, 3 * 2**200, "far"])
def test_a_geometric_spectrum_keeps_its_tiny_oscillation(value, n):
    wobble = value("n*log(2)*Sum(2**-k*exp(-n*2**-k), (k, 1, oo)) - 1", n)
    mellin = "2*re(gamma(1+{0}*pi*I/log(2))*exp(-{0}*pi*I*log(n)/log(2)))"
    assert wobble.overlaps(value("+".join(mellin.format(2 * j) for j in (1, 2, 3, 4)), n, bits=60))
    assert 1e-7 < abs(wobble) < 1e-5


def test_a_sharp_step_far_out(value):
    count = value("Sum(exp(-k**2)/(exp(-k**2)+1/n), (k, 1, oo)) - floor(sqrt(log(n))) + 1", "far")
    assert count.contains(1)


@pytest.mark.parametrize(
    ("difference", "n", "limit"),
    [
        ("Sum(factorial(n)/(factorial(n-k)*n**k), (k, 1, n)) - sqrt(pi*n/2)", 10**60, "-1/3"),
        ("n**4*(Sum(1/k, (k, 1, n)) - log(n) - EulerGamma - 1/(2*n) + 1/(12*n**2))", 10**20, "1/120"),
        ("(Sum(exp(-k**2/n), (k, 1, oo)) - sqrt(pi*n)/2 + 1/2)*exp(pi**2*n)/sqrt(n)", 25, "sqrt(pi)"),
        ("Sum(1/k, (k, 1, n)) - log(n)", "far", "EulerGamma"),
    ],
)
def test_cancellation_raises_the_precision(value, difference, n, limit):
    assert abs(value(difference, n) / value(limit) - 1) < 1e-11


@pytest.mark.parametrize(
    "text",
    [
        "Sum(1/(k+n), (k, 1, oo))",
        "Sum(1/(k*log(k+n)), (k, 1, oo))",
        "Sum(1/k**2 + n**-9/k, (k, 1, oo))",
        "Sum(factorial(k)/n**k, (k, 1, oo))",
        "Sum((-1)**k*k/(k+n), (k, 1, oo))",
        "Sum(sin(k)**2/(k+n), (k, 1, oo))",
        "Product(1+1/k, (k, n, oo))",
        "Integral(exp(-n*t)/t, (t, 0, 1))",
        "Integral(1/(t-1/2), (t, 0, n))",
        "Integral(1/log(t), (t, 0, 2))",
        "Integral(sin(n*t), (t, 0, oo))",
        "Integral(t, (t, -oo, oo))",
    ],
)
def test_divergence_is_named(value, text):
    with budget(100_000), pytest.raises(Divergent, match="diverges"):
        value(text, 30)


@pytest.mark.parametrize(
    ("text", "n"),
    [
        ("Sum(1/(k*log(k+1)**(1+1/n)), (k, 1, oo))", 10**100),
        ("Sum(k**(-1-1/n), (k, 1, oo))", "far"),
        ("Sum(1/(k*log(k+2)*log(log(k+9))**2), (k, 1, oo))", 1),
        ("Integral(sin(t)/log(t), (t, n, oo))", 30),
        ("Sum(factorial(k)/n**k, (k, 1, oo))", "far"),
        ("Sum(1/k**2 + exp(-n)/k, (k, 1, oo))", "far"),
        ("Sum(exp(-n)*n**k/factorial(k) + 1/(k+1)**2, (k, 0, oo))", "far"),
        ("Sum(binomial(-1/2, k), (k, 0, oo))", 1),
        ("Integral(Abs(sin(t))/t, (t, 200, n))", 10**30),
        ("Sum(1/(k-n), (k, 1, 2*n))", 10**6),
        ("Sum(floor(n/k), (k, 1, n))", 10**30),
        ("Integral(1/(t**2-2), (t, 0, n))", 30),
        ("Integral(sqrt(1-t), (t, 0, 2))", 1),
        ("Integral(frac(t), (t, 0, n))", 10**30),
    ],
)
def test_what_is_out_of_reach_gets_neither_a_number_nor_the_name_divergent(value, text, n):
    with budget(200_000), pytest.raises(Unsupported) as refusal:
        value(text, n)
    assert not isinstance(refusal.value, OverBudget)


def test_whole_numbers(value):
    assert value("Sum(floor(n/k), (k, 1, n))", 300).contains(sum(300 // k for k in range(1, 301)))
    assert value("Sum(k, (k, n, 1))", 30).is_zero()
    assert value("Product(k-n, (k, 1, 2*n))", 10**50).is_zero()
    assert value("Integral(t, (t, n, 1))", 3).contains(-4)


def test_sums_and_integrals_nest(value):
    assert value("Sum(Integral(t**k, (t, 0, 1)), (k, 1, 3))").overlaps(value("13/12"))
    assert value("Sum(Sum(1/(j+k), (j, 1, k)), (k, 1, 2))").overlaps(value("13/12"))
    assert value("Sum(Sum(1/j, (j, k+5, 6)), (k, 1, 200))").overlaps(value("1/6"))


def test_the_budget_is_a_count_that_all_calls_inside_share(value):
    def calls_within(units):
        with budget(units):
            for count in range(100):
                try:
                    value("Sum(1/(1+k**2/n), (k, 1, oo))", 10**100)
                except OverBudget:
                    return count
        return None

    assert calls_within(100) == 0
    assert 2 < calls_within(50_000) == calls_within(50_000) < 50


def test_points_of_each_kind():
    x, k = sp.symbols("x k", positive=True)
    expr = sp.Integral(1 / (k + 1 / x), (k, 0, 1)) / sp.log(x)
    huge = sp.Pow(2, 10**100, evaluate=False)
    for place in huge, sp.Mul(sp.Rational(4, 3), huge, evaluate=False), sp.exp(10**30, evaluate=False):
        assert accurate(expr, {x: place}, bits=40).contains(1)


@pytest.mark.parametrize("text", ["Sum(1/k**2, (k, 1, 9))", "Product(k, (k, 1, 9))", "besselj(x, x)"])
def test_estimated_errors_are_not_certified(text):
    assert strength(read_formula(text)) == Evidence.NUMERIC


_POWER = st.sampled_from(["1/3", "1/2", "1", "3/2", "3"])
_SCALE = st.sampled_from(["n", "sqrt(n)", "n/2", "2*n/3", "log(n)", "n**2"])
_ARGUMENTS = ["(k/({s}))**({p})", "(({s})/k)**({p})", "(k-{s})**2/({s})", "n*2**(-k*{p})", "Abs(k-{s})"]
_FACTORS = ["k**(-{p})", "(n+1-k)**(-{p})", "(k-{s})", "(-1)**k", "cos(k/({s}))", "sin({p}*k)", "binomial(n,k)/2**n"]
_FACTORS += [f.replace("u", u) for f in ("exp(-u)", "1/(1+u)", "Min(1,u)", "log(1+u)") for u in _ARGUMENTS]
_FACTOR = st.builds(lambda f, p, s: f.format(p=p, s=s), st.sampled_from(_FACTORS), _POWER, _SCALE)


@given(st.lists(_FACTOR, min_size=1, max_size=3), st.sampled_from([701, 1500]))
def test_balls_hold_the_sum_of_all_terms(value, factors, n):
    body = "*".join([*factors, "log(k+1)"])
    with ctx.workprec(200):
        # A floor of the index has every term added.
        direct = value(f"Sum({body}*(1+floor(k/(2*n))), (k, 1, n)) + 1/pi", n, bits=70) - 1 / arb.pi()
    try:
        ours = value(f"Sum({body}, (k, 1, n))", n)
    except Unsupported:
        assert abs(direct) < 1e-18
    else:
        assert ours.overlaps(direct)


@given(st.lists(_FACTOR.filter(lambda f: "binomial" not in f), min_size=1, max_size=2), st.sampled_from([9, 40]))
def test_two_precisions_and_two_halves_agree(value, factors, digits):
    body, n = "*".join([*factors, "log(k+1)"]), 10**digits + 1
    halves = f"Sum({body}, (k, 1, floor(n/7))) + Sum({body}, (k, floor(n/7)+1, n))"
    assert value(f"Sum({body}, (k, 1, n))", n).overlaps(value(halves, n, bits=70))
