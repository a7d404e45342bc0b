"""A false "proved" is the worst answer, so most of these try to obtain one."""

import mpmath
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from bigtheta.symbolic.algebra.prover import ANY, NEGATIVE, POSITIVE, ZERO, is_zero, signs
from bigtheta.symbolic.algebra.ranges import completed, faces
from bigtheta.symbolic.algebra.ratio import Unsupported, lowest_terms

x, y = sp.symbols("x y", positive=True)
r, s = sp.symbols("r s", real=True)
u = sp.Symbol("u", nonnegative=True)
T = sp.Symbol("T", positive=True, integer=True)
A, B = sp.symbols("A B", commutative=False)
sqrt, half = sp.sqrt, sp.S.Half
UNIT = {x: sp.Interval.open(0, 1)}


@pytest.mark.parametrize(
    ("expr", "ranges"),
    [
        ((x**2 - y**2) / (x + y) - x + y, {}),
        (sqrt(x**2 + 4 * x) - x * sqrt(1 + 4 / x), {}),
        (sqrt(x**2 - 2 * x + 1) - 1 + x, UNIT),
        ((1 + sqrt(2)) ** 2 - 3 - 2 * sqrt(2), {}),
        ((1 + sp.cbrt(x)) ** 3 - 1 - x - 3 * sp.cbrt(x) * (1 + sp.cbrt(x)), {}),
        ((1 + sqrt(1 + x**3)) ** 2 - 2 - x**3 - 2 * sqrt(1 + x**3), {}),
        ((x * y) ** (2 * T - 1) - (x**T * y**T) ** 2 / (x * y), {}),
        (6**x - 2**x * 3**x, {}),
        ((1 + 3 ** (x / 2)) ** 2 - 1 - 2 * 3 ** (x / 2) - 3**x, {}),
        (sp.gamma(x + 2) - x * (x + 1) * sp.gamma(x), {}),
        (sp.Max(x, y) - y, {x: sp.Interval.Lopen(0, y)}),
        (sp.Piecewise((x, x < 1), (1, True)) - x, UNIT),
    ],
    ids=str,
)
def test_true_identities_are_proved(expr, ranges):
    assert is_zero(expr, ranges)
    assert signs(expr, ranges) == ZERO


@pytest.mark.parametrize(
    ("expr", "ranges"),
    [
        (sqrt(x**2 - 2 * x + 1) - x + 1, {}),
        (sqrt(r**2 + 2 * r + 1) - r - 1, {}),
        (sqrt(r * s) - sqrt(r) * sqrt(s), {}),
        ((r**2) ** x - r ** (2 * x), {}),
        (sp.Max(x, y) - y, {}),
        (sp.Piecewise((1, u > 0), (0, True)) - 1, {}),
        (sp.Piecewise((1, sp.Eq(x, 2)), (0, True)), {}),
        (sp.gamma(u + 1) - 1, {}),
        (sp.log(r**2) - 2 * sp.log(r), {}),
        (A * B - B * A, {}),
        (sp.Float(0.1) * x - x / 10 + sp.Rational(1, 10**40), {}),
        ((x + 1) ** 2 - x**2 - 2 * x - 1 + sp.O(x**3), {}),
        (sqrt(10**40 + 1) - 10**20, {}),
    ],
    ids=str,
)
def test_false_identities_are_not(expr, ranges):
    assert not is_zero(expr, ranges)
    assert signs(expr, ranges) != ZERO


@pytest.mark.parametrize(
    ("expr", "ranges", "expected"),
    [
        (x * (1 - x), UNIT, POSITIVE),
        (x * (1 - x), {x: sp.Interval(0, 1)}, POSITIVE | ZERO),
        (x - y, {y: sp.Interval.open(x, sp.oo)}, NEGATIVE),
        ((r - s) ** 2, {}, POSITIVE | ZERO),
        (x**2 - x + 1, {}, POSITIVE),
        (x**2 + y**2 - x * y + 1 - x, {}, POSITIVE),
        (sqrt(x**2 + 4 * x) - x - 2, {}, NEGATIVE),
        (sqrt(1 + x**3) - 1, {}, POSITIVE),
        (sqrt(2) + sqrt(3) - sqrt(10), {}, NEGATIVE),
        (1 - x**T, UNIT, POSITIVE),
        (1 - (x / (1 + x)) ** y, {}, POSITIVE),
        (sp.log(x), UNIT, NEGATIVE),
        (sp.gamma(u + 1), {}, POSITIVE),
    ],
    ids=str,
)
def test_signs_that_are_proved(expr, ranges, expected):
    assert signs(expr, ranges) == expected


@pytest.mark.parametrize(
    ("expr", "point"),
    [
        (sqrt(r**2 * x + 1) - 1, {r: 0, x: 1}),  # Euler's substitution degenerates on r = 0
        (sqrt(r**4 * x**2 + 1) - 1, {r: 0, x: 1}),
        (x**2 - 2 * x + 1, {x: 1}),
        (x**2 - 2 * x + 1 - sp.Rational(1, 10**12), {x: 1}),
        ((x - y) ** 2 + (x - 2) ** 2, {x: 2, y: 2}),
        (r**T, {r: -1, T: 1}),
        ((-1 - x) ** T, {x: 1, T: 2}),
        (x**r - 1, {x: 2, r: -1}),
        (2**u - 1, {u: 0}),
        (sp.gamma(x - 1), {x: half}),
        (half - sp.gamma(u + 1), {u: 0}),
        (sp.exp(x) - 3, {x: 1}),
    ],
    ids=str,
)
def test_a_sign_that_is_taken_is_never_ruled_out(expr, point):
    assert sp.sign(expr.subs(point)) in signs(expr)


@pytest.mark.parametrize(
    "expr",
    [sp.Symbol("z", imaginary=True) ** 2, sp.log(-x) ** 2, sqrt(-1 - x), 1 / ((1 + sqrt(2)) ** 2 - 3 - 2 * sqrt(2))],
    ids=str,
)
def test_what_is_not_a_real_number_has_no_sign(expr):
    assert signs(expr) == ANY


def test_radicals_too_close_for_floats():
    close = sqrt(10**40 + 2) - 2 * sqrt(10**40 + 1) + 10**20
    assert signs(close) == NEGATIVE
    assert signs(sqrt(1 - close) - 1) == POSITIVE


def _grown(children):
    pairs = st.tuples(children, children)
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / (1 + p[1] ** 2)),
        pairs.map(lambda p: sqrt(p[0] ** 2 + p[1] ** 2 * x + 1) - 1),
        pairs.map(lambda p: sp.Max(*p, evaluate=False)),
        children.map(lambda e: (half + e**2) ** r - 1),
        children.map(lambda e: sp.log(half + e**2)),
        children.map(lambda e: e**T),
    )


EXPRESSIONS = st.recursive(st.sampled_from([x, y, u, r, T, sp.S.One, sp.S(2), half]), _grown, max_leaves=4)
GRID = [(a, b, c, d, t) for a, b in ((1, 1), (0.25, 1), (3, 0.5)) for c in (0, 2) for d in (-1, 0, 0.5) for t in (1, 2)]


@settings(max_examples=150)
@given(EXPRESSIONS)
def test_proved_signs_hold_at_points_inside_and_on_the_boundary(expr):
    found = signs(expr, {y: sp.Interval.Lopen(0, 1)})
    function = sp.lambdify((x, y, u, r, T), expr, "mpmath")
    with mpmath.workdps(200):
        for point in GRID:
            value = function(*map(mpmath.mpf, point))
            assert (0 if abs(value) < 1e-150 else mpmath.sign(value)) in found


POLYNOMIALS = st.lists(st.integers(-4, 9), min_size=1, max_size=6).map(lambda c: sp.Poly(c, x))


@settings(max_examples=100)
@given(POLYNOMIALS)
def test_a_polynomial_with_a_proved_sign_has_no_positive_root(p):
    if signs(p.as_expr()) in (POSITIVE, NEGATIVE):
        assert p.count_roots(0) == int(p.eval(0) == 0)


@given(POLYNOMIALS, POLYNOMIALS, POLYNOMIALS)
def test_lowest_terms_agrees_with_sympy(p, q, common):
    expr = sp.expand(p.as_expr() * (common.as_expr() + y)) / sp.expand((q.as_expr() + y**2) * (common.as_expr() + y))
    reduced = lowest_terms(expr)
    assert sp.cancel(reduced - expr) == 0
    assert sp.gcd(*sp.fraction(reduced)).is_number


def test_lowest_terms_refuses_matrices():
    M, N = sp.MatrixSymbol("M", 2, 2), sp.MatrixSymbol("N", 2, 2)
    with pytest.raises(Unsupported, match="commute"):
        lowest_terms(M * N - N * M)


def test_faces_cover_a_triangle():
    ranges = completed({y}, {x: sp.Interval(0, 1), y: sp.Interval.Lopen(0, x)})
    held = [held for held, _ in faces(ranges)]
    assert held[0] == {}
    assert all(face in held for face in ({y: x}, {x: 1}, {x: 1, y: 1}))
