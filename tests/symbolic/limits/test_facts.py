import pickle

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.limits.facts import Facts, regimes
from bigtheta.symbolic.limits.terms import UnknownSign

a, b = sp.symbols("a b", real=True)
k = sp.Symbol("k", integer=True, positive=True)
half = sp.S.Half


@pytest.mark.parametrize(
    ("number", "sign"),
    [
        (sp.log(4) / sp.log(2) - 2, 0),
        (sp.sqrt(3 + 2 * sp.sqrt(2)) - 1 - sp.sqrt(2), 0),
        (sp.gamma(half / 2) * sp.gamma(3 * half / 2) - sp.pi * sp.sqrt(2), 0),
        (sp.exp(sp.pi * sp.sqrt(163)) - 640320**3 - 744, -1),
        (sp.sqrt(10**200 + 1) - 10**100, 1),
        (sp.besselj(0, 3), -1),
        (sp.Sum(1 / (k**2 + 1), (k, 1, sp.oo)) - 1, 1),
    ],
)
def test_numbers(number, sign):
    assert Facts().sign(number) == sign


def test_a_number_that_is_not_real_has_no_sign():
    with pytest.raises(Unsupported, match="not real"):
        Facts().sign(sp.log(-2))


@pytest.mark.parametrize(
    ("relations", "expr", "sign"),
    [
        ([a > 1, b > a], (b - 1) / a, 1),
        ([a > 1, b > 1], a * b - 1, 1),
        ([a > 1, b > 1], sp.gamma((b - 1) / a) / a, 1),
        ([a > 0, (b - 1) / a < 2], b - 2 * a - 1, -1),
        ([a > 0, b < 2 * a + 1], 2 - (b - 1) / a, 1),
        ([a > 0, a < 1], sp.log(a), -1),
        ([a > 0, a < 1], sp.gamma(a - 1) * sp.sin(sp.pi * a) * sp.zeta(a), 1),
        ([a > 2], sp.log(a) - sp.log(2), 1),
        ([a > 1], 1 - 2 ** (1 - a), 1),
        ([a > 1], sp.sqrt(a) - 1, 1),
        ([a > 4], a - sp.pi, 1),
        ([sp.Eq(b, 2 * a + 1)], b - 2 * a - 1, 0),
        ([a >= 1, a <= 1], sp.log(a), 0),
        ([a >= 0, sp.Ne(a, 0)], a, 1),
        ([], a**2 + 1, 1),
        ([a > 1], sp.Sum(k**-a, (k, 1, sp.oo)), 1),
    ],
)
def test_parameters(relations, expr, sign):
    assert Facts(relations).sign(expr) == sign


def test_the_open_factor_is_named():
    with pytest.raises(UnknownSign) as caught:
        Facts([a > 0]).sign(2 - (b - 1) / a)
    assert caught.value.expr == 2 * a - b + 1


@pytest.mark.parametrize("relations", [[a > 1, a < 1], [a > b, b > 2, a < 1], [sp.Eq(a, 1), sp.Ne(a, 1)]])
def test_contradictions(relations):
    with pytest.raises(ValueError, match="contradict"):
        Facts(relations)


def test_facts_survive_pickling():
    assert pickle.loads(pickle.dumps(Facts([a > 1]))) == Facts([a > 1])


def test_regimes_drop_implied_conditions():
    found = regimes(lambda facts: (facts.sign(a - 1), facts.sign(a - 2)), Facts([a > 0]))
    assert [result for _, result in found] == [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
    assert found[-1][0] == (a > 2,)


@pytest.mark.parametrize(
    "relations", [[a > 1, b > 2 * a + 1], [a > 100, a < 100 + half / 50, b < 0], [a > 0, sp.Eq(b, 2 * a + 1)]]
)
def test_samples_satisfy_the_facts(relations):
    points = Facts(relations).samples([a, b], 2)
    assert len(points) == 2
    assert all(relation.subs(point) for point in points for relation in relations)


_FORMS = [a, b, a * b, a**2, a / b, 2**a, sp.log(a**2 + 1), sp.exp(b), sp.Abs(b), sp.S.One, sp.pi]
_sums = st.lists(st.tuples(st.integers(-2, 2), st.sampled_from(_FORMS)), min_size=1, max_size=3).map(
    lambda terms: sp.Add(*(c * form for c, form in terms))
)
_values = st.integers(-6, 6).filter(bool).map(lambda n: sp.Rational(n, 2))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(_sums, max_size=3), _sums, _values, _values)
def test_no_sign_that_occurs_is_ruled_out(known, asked, at_a, at_b):
    def sign(expr):
        return int(sp.sign(expr.subs({a: at_a, b: at_b}).evalf(30, chop=True)))

    facts = Facts([(sp.Lt, sp.Eq, sp.Gt)[sign(e) + 1](e, 0, evaluate=False) for e in known])
    assert sign(asked) in facts.signs(asked)
