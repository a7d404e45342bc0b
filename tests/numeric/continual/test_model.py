import dataclasses
import json
import math
import pickle
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bigtheta.numeric.continual.model import Continual

REFERENCE = json.loads((Path(__file__).parents[2] / "reference" / "continual.json").read_text())

mp = mpmath.MPContext()
mp.dps = 1500


def exact(value):
    return mp.mpf(value.numerator) / value.denominator


def close(value, truth, digits):
    return abs(mp.convert(value) - truth) <= abs(truth) * mp.mpf(10) ** (1 - digits)


def printed_coefficients(tasks, lam):
    alpha, vx, lam = exact(tasks.alpha), exact(tasks.vx), exact(lam)
    root = mp.sqrt(lam**2 + 2 * lam * vx * (1 + alpha) + vx**2 * (1 - alpha) ** 2)
    a = (1 - alpha + (lam * (1 + alpha) + vx * (1 - alpha) ** 2) / root) / 2
    return a, (1 - alpha - lam / vx + root / vx) / 2, ((vx * (1 + alpha) + lam) / root - 1) / (2 * vx)


def corrected_corollary(tasks, lam, T):
    a, b, c = printed_coefficients(tasks, lam)
    a_T, b_T = mp.exp(T * mp.log(a)), mp.exp(T * mp.log(b))
    drift = (1 - b) / (1 - a) + (b_T - 1) / T + a_T * (2 * b - a - 1) / (2 * (1 - a))
    return exact(tasks.vz) * c * (1 - a_T) / (1 - a) + a_T * exact(tasks.signal) + 2 * exact(tasks.teacher_var) * drift


def sizes(low, high):
    return st.builds(lambda m, e: Fraction(m, 10) * Fraction(10) ** e, st.integers(1, 9), st.integers(low, high))


variances = st.just(0) | sizes(-1, 2) | sizes(-40, 40)
alphas = st.just(1) | sizes(-30, 0) | sizes(-60, 0).map(lambda gap: 1 - gap)
models = st.builds(Continual, alphas, sizes(-5, 5), variances, variances, variances)
horizons = st.integers(1, 5) | st.integers(1, 100).map(lambda e: 10**e)


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: row["quantity"])
def test_reference_values(row):
    params = dict(row["params"])
    arguments = {name: params.pop(name) for name in ("lam", "T") if name in params}
    tasks, quantity, digits = Continual(**params), row["quantity"], row["digits"]
    if quantity in ("a", "b", "c"):
        value = tasks.coefficients(**arguments, digits=digits)["abc".index(quantity)]
    else:
        value = getattr(tasks, quantity)(**arguments, digits=digits)
    assert close(value, mp.mpf(row["value"]), digits)


@settings(max_examples=100)
@given(models, sizes(-60, 110), horizons, st.sampled_from([1, 15, 50]))
@example(Continual("0.6"), Fraction(25), 100, 1000)
@example(Continual("0.6", vz=0, teacher_var=0), Fraction(1), 10**100, 15)
@example(Continual(1, vz=0, signal=0), Fraction(1, 10**60), 1, 15)
def test_agrees_with_the_square_root_formulas_at_huge_precision(tasks, lam, T, digits):
    a, b, c = truth = printed_coefficients(tasks, lam)
    assert all(map(close, tasks.coefficients(lam, digits=digits), truth, [digits] * 3))
    risk, S = corrected_corollary(tasks, lam, T), exact(tasks.teacher_var)
    assert close(tasks.risk(lam, T, digits=digits), risk, digits)
    assert close(tasks.excess_risk(lam, T, digits=digits), risk - S * (T - 1) / T, digits)
    limit = (2 * S * (1 - b) + exact(tasks.vz) * c) / (1 - a)
    assert close(tasks.risk_limit(lam, digits=digits), limit, digits)
    assert close(tasks.excess_limit(lam, digits=digits), limit - S, digits)


@pytest.mark.parametrize("alpha", ["0.3", 1])
@pytest.mark.parametrize("T", [1, 2, 50])
def test_zero_and_infinity_are_the_limits(alpha, T):
    tasks = Continual(alpha, vx=2, vz=0 if alpha == 1 else 3, signal=5, teacher_var=7)
    for end, near in [(0, "1e-80"), (mpmath.inf, "1e80"), (math.inf, "1e80"), ("inf", "1e80")]:
        assert abs(tasks.risk(end, T) - tasks.risk(near, T)) < 1e-20
        assert abs(tasks.risk_limit(end) - tasks.risk_limit(near)) < 1e-20
    assert tasks.coefficients("inf") == (1, 1, 0)


def test_square_noisy_tasks_blow_up_without_regularization():
    tasks = Continual(1)
    assert tasks.coefficients(0) == (0, 0, mpmath.inf)
    assert tasks.risk(0, 1) == tasks.risk(0, 9) == tasks.risk_limit(0) == mpmath.inf


@settings(max_examples=60)
@given(models.filter(lambda tasks: tasks.vz or tasks.signal or tasks.teacher_var), horizons)
def test_the_risk_falls_to_the_optimum_and_rises_after_it(tasks, T):
    best = tasks.lambda_opt(T)
    centre = mp.convert(best) if 0 < best < mpmath.inf else 1
    grid = [0, *(centre * 10.0**e for e in (-30, -9, -3, -1, -0.3, -1e-12, 0, 1e-12, 0.3, 1, 3, 9, 30)), mpmath.inf]
    risks = [tasks.excess_risk(lam, T, digits=700) for lam in grid]
    at = grid.index(best)
    assert risks[: at + 1] == sorted(risks[: at + 1], reverse=True)
    assert risks[at:] == sorted(risks[at:])
    assert risks[at] < max(risks)


@pytest.mark.parametrize("alpha", ["0.5", 1])
def test_when_the_optimum_is_at_an_end(alpha):
    assert Continual(alpha, signal=0, teacher_var=0).lambda_opt(7) == mpmath.inf
    assert Continual(alpha, vz=0, teacher_var=0).lambda_opt(7) == 0
    assert Continual(alpha, vz=0).lambda_opt(1) == 0
    assert 0 < Continual(alpha, vz=0).lambda_opt(2) < mpmath.inf
    # The teachers seen have a non-zero average even when their mean is zero, and it pays to learn it.
    centred = Continual(alpha, signal=0)
    assert centred.risk(centred.lambda_opt(7), 7) < centred.risk(mpmath.inf, 7)
    with pytest.raises(ValueError, match="the risk is 0 for every lam"):
        Continual(alpha, vz=0, signal=0, teacher_var=0).lambda_opt(7)


def test_global_precision_is_neither_read_nor_changed():
    tasks = Continual("0.6")
    expected = tasks.lambda_opt(10, digits=40), tasks.risk(3, 10, digits=40)
    with mpmath.workdps(3):
        values = tasks.lambda_opt(10, digits=40), tasks.risk(3, 10, digits=40)
        assert mpmath.mp.dps == 3
    assert values == expected
    assert {type(value) for value in values} == {mpmath.mpf}


def test_a_model_is_an_exact_immutable_value():
    tasks = Continual(0.6, vz="1/3")
    assert (tasks.alpha, tasks.vz) == (Fraction(3, 5), Fraction(1, 3))
    assert {pickle.loads(pickle.dumps(tasks))} == {tasks}
    assert dataclasses.replace(tasks, vz=1) == Continual("3/5")
    with pytest.raises(dataclasses.FrozenInstanceError):
        tasks.alpha = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Continual(0), "alpha = 0: .* above 0 and at most 1"),
        (lambda: Continual(1.5), "alpha = 1.5"),
        (lambda: Continual(1, vx=0), "vx = 0"),
        (lambda: Continual(1, teacher_var=-1), "teacher_var = -1"),
        (lambda: Continual(1).risk(-1, 2), "lam = -1: .* at least 0, or inf"),
        (lambda: Continual(1).risk(math.nan, 2), "lam = nan"),
        (lambda: Continual(1).risk("-inf", 2), "lam = -inf"),
        (lambda: Continual(1).risk(np.ones(2), 2), r"lam = \[1. 1.\]: must be a finite number"),
        (lambda: Continual(1).risk(1, 0), "T = 0"),
        (lambda: Continual(1).lambda_opt(2.5), "T = 2.5"),
        (lambda: Continual(1).lambda_opt(2, digits=1001), "digits = 1001"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
