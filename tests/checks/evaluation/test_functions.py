"""Special functions against mpmath, and far out against their leading terms."""

import mpmath
import pytest
import sympy as sp

from bigtheta.checks.evaluation import budget
from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.text.formula import read_formula

_ONE = """sin cos tan cot sec csc sinc atan acot sinh cosh tanh coth sech csch asinh acosh acoth factorial gamma
loggamma digamma trigamma harmonic catalan zeta erf erfc erfi fresnels fresnelc airyai airybi airyaiprime airybiprime
LambertW Ei E1 li Li Si Ci Shi Chi"""
_INSIDE = "asin acos atanh erfinv elliptic_k elliptic_e"
_TWO = "besselj bessely besseli besselk lowergamma uppergamma expint beta binomial rf ff zeta"
FORMULAS = [f"{f}(n)" for f in _ONE.split()] + [f"{f}(1/n)" for f in _INSIDE.split()]
FORMULAS += [f"{f}(5/4, n)" for f in _TWO.split()]
FORMULAS += [
    "polylog(3/2, 1/n)",
    "polygamma(3, n)",
    "frac(n/2)",
    "LambertW(-1/(3*n), -1)",
    "binomial(-1/2, ceiling(n/2))",
]
FORMULAS += [
    f"{f}(2*ceiling(n/2)+{i})" for f in ("factorial2", "fibonacci", "subfactorial", "bernoulli") for i in (0, 1)
]


@pytest.mark.parametrize("text", FORMULAS)
def test_against_sympy(value, text):
    for n in sp.Rational(7, 3), sp.Rational(61, 2):
        expected = sp.N(read_formula(text).subs(sp.Symbol("n", real=True), n), 30)
        assert float(value(text, n)) == pytest.approx(float(expected), rel=1e-13, abs=0)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("besselj(n, n)", lambda n: mpmath.besselj(n, n)),
        ("besselj(n, 2*n)", lambda n: mpmath.besselj(n, 2 * n)),
        ("besselj(n+1/2, 2*n)", lambda n: mpmath.besselj(n + 0.5, 2 * n)),
        ("bessely(n+1/4, 2*n)", lambda n: mpmath.bessely(n + 0.25, 2 * n)),
        ("besseli(n, n)", lambda n: mpmath.besseli(n, n)),
        ("besselk(n+1/4, n)", lambda n: mpmath.besselk(n + 0.25, n)),
        ("lowergamma(n, n)/gamma(n)", lambda n: mpmath.gammainc(n, 0, n, regularized=True)),
        (
            "expint(n, n)",
            lambda n: mpmath.quad(lambda t: mpmath.exp(-t) * (1 + t / n) ** -n, [0, 1, 9, 99]) / n / mpmath.exp(n),
        ),
        ("polylog(n, 1/2)", lambda n: mpmath.polylog(n, 0.5)),
    ],
)
def test_large_orders_against_mpmath(value, text, reference):
    with mpmath.workdps(30):
        assert float(value(text, 400)) == pytest.approx(float(reference(400)), rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("ratio", "n"),
    [
        ("besselj(n, n)*gamma(2/3)*3**(2/3)*(n/2)**(1/3)", 10**100),
        ("2*uppergamma(n, n)/gamma(n)", 10**100),
        ("erfc(n/sqrt(2))*exp(n**2/2)*n*sqrt(pi/2)", 10**100),
        ("erfi(n/sqrt(2))*exp(-n**2/2)*n*sqrt(pi/2)", 10**100),
        ("besselk(1, n/3)*exp(n/3)*sqrt(2*n/(3*pi))", 10**100),
        ("besseli(1, n/3)*exp(-n/3)*sqrt(2*pi*n/3)", 10**100),
        ("airyai(n/3)*exp(2*(n/3)**(3/2)/3)*2*sqrt(pi)*(n/3)**(1/4)", 10**100),
        ("Ei(n/3)*exp(-n/3)*n/3", 10**100),
        ("E1(n/3)*exp(n/3)*n/3", 10**100),
        ("uppergamma(1/2, n/3)*exp(n/3)*sqrt(n/3)", 10**100),
        ("factorial(n)/(sqrt(2*pi*n)*(n/E)**n)", 10**100),
        ("gamma(n+1/3)/gamma(n+5/6)*sqrt(n)", "far"),
        ("beta(n, 1/2)*sqrt(n/pi)", "far"),
        ("(1+1/n)**n/E", "far"),
        ("n*(n**(1/n)-1)/log(n)", "far"),
        ("2*n**2*(1-cos(1/n))", "far"),
        ("n*sinh(1/n)", "far"),
        ("(li(n)-n/log(n))*log(n)**2/n", "far"),
        ("zeta(1+1/n)/n", "far"),
        ("2*elliptic_k(1-1/n)/log(n)", "far"),
        ("erfinv(1-1/n)/sqrt(log(n))", "far"),
        ("lowergamma(4/3, 1/n)*4/3*n**(4/3)", "far"),
        ("LambertW(n)/log(n)", "far"),
    ],
)
def test_far_out(value, ratio, n):
    with budget(500_000):
        assert abs(value(ratio, n) - 1) < 1e-10


@pytest.mark.parametrize(
    "text",
    [
        "asin(n)",
        "polylog(2, n)",
        "gamma(-n)",
        "zeta(1/2+n*I)",
        "trigamma(-n)",
        "I*n",
        "Abs(erfinv(I*n))",
        "Sum(Abs(LambertW(I*k))/k**3, (k, 1, n))",
    ],
)
def test_no_real_value_or_none_within_reach(value, text):
    with pytest.raises(Unsupported):
        value(text, 10**9)
