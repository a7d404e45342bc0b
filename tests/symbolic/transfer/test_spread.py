import pytest
import sympy as sp

from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.symbolic.transfer.spread import fluctuation_asymptotics, rate_variance_asymptotics
from bigtheta.symbolic.transfer.symbols import T, alpha, beta

HORIZON = 10**40


def value(expr, a, b):
    return float(expr.subs({alpha: sp.Rational(a), beta: sp.Rational(b), T: HORIZON}))


@pytest.mark.parametrize(("name", "a", "b"), [("rough", 2, 2), ("rough", 4, 2), ("border", 3, 4), ("smooth", 3, 6)])
def test_fluctuation_against_the_double_sum(name, a, b):
    square = float(PowerLaw(a, b).fluctuation_norm(HORIZON)) ** 2
    assert square / value(fluctuation_asymptotics()[name], a, b) == pytest.approx(1, rel=1e-9)


@pytest.mark.parametrize(("a", "b"), [(3, 6), (3, 10), (2, 10)])
def test_rate_variance_against_the_double_sum(a, b):
    terms = rate_variance_asymptotics()
    square = float(PowerLaw(a, b).sigma_eta(HORIZON)) ** 2
    assert square / value(terms["top"] + terms["tail"], a, b) == pytest.approx(1, rel=1e-9)
