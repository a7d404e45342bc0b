"""One value of a sum or an integral to 40 bits, at 1e100 and where its form allows at 2^1e30."""

from functools import partial

import sympy as sp
from timing import best

from bigtheta.checks.evaluation import accurate
from bigtheta.symbolic.text.formula import read_formula

N = sp.Symbol("n", positive=True, integer=True)
POINTS = {"1e100": sp.Integer(10**100), "2^1e30": sp.Pow(2, 10**30, evaluate=False)}
FAR = [
    "Sum(exp(-n/k**2)/k**2, (k, 1, oo))",
    "Sum(2**-k*exp(-n*2**-k), (k, 1, oo))",
    "Sum(1/sqrt(k*(n-k)), (k, 1, n-1))",
    "Sum(Product(1-1/(2*sqrt(j)), (j, k+1, n))/k, (k, 1, n))",
    "Integral(exp(-n*x)*sqrt((4-x)/x), (x, 0, 4))",
    "Integral(cos(n*x**2), (x, 0, 1))",
]
LARGE = ["Sum(binomial(n, k)**3, (k, 0, n))", "Sum(1/sqrt(k), (k, 1, n)) - 2*sqrt(n)", "besselj(n, n)"]


def rows():
    for text in (*FAR, *LARGE):
        expr = read_formula(text, {"n": N})
        for name in POINTS if text in FAR else ["1e100"]:
            yield f"`{text}` at {name}", best(partial(accurate, expr, {N: POINTS[name]}, bits=40))
