import json
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import pytest
from flint import arb
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bigtheta.numeric.brackets.balls import precision
from bigtheta.numeric.brackets.eta import _UpperModes, eta_bracket
from bigtheta.numeric.brackets.strength import lambda_bracket
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.inputs import real


def reference(paper, quantity):
    rows = json.loads((Path(__file__).parents[2] / "reference" / f"{paper}.json").read_text())
    return [(row["params"], Fraction(row["value"])) for row in rows if row["quantity"] == quantity]


def sizes(low, high):
    return st.builds(lambda m, e: Fraction(m, 10) * Fraction(10) ** e, st.integers(1, 9), st.integers(low, high))


horizons = st.integers(1, 50) | st.integers(1, 100).map(lambda e: 10**e)
variances = st.just(0) | sizes(-1, 2) | sizes(-40, 40)


@pytest.mark.parametrize(("params", "eta"), reference("transfer", "eta_opt"))
def test_eta_reference_values(params, eta):
    lower, upper = eta_bracket(**params, digits=25)
    assert lower < eta < upper
    assert upper - lower <= (2 - eta) / 10**25


@pytest.mark.parametrize(("params", "lam"), reference("continual", "lambda_opt"))
def test_lambda_reference_values(params, lam):
    lower, upper = lambda_bracket(**params, digits=35)
    assert lower < lam < upper
    assert upper - lower <= lam / 10**35


def test_one_step_is_a_ratio_of_zeta_values():
    with mpmath.workdps(130):
        eta = real("eta", mpmath.zeta("2.2") / mpmath.zeta("3.3"))
    lower, upper = eta_bracket("1.1", "1.1", 1, digits=100)
    assert lower < eta < upper


@pytest.mark.parametrize(("alpha", "beta"), [(2, 1.25), (1.5, 4)])
def test_the_longest_horizon_meets_the_limit_of_the_sum(alpha, beta):
    T = 10**100
    with mpmath.workdps(140):
        p = mpmath.mpf(alpha + beta - 1) / alpha
        eta = real("eta", 2 - (p * mpmath.log(4 * T) - mpmath.log(mpmath.gamma(p) / alpha)) / (2 * T))
    lower, upper = eta_bracket(alpha, beta, T, digits=25)
    assert lower < eta < upper


@given(sizes(-3, 2), sizes(-3, 1), horizons)
def test_eta_brackets_shrink_onto_one_point(alpha_above_1, beta_above_1, T):
    coarse, fine = (eta_bracket(1 + alpha_above_1, 1 + beta_above_1, T, digits=digits) for digits in (1, 12))
    assert coarse.lower < fine.lower < fine.upper < coarse.upper < 2


@pytest.mark.parametrize(("reach", "bits"), [(1, 1), (3, 4), (8, 2), (20, 10), (60, 60)])
def test_the_remainders_cover_what_a_crude_cut_leaves_out(reach, bits):
    m, eta = 601, 1.75
    with precision(2000):
        whole_series = sum(arb.bin_uiui(m, j) * arb(-eta) ** j * (arb(4 + 2 * j).zeta() - 1) for j in range(m + 1))
        enclosure = _UpperModes(arb(2), arb(4), m, reach=reach, bits=bits)(arb(eta))
        assert enclosure.is_finite()
        assert enclosure.contains(whole_series)


@settings(max_examples=100)
@given(
    st.just(1) | sizes(-30, 0) | sizes(-60, 0).map(lambda gap: 1 - gap),
    sizes(-5, 5),
    variances,
    variances,
    variances,
    horizons,
    st.sampled_from([1, 15, 40]),
)
@example("0.6", 1, 1, 1, 1, 10, 1000)
@example("0.5", 1, 2, 1, 1, 1, 15)  # λ* = 1 exactly, the first point that is tried
def test_the_production_optimum_lies_in_the_bracket(alpha, vx, vz, signal, teacher_var, T, digits):
    params = alpha, vx, vz, signal, teacher_var
    best = Continual(*params).lambda_opt(T, digits=digits) if vz or signal or teacher_var else 0
    if best in (0, mpmath.inf):
        with pytest.raises(ValueError, match="must be above 0"):
            lambda_bracket(*params, T, digits=digits)
    else:
        lower, upper = lambda_bracket(*params, T, digits=digits)
        error = Fraction(1, 10**digits)
        assert lower * (1 - error) < real("lam", best) < upper * (1 + error)


def test_flint_precision_is_neither_read_nor_changed():
    expected = eta_bracket(2, 3, 10), lambda_bracket(1, 1, 1, 1, 1, 10)
    with flint.ctx.workprec(7):
        assert (eta_bracket(2, 3, 10), lambda_bracket(1, 1, 1, 1, 1, 10)) == expected
        assert flint.ctx.prec == 7
    assert pickle.loads(pickle.dumps(expected)) == expected


def test_no_production_route_is_imported():
    code = "import sys, bigtheta.numeric.brackets.eta, bigtheta.numeric.brackets.strength; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    parts = {name.split(".")[2] for name in loaded if name.startswith("bigtheta.numeric.")}
    assert parts == {"brackets", "inputs", "precision"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eta_bracket(1, 2, 10), "alpha = 1: .* above 1"),
        (lambda: eta_bracket(2, 101, 10), "beta = 101: .* at most 100"),
        (lambda: eta_bracket(2, 2, "1e101"), "T = 1e101"),
        (lambda: eta_bracket(2, 2, 10, digits=101), "digits = 101"),
        (lambda: lambda_bracket(2, 1, 1, 1, 1, 10), "alpha = 2"),
        (lambda: lambda_bracket(1, 1, "1e9999", "1e-9999", 0, 10), "too extreme"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
