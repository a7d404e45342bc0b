import json
from contextlib import suppress
from pathlib import Path

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from bigtheta.symbolic.text.formula import read_formula
from bigtheta.symbolic.text.statement import read_comparison, read_limit
from bigtheta.symbolic.text.vocabulary import FUNCTIONS

SAMPLES = json.loads((Path(__file__).parents[2] / "reference" / "claims.json").read_text("utf-8"))
x, y, beta = sp.symbols("x y beta", real=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -(x**2)),
        ("2^-x^2", 2 ** (-(x**2))),
        ("x**y**2 / y / x", x ** (y**2) / (x * y)),
        ("x - y - 1", x - y - 1),
        ("0.1 + 1e-30 + .5E1", sp.Rational(51, 10) + sp.Rational(1, 10**30)),
        ("beta(beta, x)^beta", sp.beta(beta, x) ** beta),
        ("x!/ln(e·π) − log2(y)", sp.factorial(x) / sp.log(sp.E * sp.pi) - sp.log(y, 2)),
        ("lambda * N", sp.Symbol("lambda", real=True) * sp.Symbol("N", real=True)),
    ],
)
def test_formulas(text, expected):
    assert read_formula(text) == expected


@pytest.mark.parametrize("claim", [sample["claim"] for sample in SAMPLES])
def test_the_samples_read_as_sympy_reads_them(claim):
    found = read_comparison(claim)
    left = claim.split(" ~ ")[0].split(" = ")[0]
    assert found.expr == sp.sympify(left, {str(s): s for s in found.expr.atoms(sp.Symbol)})


@pytest.mark.parametrize(
    ("text", "assume", "integer"),
    [
        ("1/n as n -> oo", [], True),
        ("1/n as n -> oo", ["n is real"], False),
        ("1/n as n -> 0+", [], False),
        ("1/t as t → ∞", [], False),
        ("1/t as t -> inf assuming t integer", [], True),
        ("Sum(k, (k, 1, 2*t)) as t -> oo", [], True),
        ("Sum(k, (k, 1, floor(t))) as t -> oo", [], False),
        ("Integral(u, (u, 1, t)) as t -> oo", [], False),
    ],
)
def test_which_variables_are_integers(text, assume, integer):
    assert bool(read_limit(text, assume).variable.is_integer) == integer


def test_assumptions_chain_and_bounds_on_the_variable_drop_out():
    found = read_limit("t^x as t -> oo, assuming 1 < x <= y and t > 3", ["beta != 2"])
    assert found.assumptions == (sp.Lt(1, x), x <= y, sp.Ne(beta, 2))


def test_a_convergent_sum_may_cancel():
    found = read_limit("t + Sum(1/(t + k^2), (k, 1, oo)) - Sum(1/(t + k^2), (k, 1, oo)) as t -> oo")
    assert found.expr == found.variable


def test_terms_before_the_bound_move_to_the_left():
    found = read_comparison("harmonic(n) = log(n) - 1 + O(1/n) as n -> oo")
    n = found.variable
    assert (found.expr, found.relation, found.rate) == (sp.harmonic(n) - sp.log(n) + 1, "O", 1 / n)


@pytest.mark.parametrize(
    ("left", "message"),
    [
        ("x.func", "position 2: attribute access such as '.func'"),
        ("__import__('os')", "position 1: '__import__' is not allowed"),
        ("import os", "position 1: 'import' is not allowed"),
        ("1 + open(x)", "position 5: 'open' is not a known function"),
        ("bessel_j(0, x)", "did you mean besselj"),
        ("x[0]", "position 2: '\\[' has no meaning"),
        ("2 x", "position 3: an operator is missing"),
        ("x²", "position 2: '²' has no meaning"),
        ("log(x", "expected '\\)'"),
        ("gamma(x, 1)", "takes 1 argument, not 2"),
        ("x/0", "no finite value"),
        ("x + oo", "oo can only be a limit"),
        ("Sum(x, (x, 1, 2))", "already in use"),
        ("Sum(x, k, 1, 2)", "write Sum"),
        ("Sum(x, (k, 5, 1))", "runs backwards"),
        ("x + Sum(1/k, (k, 1, oo)) - Sum(1/k, (k, 1, oo))", "position 5: this Sum diverges"),
        ("x + O(1)", "can only be the last term"),
        ("y", "x does not occur"),
        ("9**9**9**9", "position 5: this needs a number of more than"),
        ("(2*x)^(10^100)", "more than 4,000 digits"),
        ("exp(10^100*log(2))", "more than 4,000 digits"),
        ("floor(exp(exp(exp(9))))", "more than 4,000 digits"),
        ("1e999999999", "more than 4,000 digits"),
        ("factorial(10^9)", "numbers up to 200"),
        ("(" * 60 + "x" + ")" * 60, "nested more than 50 deep"),
        ("-" * 60 + "x", "nested more than 50 deep"),
        ("x+" * 3000 + "x", "the limit is 5,000"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(left, message):
    with pytest.raises(ValueError, match=message):
        read_comparison(f"{left} ~ 1 as x -> oo")


@pytest.mark.parametrize(
    ("text", "assume", "message"),
    [
        ("x ~ x", [], "expected the limit"),
        ("x = x as x -> oo", [], "expected O"),
        ("x ~ x as x -> 1", [], "expected 'oo' or '0'"),
        ("x = O(0) as x -> oo", [], "the rate is 0"),
        ("x ~ x as x -> oo", ["alpha"], "in the assumption 'alpha', at position 6"),
        ("x ~ x as x -> oo", ["x < 3"], "cannot hold"),
        ("x ~ x as x -> oo", ["y < x"], "parameters stay fixed"),
    ],
)
def test_bad_statements(text, assume, message):
    with pytest.raises(ValueError, match=message):
        read_comparison(text, assume)


ATOMS = st.sampled_from(["x", "k", "a", "0", "1", "-1", "9", "0.5", "1e30", "pi", "I", "oo"])
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds(
            "{}({})".format, st.sampled_from(sorted(FUNCTIONS)), inner | st.builds("{},{}".format, inner, inner)
        )
        | st.builds("{}({},(k,{},{}))".format, st.sampled_from(["Sum", "Product", "Integral"]), inner, inner, inner)
    ),
    max_leaves=6,
)
SOUP = st.lists(ATOMS | st.sampled_from([*"()+-*/^,~=!.<", "as", "->", "O", "log", "Sum", " ", "assuming"])).map(
    "".join
)


@settings(max_examples=400)
@given(text=FORMULAS | SOUP | st.text())
def test_any_text_gives_an_expression_or_a_value_error(text):
    with suppress(ValueError):
        assert isinstance(read_comparison(f"{text} ~ x as x -> oo").expr, sp.Expr)


@given(
    text=st.recursive(
        st.sampled_from(["x", "y", "2", "3"]),
        lambda inner: st.builds("{}{}{}".format, inner, st.sampled_from(["+", "-", "*", "/", "*-", "**2*"]), inner),
        max_leaves=8,
    )
)
def test_precedence_is_pythons(text):
    assert sp.cancel(read_formula(text) - sp.sympify(text, {"x": x, "y": y})) == 0


@pytest.mark.parametrize(
    ("text", "guarded"),
    [
        ("Sum(Product(2, (j, k + 1, n)), (k, 1, n))", False),
        ("Sum(k, (k, sqrt(n), n/2))", False),
        ("Sum(Product(2, (j, k + 2, n)), (k, 1, n))", True),
        ("Sum(k, (k, n, 5))", True),
    ],
)
def test_a_range_that_may_run_backwards_ends_no_lower_than_empty(text, guarded):
    assert read_comparison(f"{text} ~ 1 as n -> oo").expr.has(sp.Max) is guarded
