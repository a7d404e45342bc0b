import pytest
import sympy as sp

from bigtheta.symbolic.transfer.linearisation import fluctuation, frobenius_mean_square, mean_square, mu, tau
from bigtheta.symbolic.transfer.symbols import eta, n, x

ONE_MODE = dict.fromkeys(mu + tau, 1)
"""Σ = 1 and b = 1, so that A_n is χ²_n/n."""


@pytest.mark.parametrize("polynomial", [x, x * (1 - eta * x), (1 - eta * x) ** 3])
def test_one_mode_has_chi_squared_moments(polynomial):
    square = sp.Poly((polynomial - polynomial.subs(x, 1)) ** 2, x)
    expected = sum(c * sp.prod(1 + 2 * j / n for j in range(k)) for (k,), c in square.terms())
    assert sp.expand(mean_square(fluctuation(polynomial, x)).xreplace(ONE_MODE) - expected) == 0


def test_frobenius_norm_of_an_isotropic_sketch():
    # Three diagonal entries of variance 2/n, and six others of variance 1/n.
    assert frobenius_mean_square().xreplace(dict.fromkeys(tau, 3)) == 12 / n


def test_a_long_word_is_refused():
    with pytest.raises(ValueError, match="degree = 7"):
        mean_square({(3, 3): 1})
