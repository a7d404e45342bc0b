import re

import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from bigtheta.symbolic.continual.expansions import expansion
from bigtheta.symbolic.typeset import latex

x, y, T, alpha, rho = sp.symbols("x y T alpha rho", positive=True)
k = sp.Symbol("k", integer=True)


@pytest.mark.parametrize(
    ("expr", "written"),
    [
        (1 - alpha, r"1 - \alpha"),
        (T ** (-rho - 1), r"T^{-(\rho + 1)}"),
        (x / 2 - y / 2, r"\frac{x - y}{2}"),
        (1 / sp.sqrt(T), r"T^{-1/2}"),
        (sp.log(T) ** 2 / T, r"\frac{\log^{2} T}{T}"),
        (sp.exp(T * sp.log(1 - x)), r"(1 - x)^{T}"),
        (sp.Symbol("v_x") * sp.Symbol("lambda") * 10**12, r"10^{12} \lambda v_{x}"),
        (sp.harmonic(k, 2), r"H_{k}^{(2)}"),
        (sp.sqrt(k) * sp.sqrt(k - 1), r"\sqrt{k} \sqrt{k - 1}"),
    ],
)
def test_formulas_look_as_in_a_paper(expr, written):
    assert latex(expr) == written


def test_a_sum_does_not_take_in_the_factor_after_it():
    assert latex(sp.Sum(k, (k, 1, T)) * sp.Sum(k**2, (k, 1, T))).startswith(r"\left( \sum")


def test_terms_go_from_the_largest_down():
    total = 1 / x + 1 + x * sp.log(x) + x
    assert latex(total, x) == r"x \log x + x + 1 + \frac{1}{x}"
    assert latex(1 / x + 1 + x, x, 0) == r"\frac{1}{x} + 1 + x"
    assert expansion("a", 1)._repr_latex_() == r"$\displaystyle 1 - \frac{2 \alpha}{l} + O(l^{-2})$"


@pytest.mark.parametrize("name", [r"\input{/etc/passwd}", "a}$b", "x^^5c", "%", "名"])
def test_a_name_is_never_a_command(name):
    for expr in (sp.Symbol(name), sp.Function(name)(x)):
        assert set(re.findall(r"\\[a-z]*|[$%^]", latex(expr))) <= {r"\mathrm", r"\left", r"\right"}


def read_back(tex):
    """The LaTeX as a reader would take it, by sympy's parser of plain text."""
    tex = re.sub(r"\\left|\\right|\\,", "", tex).replace(r"\cdot", "*").replace(r"\sqrt", " sqrt")
    tex = re.sub(r"\\exp", " exp", tex).replace("^", "**").replace("e**", "E**")
    while (shorter := re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(?<!frac)(?<!\})\{([^{}]*)\}", _plain, tex)) != tex:
        tex = shorter
    return parse_expr(tex, {"x": x, "y": y}, (*standard_transformations, implicit_multiplication))


def _plain(match):
    return f"({match[3]})" if match[3] else f"(({match[1]})/({match[2]}))"


LEAVES = st.sampled_from([x, y, *map(sp.Rational, ("1", "-1", "2", "-3", "1/2", "-2/3"))])
POWERS = st.sampled_from(
    [y, -y, -y - 1, y / 2, 1 / (2 * x), *map(sp.Rational, ("-1", "2", "-2", "1/2", "-1/2", "3/2"))]
)
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: st.builds(sp.Add, inner, inner) | st.builds(sp.Mul, inner, inner) | st.builds(sp.Pow, inner, POWERS),
    max_leaves=10,
)


@settings(max_examples=300)
@given(EXPRESSIONS, st.sampled_from([None, x]))
def test_what_is_written_has_the_value_of_the_expression(expr, variable):
    point = {x: sp.Rational(7, 10), y: sp.Rational(13, 11)}
    assume(not expr.has(sp.I, sp.zoo, sp.nan))
    assert complex(read_back(latex(expr, variable)).subs(point)) == pytest.approx(complex(expr.subs(point)))
