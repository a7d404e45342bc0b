import mpmath
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.algebra.series import expand

x, a, b = sp.symbols("x a b", positive=True)
r = sp.Symbol("r", real=True)
sqrt = sp.sqrt


@pytest.mark.parametrize(
    ("expr", "at"),
    [
        (sqrt(x**2 + 2 * a * x + 1), sp.oo),
        (sqrt(x**2 + 4 * x) / (1 + x), 0),
        (1 / (sqrt(1 + x) - 1 - x / 2), 0),
        (sp.cbrt(x + x**2), 0),
        ((1 + a * x) ** b, 0),
        ((1 + 1 / x) ** (a * x), sp.oo),
        (sp.log(2 + x) * sp.exp(a * x), 0),
        (1 / (sp.exp(x) - 1), 0),
    ],
    ids=str,
)
def test_agrees_with_sympy(expr, at):
    ours = expand(expr, x, at=at, order=2)
    near_zero = {x: 1 / x} if at == sp.oo else {}
    theirs = sp.series(expr.subs(near_zero), x, 0, 3).removeO()
    kept = sum(term for term in sp.Add.make_args(sp.expand(theirs)) if term.as_coeff_exponent(x)[1] <= 2)
    assert sp.simplify(ours.as_expr().subs(near_zero) - kept) == 0


def _grown(children):
    pairs = st.tuples(children, children)
    return st.one_of(
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / (x + p[1] ** 2)),
        children.map(lambda e: sqrt(x + e**2)),
        children.map(lambda e: sp.exp(e / (1 + e**2))),
        children.map(lambda e: sp.log(1 + 1 / (1 + e**2))),
    )


EXPRESSIONS = st.recursive(st.sampled_from([x, 1 + x, 1 / x, 2 - 3 * x]), _grown, max_leaves=4)


@given(EXPRESSIONS, st.sampled_from([0, sp.oo]), st.integers(-1, 3))
def test_what_is_left_is_within_the_remainder(expr, at, order):
    series = expand(expr, x, at=at, order=order)
    left = sp.lambdify(x, (expr - series.as_expr()) / x**series.remainder, "mpmath")
    with mpmath.workdps(2000):
        assert abs(left(mpmath.mpf(10) ** (60 if at else -60))) < 1e8


def test_deep_cancellation_before_a_division():
    taylor = sum(x**k / sp.factorial(k) for k in range(9))
    assert expand(1 / (sp.exp(x) - taylor), x, at=0, order=-9).terms == ((-9, sp.factorial(9)),)


def test_a_leading_coefficient_that_is_zero_in_disguise_is_not_divided_by():
    zero = (1 + sqrt(a)) ** 2 - 1 - 2 * sqrt(a) - a
    assert expand(1 / (zero + x), x, at=0, order=1).terms == ((-1, 1),)


def test_a_huge_whole_power():
    assert expand((1 + x) ** 10**9, x, at=0, order=2).terms[2] == (2, sp.binomial(10**9, 2))


def test_ranges_choose_the_branch():
    root = sqrt((a - 1) ** 2 + x)
    assert expand(root, x, at=0, order=0, ranges={a: sp.Interval.open(0, 1)}).as_expr() == 1 - a
    assert expand(root, x, at=0, order=0, ranges={a: sp.Interval.open(1, sp.oo)}).as_expr() == a - 1


@pytest.mark.parametrize(
    ("expr", "at"),
    [
        (1 / (1 + x**a), 0),  # sympy gives 1 + O(x²) whatever a is
        (x ** (a - b), sp.oo),
        (1 / (a - b + x), 0),
        (sqrt((a - 1) ** 2 + x), 0),
        (sqrt(r + x), 0),
        (sqrt(x - 1), 0),
        (sp.LambertW(x), sp.oo),
        (sp.li(x) - x / sp.log(x), sp.oo),
        (1 + x + sp.O(x**2), 0),
        (sp.exp(-x), sp.oo),
        (sp.log(x), 0),
        (sp.log(x - 1), 0),
        ((x - 1) ** x, 0),
        (1 / ((1 + x) ** 2 - 1 - 2 * x - x**2), 0),
    ],
    ids=str,
)
def test_refuses_where_no_one_power_series_is_right(expr, at):
    with pytest.raises(Unsupported):
        expand(expr, x, at=at, order=3)


def test_refuses_a_parameter_that_moves_with_the_variable():
    with pytest.raises(Unsupported, match="moves with x"):
        expand(a / x, x, at=sp.oo, order=1, ranges={a: sp.Interval.open(0, x)})


@pytest.mark.parametrize("at", [1, -sp.oo])
def test_other_points_are_bad_input(at):
    with pytest.raises(ValueError, match="must be 0 or oo"):
        expand(x, x, at=at, order=1)
