import mpmath
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from bigtheta.checks.evaluation import accurate
from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.limits.facts import Facts, regimes
from bigtheta.symbolic.limits.terms import Divergent, UnknownSign
from bigtheta.symbolic.summation.expansion import asymptotics
from bigtheta.symbolic.summation.opaque import Integral, Sum
from bigtheta.symbolic.summation.waves import truncated
from bigtheta.symbolic.text.formula import read_formula
from bigtheta.symbolic.text.statement import read_limit
from bigtheta.symbolic.transfer import mellin

n = sp.Symbol("n", positive=True, integer=True)


def expanded(text, count=1, assume=()):
    limit = read_limit(f"{text} as n -> oo", assume)
    return limit.expr, asymptotics(limit.expr, n, Facts(limit.assumptions), count)


def same(found, text):
    """Whether two formulas agree to 25 digits at one arbitrary point."""
    expected = read_formula(text, {"n": n})
    point = {s: sp.Rational(11 + 2 * i, 7) for i, s in enumerate(sorted(expected.free_symbols | {n}, key=str))}
    return abs((found / expected).xreplace(point).evalf(30) - 1) < 1e-25


@pytest.mark.parametrize(
    ("text", "count", "terms"),
    [
        ("Sum(log(1 + n/k^2), (k, 1, oo))", 3, "pi*sqrt(n) - log(n)/2 - log(2*pi)"),
        ("Sum(1/(1 + k^2/n), (k, 1, oo))", 3, "pi*sqrt(n)/2 - 1/2 + pi*sqrt(n)*exp(-2*pi*sqrt(n))"),
        ("Sum(exp(-k^2/n), (k, -oo, oo))", 2, "sqrt(pi*n)*(1 + 2*exp(-pi^2*n))"),
        ("Sum(1/(k*(k + n)), (k, 1, oo))", 3, "(log(n) + EulerGamma + 1/(2*n))/n"),
        ("Sum(exp(-n^2/k^2)/k^2, (k, 1, n))", 1, "sqrt(pi)*erfc(1)/(2*n)"),
        ("Sum(exp(-n/k^2)/k^2, (k, 1, 1000))", 1, "exp(-n/10^6)/10^6"),
        ("Sum(1/(n + k), (k, 1, n))", 3, "log(2) - 1/(4*n) + 1/(16*n^2)"),
        ("Sum(log(k), (k, 1, n))", 5, "n*log(n) - n + log(2*pi*n)/2 + 1/(12*n)"),
        ("Sum(1/(k*(n - k)), (k, 1, n - 1))", 2, "2*(log(n) + EulerGamma)/n"),
        ("Sum((-1)^(k + 1)/k, (k, 1, n))", 1, "log(2)"),
        ("Sum(factorial(n)/(factorial(n - k)*n^k), (k, 1, n))", 3, "sqrt(pi*n/2) - 1/3 + sqrt(pi/(2*n))/12"),
        ("Sum(n^k/factorial(k), (k, 0, n))", 2, "exp(n)*(1/2 + 2/(3*sqrt(2*pi*n)))"),
        ("Sum(binomial(n, k)^2, (k, 0, n))", 2, "4^n/sqrt(pi*n)*(1 - 1/(8*n))"),
        ("Product(1 + n/k^2, (k, 1, oo))", 1, "exp(pi*sqrt(n))/(2*pi*sqrt(n))"),
        ("Integral(x^n*exp(-x), (x, 0, oo))", 2, "sqrt(2*pi*n)*(n/E)^n*(1 + 1/(12*n))"),
        ("Integral(1 - (1 - exp(-x))^n, (x, 0, oo))", 3, "log(n) + EulerGamma + 1/(2*n)"),
        ("Integral(exp(n*cos(x)), (x, 0, 2*pi))", 2, "exp(n)*sqrt(2*pi/n)*(1 + 1/(8*n))"),
        ("Integral(cos(n*sin(x)), (x, 0, pi))", 1, "sqrt(2*pi/n)*cos(n - pi/4)"),
        ("Integral(sqrt(4 - x^2)/(2*pi*(2 + 1/n - x)), (x, -2, 2))", 3, "1 - 1/sqrt(n) + 1/(2*n)"),
    ],
)
def test_classical_expansions(text, count, terms):
    assert same(expanded(text, count)[1].as_expr(), terms)


def assert_remainder_holds(expr, found, sizes=(10**3, 10**7)):
    """What is left, in units of the remainder, does not grow."""
    left = sp.Mul(expr - found.as_expr(), 1 / found.remainder, evaluate=False)
    near, far = (abs(float(accurate(left, {n: sp.Integer(size)}, bits=8))) for size in sizes)
    assert far < 2 * near + 0.5


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Sum(log(k)^2/(k^2 + n), (k, 1, oo))", 2),
        ("Sum(1/((k + n)*(k + n^2)), (k, 1, oo))", 2),
        ("Sum((1 - 19/10/k^2)^n/k^2, (k, 1, oo))", 2),
        ("Sum(Min(1, n/(k + 1)^3), (k, 1, oo))", 1),
        ("Sum(1/(1 + k*log(k + 1)^2/n), (k, 1, oo))", 1),
        ("Sum(exp(-n/k)/(k*log(k + 1)^2), (k, 1, oo))", 1),
        ("Sum(log(1 + n*exp(-k^2)), (k, 1, oo))", 1),
        ("Sum(Min(1, n*2^-k), (k, 1, oo))", 1),
        ("Sum(1/(sqrt(k) + n), (k, 1, 50))", 2),
        ("Sum(1/(k^3 + log(n)), (k, 1, oo))", 1),
        ("Sum(k^(-1/2)*(n - k)^(-1/3), (k, 1, n - 1))", 3),
        ("Sum((9/10)^(n - k)/sqrt(k), (k, 1, n))", 2),
        ("Sum(k^(-4/3)*exp(3*k^(1/3) - 3*n^(1/3)), (k, 1, n))", 2),
        ("Sum(1/log(k), (k, 2, n))", 2),
        ("Sum(sqrt(k), (k, 1, floor(n/2)))", 1),
        ("Integral(sqrt((4 - x)/x)*(1 - x/2)^(2*n), (x, 0, 4))", 2),
        ("Integral(1/((x - 1/2)^2 + 1/n), (x, 0, 1))", 2),
        ("Integral(exp(-x)/x, (x, 1/n, oo))", 3),
    ],
)
def test_the_remainder_bounds_the_values(text, count):
    expr, found = expanded(text, count)
    assert len(found.terms) == count
    assert_remainder_holds(expr, found)


halves = st.integers(1, 6).map(lambda j: f"({j}/2)")


@settings(max_examples=15, deadline=None, derandomize=True)
@given(halves, halves, st.sampled_from(["1/(1 + {})", "1/(1 + {})^2", "log(1 + {})"]), st.sampled_from(["oo", "n"]))
def test_random_harmonic_sums(a, b, kernel, high):
    expr, found = expanded(f"Sum(k^(-1 - {b})*{kernel.format(f'n/k^{a}')}, (k, 1, {high}))")
    assert found.terms
    if "exp" not in str(found.remainder):
        assert_remainder_holds(expr, found, (10**6, 10**20))


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Sum(k^(-4/3)*Product((1 - 1/(2*j^(2/3)))^2, (j, k + 1, n)), (k, 1, n))", lambda k: k ** (-4 / 3)),
        ("Sum(k^-2*Product((1 - 1/(2*j^(2/3)))^2, (j, k + 1, n)), (k, 1, n))", lambda k: k**-2),
    ],
)
def test_nested_sums_against_their_recursion(text, term):
    value, steps = 0.0, 10**5
    for k in range(1, steps + 1):
        value = value * (1 - 0.5 * k ** (-2 / 3)) ** 2 + term(k)
    found = expanded(text, 2)[1]
    assert abs(value - found.as_expr().subs(n, steps)) < 20 * found.remainder.subs(n, steps) < value / 10


def test_a_sum_of_waves_is_exact():
    found = expanded("Sum(k*sin(k), (k, 1, n))", 3)[1]
    assert found.remainder == 0
    assert float(found.as_expr().subs(n, 50)) == pytest.approx(float(sum(k * mpmath.sin(k) for k in range(51))))


def test_lemma_8_agrees_with_its_derivation():
    found = expanded("Sum(k^-u*(1 - eta*k^-alpha)^n, (k, 1, oo))", 2, ["u > 1, alpha > 1, 0 < eta < 2"])[1]
    values = {"u": sp.Rational(7, 3), "alpha": sp.Rational(5, 4), "eta": sp.Rational(3, 2), "n": 9, "m": 9}
    values["p"] = (values["u"] - 1) / values["alpha"]

    def at(expr):
        return expr.xreplace({symbol: values[symbol.name] for symbol in expr.free_symbols})

    factor = sum(c * mellin.m**power for power, c in mellin.power_sum_expansion(1).terms)
    assert abs(at(found.as_expr()) / at(mellin.power_sum()["leading"] * factor) - 1).evalf(30) < 1e-25


def test_a_ridge_sum_has_three_regimes_and_a_logarithm_between():
    limit = read_limit("Sum(k^-b/(1 + n*k^-a)^2, (k, 1, oo)) as n -> oo", ["a > 1, b > 1"])
    facts = Facts(limit.assumptions)
    with pytest.raises(UnknownSign):
        asymptotics(limit.expr, n, facts)
    found = [result.as_expr() for _, result in regimes(lambda f: asymptotics(limit.expr, n, f), facts)]
    expected = ["zeta(b - 2*a)/n^2", "log(n)/(a*n^2)", "gamma((b - 1)/a)*gamma(2 - (b - 1)/a)/a*n^(-(b - 1)/a)"]
    assert len(found) == 3
    assert all(
        sum(same(f, text) is sp.true for f in found if f.free_symbols <= read_formula(text, {"n": n}).free_symbols) == 1
        for text in expected
    )


def test_a_geometric_spectrum_keeps_its_ripple():
    expr, found = expanded("Sum(2^-k*exp(-n*2^-k), (k, 1, oo))")
    coefficient, sizes = truncated(found, n).terms[0].coefficient, (1000, 1200, 1500)
    values = [float(accurate(n * expr, {n: sp.Integer(size)}, bits=60)) for size in sizes]
    assert max(values) - min(values) > 1e-5
    assert [float(coefficient.subs(n, size)) for size in sizes] == pytest.approx(values, rel=1e-13)


@pytest.mark.parametrize(
    "text",
    [
        "Sum(1/(1 + exp(k - n)), (k, 1, oo))",
        "Sum(1/(k*(n + log(k))^2), (k, 1, oo))",
        "Integral(x^-x*exp(n*x), (x, 0, oo))",
        "Integral(1 - erf(x)^n, (x, 0, oo))",
        "Sum(k^-2*n^(-1/k), (k, 1, n))",
        "Sum(exp(-(k - sqrt(n))^2), (k, 0, oo))",
        "Sum(cos(k^2/n)*exp(-k/n), (k, 0, oo))",
        "Sum((-1)^k*binomial(n, k)/(k + 1), (k, 0, n))",
        "Sum(1/(k^2 - n), (k, 1, oo))",
    ],
)
def test_mass_that_no_power_of_the_variable_locates_is_refused(text):
    with pytest.raises(Unsupported):
        expanded(text)


def test_a_sparse_spectrum_gets_a_bound_and_no_constant():
    found = expanded("Sum(exp(-k^2)*exp(-n*exp(-k^2)), (k, 1, oo))")[1]
    assert (found.terms, found.remainder) == ((), 1 / n)


@pytest.mark.parametrize(
    "text", ["Sum(1/(k + n), (k, 1, oo))", "n + Sum(1/(k*log(k)), (k, 2, oo))", "Integral(exp(-n*x)/x, (x, 0, 1))"]
)
def test_divergence(text):
    with pytest.raises(Divergent, match="the term is ~"):
        expanded(text)


def test_evidence_is_formal_unless_a_theorem_bounds_the_rest():
    assert not expanded("Sum(1/(1 + k^3/n), (k, 1, oo))")[1].formal
    assert not expanded("Sum(1/log(k), (k, 2, n))")[1].formal
    assert expanded("Sum(binomial(n, k)^3, (k, 0, n))")[1].formal


def test_constants_without_a_formula_are_evaluated_or_left():
    k = sp.Symbol("k", positive=True)
    assert float(Sum(k ** sp.Rational(-11, 10), (k, 1, sp.oo)).evalf()) == pytest.approx(float(mpmath.zeta(1.1)), 1e-10)
    assert float(Integral(sp.erfc(k), (k, 0, sp.oo)).evalf()) == pytest.approx(float(1 / sp.sqrt(sp.pi)), 1e-10)
    assert not Sum(1 / k, (k, 1, sp.oo)).evalf().is_Float


def test_a_log_periodic_weight_leaves_a_ripple_however_small():
    (term,) = expanded("Sum((1 + sin(60*log(k)))/(k^2 + n^2), (k, 1, oo))")[1].terms
    # The integral of u^(iω)/(1 + u²) is π/(2 cosh(πω/2)).
    expected = sp.pi / 2 * sp.sin(60 * sp.log(7)) / sp.cosh(30 * sp.pi)
    assert abs(((term.coefficient.subs(n, 7) - sp.pi / 2) / expected).evalf(20, maxn=500) - 1) < 1e-10


@pytest.mark.parametrize(
    ("text", "formal"),
    [
        ("Product(1 + 1/sqrt(k), (k, 1, n))", False),
        ("Product(1 + (sin(1/k) - 1/k**2)/2 + cos(1/k)/k - 1/k, (k, 1, n))", True),  # positive only as far as balls go
        ("n*besselj(0, 1)", False),
        ("n*(LambertW(1) - 1/2)", True),  # two precisions that agree
        ("Sum(1/(k + 1/2)**2, (k, 1, n))", False),
        ("Sum(1/(k**2 - 30)**2, (k, 1, n))", True),  # nothing shows that the pole misses the integers
    ],
)
def test_a_step_that_is_sampled_or_estimated_makes_it_formal(text, formal):
    assert expanded(text)[1].formal is formal


@pytest.mark.parametrize("text", ["Sum(1/(k - 1000)**2, (k, 1, n))", "Integral(1/(1 + n*(1 + cos(x))), (x, 0, 4))"])
def test_a_zero_without_a_change_of_sign_is_found(text):
    with pytest.raises(Unsupported):
        expanded(text)
