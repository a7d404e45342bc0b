"""The engine on plain callables, without the guides that a formula gives it."""

import pytest
from flint import arb, ctx

from bigtheta.numeric.summation.rays import Ray
from bigtheta.numeric.summation.rules import clenshaw_curtis, correction, nodes
from bigtheta.numeric.summation.totals import total
from bigtheta.numeric.summation.work import Diverges, Exhausted, budget, remaining, spend


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(600):
        yield


@pytest.mark.parametrize("bits", [40, 150, 400])
def test_a_slow_sum_to_any_precision(bits):
    s = arb(65) / 64
    found = total([Ray(lambda k: k**-s, discrete=True)], bits)
    assert found.overlaps(s.zeta())
    assert found.rel_accuracy_bits() > bits - 5


@pytest.mark.parametrize("a", [0.125, 5, 10**6, 2**100])
def test_a_peak_is_found_wherever_it_is(a):
    found = total([Ray(lambda t: ((arb(a) - 1) * t.log() - t).exp(), scale=100)], 40)
    assert found.overlaps(arb(a).gamma())
    assert found.rel_accuracy_bits() > 35


def test_a_rough_stretch_is_added_term_by_term():
    def term(k):
        return 1 / (1 + (4 * (k - 700.25)).exp()) / k

    assert total([Ray(term, arb(5000), discrete=True)], 40).overlaps(sum(term(arb(k)) for k in range(1, 5001)))


def test_the_harmonic_series_diverges():
    with pytest.raises(Diverges):
        total([Ray(lambda k: 1 / k, discrete=True)], 40)


@pytest.mark.parametrize("degree", [16, 32, 64])
@pytest.mark.parametrize(
    ("function", "exact"),
    [
        (lambda t: (9 * t).exp(), lambda: arb(9).expm1() / 9),
        (lambda t: 1 / (1 + 400 * t * t), lambda: arb(20).atan() / 20),
        (lambda t: abs(t - arb(1) / 3), lambda: arb(5) / 18),
        (lambda t: (t - arb(1) / 3).sgn(), lambda: arb(1) / 3),
    ],
)
def test_the_error_of_a_panel_is_not_underestimated(function, exact, degree):
    value, error, _ = clenshaw_curtis([function(node) for node in nodes(degree)])
    assert abs(value - exact()) < error


@pytest.mark.parametrize("rate", [0.01, 0.5, 1.5])
def test_the_correction_holds_the_difference_for_a_geometric_sum(rate):
    c = arb(rate)
    assert correction([(-c * k).exp() for k in range(-10, 10)]).overlaps(-1 / (-c).expm1() - (c / 2).exp() / c)


def test_an_inner_budget_draws_on_the_outer_one():
    with budget(10):
        with budget(100):
            spend(6)
        assert remaining() == 4
        with budget(100), pytest.raises(Exhausted):
            spend(6)
