"""The quadrature rules against sums that are known in closed form."""

import math

import gmpy2
import numpy as np
import pytest
from gmpy2 import mpfr, mpq

from bigtheta.numeric.transfer.arithmetic import MULTIPLE, working
from bigtheta.numeric.transfer.power_sum import power_sum
from bigtheta.numeric.transfer.rules import geometric_rule, power_rule


@pytest.mark.parametrize("digits", [12, 30])
@pytest.mark.parametrize("M", [0, 7, 150, 301, 10**6 + 1, 10**12])
def test_geometric_rule_is_uniform_in_the_ratio(M, digits):
    with working(90):
        rule = geometric_rule(M, digits, MULTIPLE)
        for rate in np.geomspace(0.01 / (M + 1), 50, 15):
            for sign, weights in ((1, rule.plain), (-1, rule.alternating)):
                x = sign * gmpy2.exp(-rate)
                falling = (1 - (M + 2) * x ** (M + 1) + (M + 1) * x ** (M + 2)) / (1 - x) ** 2
                rising = sign**M * (x ** (M + 2) - (M + 2) * x + M + 1) / (1 - x) ** 2
                for power, expected in ((rule.n, falling), (rule.rest, rising)):
                    value = weights @ ((rule.n + 1) * MULTIPLE.exp(-mpfr(rate) * power))
                    assert abs(value / expected - 1) < 10.0**-digits


@pytest.mark.parametrize("digits", [12, 30])
@pytest.mark.parametrize(("alpha", "p"), [("1.001", "0.001"), ("1.1", "21"), ("2", "0.5"), ("5", "3"), ("20", "0.95")])
def test_power_rule_matches_euler_maclaurin(alpha, p, digits):
    alpha, p, reach = mpq(alpha), mpq(p), 10**30
    with working(60):
        log_k, log_weight = power_rule(mpfr(alpha), mpfr(p), math.log(2 * reach), digits, MULTIPLE)
        log_r = MULTIPLE.log1p(-2 * MULTIPLE.exp(-alpha * log_k))
        for m in (0, 1, 30, 1000, 10**5, 10**9, 10**20, reach):
            expected = power_sum(alpha, 1 + alpha * p, m, mpq(2), digits + 3)
            assert abs(MULTIPLE.exp(log_weight + m * log_r).sum() / expected - 1) < 10.0**-digits
