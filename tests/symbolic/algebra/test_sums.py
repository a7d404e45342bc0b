import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.symbolic.algebra.prover import is_zero
from bigtheta.symbolic.algebra.sums import closed_sum, summed

i, j, T = sp.symbols("i j T", integer=True)
a, b = sp.symbols("a b", positive=True)

TERMS = st.tuples(st.lists(st.integers(-3, 3), min_size=1, max_size=4), st.sampled_from([1, -1, 2, sp.S.Half, a]))


@given(st.lists(TERMS, min_size=1, max_size=3), st.integers(-2, 3), st.integers(0, 5), st.sampled_from([1, -1, 2]))
def test_closed_form_equals_the_sum_written_out(terms, first, count, stride):
    summand = sum(sp.Poly(c, i).as_expr() * sp.S(r) ** (stride * i + 1) for c, r in terms)
    closed = closed_sum(summand, i, sp.S(first), T).subs(T, first + count - 1)
    assert sp.cancel(closed - sum(summand.subs(i, first + k) for k in range(count))) == 0


def test_nested_sums_with_dependent_limits():
    nested = sp.Sum(j * a**i * b**j, (j, 1, i), (i, 1, T))
    closed = summed(nested)
    assert not closed.has(sp.Sum)
    assert is_zero(closed.subs(T, 4) - sum(k * a**m * b**k for m in range(1, 5) for k in range(1, m + 1)))


@pytest.mark.parametrize("last", [2, 1, -1])
def test_empty_and_reversed_sums_follow_sympy(last):
    total = sp.Sum(i**2, (i, 3, last))
    assert summed(total) == total.doit()


@pytest.mark.parametrize(
    "total",
    [
        sp.Sum(1 / i, (i, 1, T)),
        sp.Sum(a ** (i**2), (i, 1, T)),
        sp.Sum(a ** sp.floor(i / 2), (i, 1, T)),
        sp.Sum(a ** sp.KroneckerDelta(i, 2), (i, 1, T)),
        sp.Sum(sp.Max(i, 3), (i, 1, T)),
        sp.Sum(sp.Piecewise((i, i < 3), (i + 1, True)), (i, 1, T)),
        sp.Sum(2**i, (i, 0, sp.oo)),
        sp.Sum(i * j, (j, 1, 2), (i, j, j)),  # the j in the outer limits is not the inner index
    ],
    ids=str,
)
def test_other_sums_are_left_standing(total):
    assert summed(total) == total
