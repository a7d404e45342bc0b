import pytest
import sympy as sp

from bigtheta.numeric.continual.model import Continual
from bigtheta.symbolic.continual.optimum import optimal_strength, risk_slope
from bigtheta.symbolic.continual.symbols import S, T, W, alpha, ell, vx, vz

MODELS = [("0.6", "1", "1", "1", "1"), ("1", "4", "0.5", "2", "0.3"), ("0.25", "0.5", "2", "3", "0")]


def point(model, tasks):
    return dict(zip((alpha, vx, vz, W, S, T), map(sp.Rational, (*model, tasks)), strict=True))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("tasks", [1, 7, 100])
def test_the_signal_balances_the_slope_at_the_optimum(model, tasks):
    at = point(model, tasks)
    at[ell] = sp.Float(Continual(*model).lambda_opt(tasks, digits=30), 30) / at[vx]
    assert float(risk_slope()["balance"].xreplace(at)) == pytest.approx(float(at[W]), rel=1e-12)


@pytest.mark.parametrize("model", MODELS)
def test_the_second_term_accounts_for_the_error_of_the_first(model):
    at, known = point(model, 10**40), optimal_strength()
    best = sp.Float(Continual(*model).lambda_opt(10**40, digits=60), 60)
    error = (best / known["leading"].xreplace(at) - 1).evalf(60)
    predicted = known["error" if at[S] else "single_error"].xreplace(at)
    # With one teacher the next term is smaller by only a factor of log T, which is 92.
    assert float(error / predicted) == pytest.approx(1, rel=1e-12 if at[S] else 0.05)


@pytest.mark.parametrize("model", MODELS)
def test_floor_of_a_linear_strength(model):
    at = point(model, 10**30) | {ell: 3 * 10**30}
    excess = Continual(*model).excess_risk(int(at[ell] * at[vx]), 10**30)
    assert float(optimal_strength()["floor"].xreplace(at)) == pytest.approx(float(excess), rel=1e-12)
