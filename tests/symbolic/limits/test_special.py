"""Every rule against mpmath: what three terms leave must be as small as the remainder says."""

import mpmath
import pytest
import sympy as sp

from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.limits.expansion import leading_terms
from bigtheta.symbolic.limits.facts import Facts

x = sp.Symbol("x", positive=True)
n = sp.Symbol("n", positive=True, integer=True)

EVERYWHERE = """
    atan(z) acot(z) asinh(z) sinh(z) cosh(z) tanh(z) coth(z) sech(z) csch(z) sinc(z) erf(z) erfc(z) erfi(z) Ei(z) Si(z)
    Shi(z) fresnels(z) fresnelc(z) airyai(z) airybi(z) airyaiprime(z) airybiprime(z) besselj(0,z) besselj(3,z)
    besseli(1,z)
"""
POSITIVE = """
    gamma(z) loggamma(z) digamma(z) polygamma(2,z) harmonic(z) zeta(5/2,z) beta(z,1/3) binomial(z,1/3)
    catalan(z) RisingFactorial(1/3,z) Ci(z) Chi(z) expint(1,z) expint(3,z) expint(2/3,z) uppergamma(1/3,z)
    uppergamma(-4/3,z) lowergamma(7/3,z) besselj(1/3,z) besselj(3/2,z) bessely(0,z) bessely(1,z) bessely(-2,z)
    bessely(2/3,z) bessely(-2/3,z) bessely(1/2,z) besseli(-1/3,z) besseli(1/2,z) besselk(0,z) besselk(1,z)
    besselk(2,z) besselk(1/4,z) besselk(5/2,z) zeta(1+z) zeta(1+z,3/2) polylog(2,-z) polylog(3,-z) elliptic_k(-z)
    elliptic_e(-z) acosh(1+z) acoth(1+z) fibonacci(z)
"""
BELOW_ONE = """
    asin(z) acos(z) acos(-z) atanh(z) elliptic_k(z) elliptic_e(z) polylog(2,z) polylog(3,z) polylog(1/2,z)
    polylog(3/2,z) polylog(-2,z) tan(pi*z/2) cot(pi*z) sec(z) csc(z) gamma(-z-1) polygamma(1,-z) zeta(z) zeta(-2*z)
    LambertW(z) LambertW(-z/E)
"""
OTHERS = """
    li(1+1/x) LambertW(-1/E+1/x,-1) LambertW(-1/4+1/x,-1) erfinv(1/2+1/x) erfinv(1/x) erfcinv(1/3+1/x)
    binomial(3*n,n) binomial(1/2,n) binomial(n**2,n) FallingFactorial(2*n,n) factorial2(2*n+1) factorial2(n)
    subfactorial(n)-factorial(n)/E bernoulli(2*n) harmonic(n,2) harmonic(n,1/2) zeta(1-2*n) gamma(1/2-n) digamma(1/3-n)
    besselj(n,3) besseli(n,1/n) lowergamma(n,2) uppergamma(n,n**2) polylog(x,1/2) besselj(1,x)**2+bessely(1,x)**2
    zeta(-1/3,n)
    Abs((1+I/x)**x-1) im(log(I-x)) re(1/(1+I*x)**2) x*gamma(2+sin(x)+1/x) Min(x,x**2/(x+1))
"""
UNIFORM = """
    besselj(n,n) bessely(n,n) besselj(n,n+n**(1/3)) besselj(n,n/2) bessely(n,n/2) besselj(x,2*x) bessely(x,2*x)
    besseli(n,n) besselk(n,2*n) besselk(n,1) besseli(n,n**2) uppergamma(n,n) uppergamma(n+1,n) lowergamma(n-2,n)
    uppergamma(n,2*n) lowergamma(n,n/2) uppergamma(n,n+sqrt(n)) uppergamma(n,n+n**(3/4)) lowergamma(n,n-n**(3/4))
"""
SLOW = "li(x) Li(x) li(1/x) LambertW(x) LambertW(-1/x,-1) exp(LambertW(x)) polylog(1/2,-x) erfcinv(1/x) erfinv(1/x-1)"


def _cases(functions, arguments):
    return [(f, z) for f in functions.split() for z in arguments.split()]


def _value(expr, at):
    return mpmath.re(sp.lambdify([x, n], expr, [_MISSING, "mpmath"])(mpmath.mpf(at), mpmath.mpf(at)))


_MISSING = {
    "airyaiprime": lambda z: mpmath.airyai(z, 1),
    "airybiprime": lambda z: mpmath.airybi(z, 1),
    "erfcinv": lambda z: mpmath.erfinv(1 - z),
    "Li": lambda z: mpmath.li(z, offset=True),
    "harmonic": lambda z, s=1: mpmath.harmonic(z) if s == 1 else mpmath.zeta(s) - mpmath.zeta(s, z + 1),
    "subfactorial": lambda z: mpmath.nint(mpmath.factorial(z) / mpmath.e),
    "catalan": lambda z: mpmath.binomial(2 * z, z) / (z + 1),
    "stieltjes": mpmath.stieltjes,
    "ZetaDerivative": lambda s, a, k: mpmath.zeta(s, a, k),
}


def _check(expr, near, far, digits):
    """The error over the remainder must not grow, as it would if the last term were off by a little."""
    found = leading_terms(expr, n if expr.has(n) else x, Facts(), 3)
    assert found.terms
    with mpmath.workdps(digits):

        def excess(at):
            error = abs(_value(expr, at) - _value(found.as_expr(), at))
            return error / (abs(_value(found.remainder, at)) + abs(_value(expr, at)) * mpmath.mpf(10) ** (15 - digits))

        assert excess(far) <= 2 * max(excess(near + step) for step in range(4)) + 0.01


@pytest.mark.parametrize(
    ("function", "argument"),
    _cases(EVERYWHERE, "x -x 1/x -1/x 3/2+1/x")
    + _cases(POSITIVE, "x 1/x 3/2+1/x")
    + _cases(BELOW_ONE, "1/x 1-1/x 1/3+1/x"),
)
def test_three_terms(function, argument):
    expr = sp.sympify(function, {"z": sp.sympify(argument, {"x": x})})
    exponential = argument in ("x", "-x") and any(name in function for name in ("h(", "zeta(1+", "fib", "Shi"))
    _check(expr, *((10, 30, 120) if exponential else (100, 10**5, 50)))


@pytest.mark.parametrize("text", OTHERS.split())
def test_three_terms_of_compounds(text):
    expr = sp.sympify(text, {"x": x, "n": n})
    _check(expr, *((10, 100, 220) if "subfac" in text or "polylog" in text else (20, 2001, 50)))


@pytest.mark.parametrize("text", UNIFORM.split())
def test_large_parameters(text):
    _check(sp.sympify(text, {"x": x, "n": n}), *((1000, 30_000) if "gamma" in text else (30, 300)), 30)


@pytest.mark.parametrize("text", SLOW.split())
def test_three_terms_in_logarithms(text):
    _check(sp.sympify(text, {"x": x}), 10**10, 10**120, 150 if "inv" in text else 30)


@pytest.mark.parametrize(
    "text", ["besselj(n,n+sqrt(n))", "expint(n,n)", "gamma(-x)", "tan(x)", "asin(x)", "polylog(2,x)", "LambertW(-x)"]
)
def test_refusals(text):
    expr = sp.sympify(text, {"x": x, "n": n})
    with pytest.raises(Unsupported):
        leading_terms(expr, n if expr.has(n) else x, Facts())
