import mpmath
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.limits.expansion import growth, leading_terms
from bigtheta.symbolic.limits.facts import Facts, regimes
from bigtheta.symbolic.limits.oscillation import side
from bigtheta.symbolic.limits.terms import Remainder, UnknownSign

x = sp.Symbol("x", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
a, b = sp.symbols("a b", real=True)


def read(text):
    return sp.sympify(text, {"x": x, "n": n, "a": a, "b": b, "R": Remainder.of})


def expand(text, count=1):
    """The expansion of "formula; assumption; …"."""
    expr, *relations = map(read, text.split(";"))
    return leading_terms(expr, n if expr.has(n) else x, Facts(relations), count)


# Limits from chapter 8 of Gruntz's thesis.
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("exp(x)*(exp(1/x-exp(-x))-exp(1/x))", "-1"),
        ("exp(x)*(exp(1/x+exp(-x)+exp(-x**2))-exp(1/x-exp(-exp(x))))", "1"),
        ("exp(exp(x-exp(-x))/(1-1/x))-exp(exp(x))", "oo"),
        ("exp(exp(exp(x+exp(-x))))/exp(exp(exp(x)))", "oo"),
        ("exp(exp(exp(x)))/exp(exp(exp(x-exp(-exp(exp(x))))))", "1"),
        ("log(x)**2*exp(sqrt(log(x))*log(log(x))**2*exp(sqrt(log(log(x)))*log(log(log(x)))**3))/sqrt(x)", "0"),
        ("x*log(x)*log(x*exp(x)-x**2)**2/log(log(x**2+2*exp(exp(3*x**3*log(x)))))", "1/3"),
        ("(exp(x*exp(-x)/(exp(-x)+exp(-2*x**2/(x+1))))-exp(x))/x", "-exp(2)"),
        ("(3**x+5**x)**(1/x)", "5"),
        ("exp(exp(2*log(x**5+x)*log(log(x))))/exp(exp(10*log(x)*log(log(x))))", "oo"),
        ("log(x)*(log(log(x)+log(log(x)))-log(log(x)))/log(log(x)+log(log(log(x))))", "1"),
        ("exp(log(log(x+exp(log(x)*log(log(x)))))/log(log(log(exp(x)+x+log(x)))))", "E"),
        ("(erf(x-exp(-exp(x)))-erf(x))*exp(exp(x))*exp(x**2)", "-2/sqrt(pi)"),
        ("(Ei(x-exp(-exp(x)))-Ei(x))*exp(-x)*exp(exp(x))*x", "-1"),
        ("(gamma(x+1/gamma(x))-gamma(x))/log(x)", "1"),
    ],
)
def test_limits(text, limit):
    (term,) = expand(text).terms
    assert term.coefficient * (0, 1, sp.oo)[growth(term.scale, x, Facts()) + 1] == read(limit)


@pytest.mark.parametrize(
    ("text", "coefficient", "scale"),
    [
        ("li(x)-x/log(x)", "1", "x/log(x)**2"),
        ("harmonic(n)-log(n)-EulerGamma-1/(2*n)", "-1/12", "n**-2"),
        ("factorial(n)/(sqrt(2*pi*n)*(n/E)**n)-1-1/(12*n)", "1/288", "n**-2"),
        ("zeta(x)-1-2**-x", "1", "3**-x"),
        ("exp(exp(digamma(log(x))))", "exp(-1/2)", "x"),
        ("erfc(x/sqrt(2))*exp(x**2/2)*sqrt(pi/2)-1/x+1/x**3", "3", "x**-5"),
        ("binomial(3*n,n)", "sqrt(3)/(2*sqrt(pi))", "(27/4)**n/sqrt(n)"),
        ("binomial(n,floor(n/2))", "sqrt(2)/sqrt(pi)", "2**n/sqrt(n)"),
        ("binomial(-2,n)", "(-1)**n", "n"),
        ("log(factorial(floor(x)))", "1", "x*log(x)"),
        ("sin(tan(1/x))-tan(sin(1/x))", "-1/30", "x**-7"),
        ("LambertW(x+1)-LambertW(x)", "1", "1/x"),
        ("besselj(a,x)**2+bessely(a,x)**2", "2/pi", "1/x"),
        ("sin(pi*sqrt(n**2+1))", "(-1)**n*pi/2", "1/n"),
        ("n*(2+sin(log(log(n))))", "2+sin(log(log(n)))", "n"),
        ("floor(sqrt(n**2+n))-floor(sqrt(n**2-1))", "1", "1"),
        ("Max(x,x*log(x))+Abs(sin(x)+1/x)", "1", "x*log(x)"),
        ("gamma(x+a)/gamma(x+b)", "1", "x**(a-b)"),
        ("(1+a/x)**x", "exp(a)", "1"),
        ("1/(1+x**a)-1; a<0", "-1", "x**a"),
        ("(x**a+x)/(x**a+x+1)-1; a>1", "-1", "x**-a"),
        ("(1/(x+1)-1/x)/(1+x**-a); a>0", "-1", "x**-2"),
        ("x**5+x**a+x**b; a<5; b<5", "1", "x**5"),
        ("(1-x**-a)**x; a>1/2; a<1", "1", "exp(-x**(1-a))"),
        ("a**x+b**x; a>b; b>0", "1", "a**x"),
        ("x**-Min(a,2); a>2", "1", "x**-2"),
        ("besselk(a,1/x); a>0", "2**a*gamma(a)/2", "x**a"),
        ("polylog(a,exp(-1/x))-zeta(a); a>1; a<2", "gamma(1-a)", "x**(1-a)"),
    ],
)
def test_known_terms(text, coefficient, scale):
    (term,) = expand(text).terms
    assert (term.coefficient, term.scale) == (read(coefficient), read(scale))


@pytest.mark.parametrize(
    "text",
    [
        "log(x**2+2*x+1)-2*log(x+1)",
        "sin(x)**2+cos(x)**2-1",
        "gamma(x+1)-x*gamma(x)",
        "harmonic(n+1)-harmonic(n)-1/(n+1)",
    ],
)
def test_identities_leave_nothing(text):
    found = expand(text)
    assert (found.terms, found.remainder) == ((), 0)


def test_a_difference_beyond_all_orders_is_bounded_and_not_called_zero():
    found = expand("besseli(1/3,x)-besseli(-1/3,x)")
    assert not found.terms
    assert found.remainder.has(sp.exp(x))


@pytest.mark.parametrize(
    ("text", "terms", "remainder"),
    [
        ("x+R(1/x)+1/x**2", "x", "1/x"),
        ("R(x)-R(x)+1", "0", "x"),
        ("exp(x+R(1/x))", "exp(x)", "exp(x)/x"),
        ("exp(x+R(1))", "0", "exp(x)"),
        ("log(x+R(1))", "log(x)", "1/x"),
        ("sin(2**n)", "0", "1"),
        ("sin(a*n); a>0", "0", "1"),
        ("ceiling(x)-floor(x)", "0", "1"),
    ],
)
def test_only_certain_terms_are_given(text, terms, remainder):
    found = expand(text, 3)
    assert (found.as_expr(), found.remainder) == (read(terms), read(remainder))


def test_unordered_remainders_are_added():
    assert expand("x**5+x**a+x**b; a<5; b<5").remainder == x**a + x**b


@pytest.mark.parametrize(
    ("text", "open_sign"),
    [("x**a+x**b", "a-b"), ("1/(1+x**a)", "a"), ("(a-1)*x+1", "a-1"), ("(1-x**-a)**x; a>0; a<1", "2*a-1")],
)
def test_an_open_sign_is_named(text, open_sign):
    with pytest.raises(UnknownSign) as caught:
        expand(text)
    assert caught.value.expr == read(open_sign)


def test_the_logarithm_on_a_boundary():
    found = regimes(lambda facts: leading_terms(sp.harmonic(n, a), n, facts).terms[0].scale, Facts([a > 0]))
    assert found == [((a < 1,), n ** (1 - a)), ((sp.Eq(a, 1),), sp.log(n)), ((a > 1,), 1)]


@pytest.mark.parametrize(
    "text", ["1/(1+cos(x))", "1/sin(n)", "log(1+sin(x))", "x**sin(x)", "sqrt(1-x)", "1/(x+R(x))", "(-1)**x", "exp(I*x)"]
)
def test_refusals(text):
    with pytest.raises(Unsupported):
        expand(text)


@pytest.mark.parametrize(
    ("text", "away"),
    [
        ("sin(n)", False),
        ("(-1)**n", True),
        ("1+(-1)**n", False),
        ("cos(2*pi*n/3)", True),
        ("cos(2*pi*x/3)", False),
        ("1/(2+cos(x))", True),
        ("exp(sin(x))", True),
        ("1+sin(log(n))", False),
        ("1+sin(x)/10**40", True),
        ("2+sin(x)+sin(sqrt(2)*x)", False),
        ("2+sin(x)+sin(2*x)", True),
        ("Abs(sin(x))+Abs(cos(x))", True),
        ("2**floor(log(n)/log(2))", True),
        ("frac(x)", False),
        ("besselj(a,x)", False),
        ("a+sin(x); a>1", True),
        ("a+sin(x); a>0", None),
    ],
)
def test_which_oscillations_keep_away_from_zero(text, away):
    (term,) = expand(text).terms
    facts = Facts(map(read, text.split(";")[1:]))
    assert side(term.coefficient, n if term.coefficient.has(n) else x, facts).away is away


def test_steps_name_the_series_and_the_cancellation():
    used, cancelled = expand("loggamma(x)-x*log(x)").steps
    assert "Stirling" in used
    assert "x*log(x) cancel" in cancelled


def _grown(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / p[1]),
        parts.map(lambda u: sp.log(1 + u)),
        parts.map(lambda u: sp.exp(u / (1 + u))),
        parts.map(sp.sqrt),
    )


_positive = st.recursive(st.sampled_from([x, 1 / x, x + 2, sp.log(x), sp.exp(-x), sp.S(3)]), _grown, max_leaves=5)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(_positive, st.sampled_from([x + 1, 2 * x, x + 1 / x]))
def test_random_differences_against_numbers(f, moved):
    expr = f.subs(x, moved) - f
    found = leading_terms(expr, x, Facts(), 2)
    assume(found.remainder != 0 and not found.remainder.has(sp.exp))
    values = sp.lambdify(x, [expr - found.as_expr(), found.remainder], "mpmath")
    with mpmath.workdps(600):
        near, far = (abs(mpmath.fdiv(*values(mpmath.mpf(10) ** k))) for k in (8, 40))
    assert far < 3 * near + 1
