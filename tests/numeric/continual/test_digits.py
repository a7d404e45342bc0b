"""Over the whole domain, edges included: two precisions agree, and so do independent routes."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bigtheta.numeric.brackets.strength import lambda_bracket
from bigtheta.numeric.continual.finite_size import finite_coefficients
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.scheme import FEATURES, simulate_scheme
from bigtheta.numeric.continual.sequence import sequence_risk

mp = mpmath.MPContext()
mp.dps = 300


def sizes(low, high):
    """From 10^(low − 3) up to 10^high."""
    return st.builds(lambda m, e: Fraction(m, 1000) * Fraction(10) ** e, st.integers(1, 999), st.integers(low, high))


def models(reach):
    scales = sizes(0, 2) | sizes(-30, 30) | sizes(-reach, reach)
    small = sizes(0, 0) | sizes(-30, 0) | sizes(-reach, 0)
    alphas = st.just(1) | small | small.map(lambda gap: 1 - gap)
    return st.builds(Continual, alphas, scales, *[st.just(0) | scales] * 3)


strengths = st.sampled_from([0, math.inf]) | sizes(-30, 30) | sizes(-4000, 4000)
horizons = st.sampled_from([1, 2, 10**100]) | st.integers(1, 1000) | st.integers(1, 100).map(lambda e: 10**e - 1)
precisions = st.integers(1, 120)
seeds = st.integers(0, 10**6)


def agree(value, truth, digits):
    value, truth = mp.convert(value), mp.convert(truth)
    return value == truth or (mp.isfinite(truth) and abs(value - truth) <= truth * mp.mpf(10) ** (1 - digits))


@settings(max_examples=150)
@given(models(4000), strengths, horizons, precisions)
def test_two_precisions_agree_on_the_risk(tasks, lam, T, digits):
    def values(digits):
        risks = tasks.risk(lam, T, digits=digits), tasks.excess_risk(lam, T, digits=digits)
        limits = tasks.risk_limit(lam, digits=digits), tasks.excess_limit(lam, digits=digits)
        return *tasks.coefficients(lam, digits=digits), *risks, *limits

    assert [agree(*pair, digits) for pair in zip(values(digits), values(2 * digits + 40), strict=True)] == [True] * 7


@settings(max_examples=60)
@given(models(4000), horizons, precisions)
def test_two_precisions_agree_on_the_optimum(tasks, T, digits):
    assume(tasks.vz or tasks.signal or tasks.teacher_var)
    assert agree(tasks.lambda_opt(T, digits=digits), tasks.lambda_opt(T, digits=2 * digits + 40), digits)


@settings(max_examples=40)
@given(models(200), horizons, st.integers(1, 40))
def test_the_optimum_lies_in_its_rigorous_bracket(tasks, T, digits):
    assume((tasks.signal or tasks.teacher_var) and (tasks.vz or (tasks.teacher_var and T > 1)))
    ends = lambda_bracket(tasks.alpha, tasks.vx, tasks.vz, tasks.signal, tasks.teacher_var, T, digits=digits)
    lower, upper = (mp.mpf(end.numerator) / end.denominator for end in ends)
    best, slack = mp.convert(tasks.lambda_opt(T, digits=digits + 10)), 1 + mp.mpf(10) ** (-digits - 9)
    assert lower / slack < best < upper * slack
    assert ends.upper - ends.lower <= ends.lower / 10**digits


@settings(max_examples=100)
@given(models(30), strengths, st.integers(1, 100) | st.integers(1, 10**5))
def test_a_sequence_of_one_teacher_has_the_risk_without_teacher_variance(tasks, lam, T):
    length = math.sqrt(tasks.signal)
    same = Continual(tasks.alpha, tasks.vx, tasks.vz, Fraction(length) ** 2, 0)
    found = tasks.sequence_risk(lam, np.full((T, 1), length))
    assert found == pytest.approx(float(same.risk(lam, T)), rel=1e-12, abs=1e-250)


@settings(max_examples=12)
@given(st.integers(1, 14), st.integers(1, 14), sizes(-1, 4), sizes(-30, 30), st.sampled_from([0, 1]), seeds)
def test_runs_have_the_risk_of_the_coefficients_at_their_size(n, d, ell, vx, noise, seed):
    """Two samplers that share no draw: the scheme itself, and the eigenvalues of a Wishart matrix."""
    teachers, lam, vz = np.random.default_rng(seed).normal(size=(3, d)), (ell + Fraction(1, 5)) * vx, noise * vx
    losses = simulate_scheme(teachers, lam, n=n, vx=vx, vz=vz, runs=1500, seed=seed).losses[:, 0, -1]
    found = finite_coefficients(n, d, lam, vx=vx, draws=3000, seed=seed + 1)
    means = (estimate.samples.reshape(100, -1).mean(axis=1) for estimate in (found.a, found.b, found.c))
    expected = sequence_risk(found.a.mean, found.b.mean, found.c.mean, teachers, vz=float(vz))
    error = math.hypot(losses.std() / 1500**0.5, sequence_risk(*means, teachers, vz=float(vz)).std() / 10)
    assert abs(losses.mean() - expected) < 5 * error < 0.5 * expected


@given(st.integers(1, 14), st.integers(1, 14), st.sampled_from(sorted(FEATURES)), st.integers(-80, 80), seeds)
def test_runs_depend_only_on_the_ratios_of_strength_and_noise_to_the_feature_variance(n, d, features, power, seed):
    teachers, lams = np.random.default_rng(seed).normal(size=(3, d)), np.array([0, 1e-30, 1, 1e30, math.inf])

    def losses(vx):
        return simulate_scheme(teachers, lams * vx, n=n, vx=vx, vz=vx, features=features, runs=3, seed=seed).losses

    np.testing.assert_allclose(losses(4.0**power), losses(1), rtol=1e-8)
