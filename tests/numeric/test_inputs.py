from fractions import Fraction

import mpmath
import numpy as np
import pytest

from bigtheta.numeric.inputs import horizon, real


@pytest.mark.parametrize("value", [1.1, "1.1", " 11/10 ", "11e-1", Fraction(11, 10), np.float64(1.1), np.float32(1.1)])
def test_a_number_means_what_it_shows(value):
    assert real("x", value) == Fraction(11, 10)


def test_large_and_binary_values_are_exact():
    assert horizon(1e100) == horizon("1e100") == 10**100
    assert real("x", mpmath.mpf(-0.375)) == Fraction(-3, 8)


@pytest.mark.parametrize("value", [float("nan"), mpmath.inf, "1/0", "", "1,5", None, True, 1j, [1], "1e999999999"])
def test_what_is_no_finite_number_is_refused_by_name(value):
    with pytest.raises(ValueError, match=r"^x = "):
        real("x", value)


@pytest.mark.parametrize("value", [0, 1.5, 10**100 + 1])
def test_the_allowed_range_is_named(value):
    with pytest.raises(ValueError, match="whole number from 1 to 1e100"):
        horizon(value)
