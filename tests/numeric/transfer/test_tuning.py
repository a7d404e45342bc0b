import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.numeric.transfer.tuning import best_rate
from bigtheta.numeric.wishart.gauss import Rule


@given(st.integers(1, 10**6), st.floats(-30, 0), st.floats(-60, 60), st.floats(-200, 200))
def test_two_nodes_have_a_closed_form(T, log_node, log_amplitude, log_scale):
    """The root solves η − 1 = g (1 − η μ), with g = (w μ)^(1/(2T−1)); weight at a zero node changes nothing."""
    mu, amplitude, scale = 10**log_node, 10**log_amplitude, 10**log_scale
    g = (amplitude**2 * mu) ** (1 / (2 * T - 1))
    rule = Rule(scale * np.array([[1, mu, 0]]), np.array([[1, amplitude, 5]]))
    assert best_rate(rule, T)[0] * scale == pytest.approx((1 + g) / (1 + g * mu), rel=1e-13)


def test_one_step_is_a_ratio_of_moments():
    nodes, amplitudes = np.random.default_rng(0).lognormal(sigma=3, size=(2, 500, 6))
    expected = (amplitudes**2 * nodes).sum(axis=1) / (amplitudes**2 * nodes**2).sum(axis=1)
    np.testing.assert_allclose(best_rate(Rule(nodes, amplitudes), 1), expected, rtol=1e-13)
