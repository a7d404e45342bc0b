import pytest
import sympy as sp

from bigtheta.checks.evaluation import accurate
from bigtheta.symbolic.text.formula import read_formula

N = sp.Symbol("n", positive=True, integer=True)


@pytest.fixture(scope="session")
def value():
    """Evaluate a formula at n, which is a number, or "far" for 2^1e30."""

    def evaluate(text, n=1, bits=40):
        place = sp.Pow(2, 10**30, evaluate=False) if n == "far" else sp.S(n)
        return accurate(read_formula(text, {"n": N}), {N: place}, bits=bits)

    return evaluate
