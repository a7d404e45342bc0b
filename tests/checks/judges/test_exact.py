import mpmath
import pytest
import sympy as sp
from sympy import Interval, sqrt

from bigtheta.checks import Identity, Inequality, Series, Widening, quantity
from bigtheta.checks.judges import judge
from bigtheta.checks.results import Settings

x, p = sp.symbols("x p", positive=True)
v = sp.Symbol("v", nonnegative=True)
n, k = sp.symbols("n k", positive=True, integer=True)
zeta = quantity("zeta", x, numeric=lambda x, digits: mpmath.zeta(x))


@pytest.mark.parametrize(
    ("part", "verdict", "evidence"),
    [
        (Identity(sqrt(x**2 + 4 * x) - x, 4 * x / (sqrt(x**2 + 4 * x) + x)), "holds", "exact"),
        (Identity(sp.Sum(k**2, (k, 1, n)), n * (n + 1) * (2 * n + 1) / 6), "holds", "exact"),
        (Identity(sp.Derivative(x**n, x), n * x ** (n - 1)), "holds", "exact"),
        (Identity((x + 1) ** n, x**n + 1, where={n: [1]}), "holds", "certified"),
        (Identity((x + 1) ** n, x**n + 1), "fails", "exact"),
        (Identity(x, x + sp.Rational(1, 10**40)), "fails", "exact"),
        (Identity(sqrt((1 - x) ** 2), 1 - x, where={x: Interval.Lopen(0, 1)}), "holds", "exact"),
        (Identity(sqrt((1 - x) ** 2), 1 - x), "fails", "exact"),
        (Identity(zeta, sp.pi**2 / 6, where={x: [2]}), "holds", "numeric"),
        (Identity(zeta, sp.pi**2 / 6, where={x: [2, 3]}), "fails", "numeric"),
        (Identity(zeta, zeta(x + sp.Rational(1, 10**60)), where={x: Interval(2, 3)}), "undecided", None),
        (Inequality(v * x, ">=", 0), "holds", "exact"),
        (Inequality(v * x, ">", 0), "fails", "exact"),
        (Inequality(sp.exp(x), ">", 1 + x, where={x: ["0.5", 3]}), "holds", "certified"),
        (Inequality((x - 10**6) ** 2, ">", 1), "undecided", None),
        (Inequality(sp.pi, "<", "22/7"), "holds", "certified"),
        (Series(sqrt(x**2 + p), x + p / (2 * x), x**-3, x), "holds", "exact"),
        (Series(sqrt(x**2 + p), x + p / (2 * x), x**-4, x), "fails", "exact"),
        (Series(1 / sqrt(x + v**2), 0, 1, x, 0, where={v: Interval.Lopen(0, 1)}), "holds", "exact"),
        (Series(1 / sqrt(x + v**2), 0, 1, x, 0), "fails", "exact"),
        (Series(1 / (1 + x**p), 1, x**2, x, 0), "undecided", None),
        (Series(sp.atan(x), x, x**3, x, 0), "holds", "numeric"),
        (Series(sp.atan(x), x, x**4, x, 0), "fails", "numeric"),
    ],
    ids=str,
)
def test_verdict_and_evidence(part, verdict, evidence):
    finding = judge(part)
    assert (finding.verdict, finding.evidence) == (verdict, evidence), finding.detail
    assert (finding.counterexample is not None) == (verdict == "fails")


def test_a_counterexample_lies_in_the_domain():
    finding = judge(Inequality(x**2, "<", 3 * x, where={x: Interval.open(2, 4)}))
    assert finding.verdict == "fails"
    assert 3 <= sp.Rational(finding.counterexample["x"]) < 4


def test_a_point_where_a_side_is_undefined_is_no_counterexample():
    assert judge(Identity((x**2 - 1) / (x - 1), x + 1)).verdict == "holds"
    assert judge(Identity(1 / (x - 1), 5, where={x: [1]})).verdict == "undecided"


def test_matrices_are_compared_entry_by_entry():
    A, B = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2)
    where = {(A, B): [tuple(sp.ImmutableMatrix(2, 2, sp.symbols(f"{name}:4", real=True)) for name in "ab")]}
    assert judge(Identity((A * B).T, B.T * A.T, where=where)).verdict == "holds"
    assert judge(Identity(A * B, B * A, where=where)).verdict == "fails"


def test_a_thorough_run_tests_more_values():
    part = Inequality(n**2, "<", 10, where={n: Widening([1, 2], [4])})
    assert judge(part).verdict == "holds"
    assert judge(part, Settings(thorough=True)).counterexample == {"n": "4"}


def test_a_crash_is_undecided_and_named():
    broken = quantity("f", x, numeric=lambda x, digits: 1 / 0)
    finding = judge(Identity(broken, 1, where={x: [1]}))
    assert finding.verdict == "undecided"
    assert "ZeroDivisionError" in finding.detail


def test_text_is_a_number_or_refused_but_never_run(tmp_path):
    with pytest.raises(ValueError, match="finite number"):
        Identity(f"open({str(tmp_path / 'ran')!r}, 'w')", 1)
    assert not (tmp_path / "ran").exists()
    assert Identity(0.1, "1/10").lhs == sp.Rational(1, 10)


def test_a_range_may_depend_on_another_symbol():
    where = {n: Interval(1, sp.oo), k: Interval(2, n - 1)}
    assert judge(Inequality(k, "<", n, where=where | {n: Interval(3, sp.oo)})).verdict == "holds"
    found = judge(Inequality(k, "<", n - 1, where=where)).counterexample
    assert 2 <= int(found["k"]) == int(found["n"]) - 1


def test_quantities_of_the_same_name_stay_apart():
    one, two = (quantity("f", x, numeric=lambda x, digits, value=value: value) for value in (1, 2))
    assert judge(Identity(one, two, where={x: [1]})).verdict == "fails"


def test_evidence_is_that_of_the_weakest_number_used():
    sides = sp.ImmutableMatrix([zeta(2), sp.pi]), sp.ImmutableMatrix([2, 4])
    assert judge(Inequality(sides[0], "<", sides[1], where={x: [1]})).evidence == "numeric"
    finding = judge(Series(zeta(2) / (1 + x), 1 / x, x**-2, x))
    assert (finding.verdict, finding.evidence) == ("fails", "numeric")
