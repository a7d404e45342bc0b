"""Formulas, prose, plots and the graph, each by itself."""

import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from bigtheta.checks.results import Curve
from bigtheta.report import formats, graph, mathematics, prose, terminal
from bigtheta.report.chart import quantile_chart, ratio_chart
from bigtheta.report.document import Formula
from bigtheta.report.figure import draw_ratio
from bigtheta.symbolic.typeset import latex


@pytest.mark.parametrize(
    "tex",
    [
        r"\input{notes}",
        r"x^^5cinput",
        r"x \] text \[",
        r"x} {y",
        r"x$ y",
        r"x % y",
        r"\end{document}",
        r"\begin{cases} x \end{matrix}",
        r"\left\input x \right)",
        r"\href{a}{b}",
        r"a & b",
        r"x^a^b",
        r"\frac{1}",
        "x\n```",
        "x\\",
        "{" * 5000 + "}" * 5000,
    ],
    ids=lambda tex: tex[:20],
)
def test_latex_that_is_not_plain_mathematics_is_refused(tex):
    assert not mathematics.is_safe(tex)


def test_markup_inside_a_formula_stays_text():
    tree = ElementTree.fromstring(mathematics.mathml(r"\text{<b>a</b>} < 1", display=True))
    assert "".join(tree.itertext()) == "<b>a</b><1"
    assert tree.find(".//b") is None


def test_a_formula_breaks_before_signs_and_inside_long_brackets():
    tex = r"y = -2 \left( \frac{a + b}{c} + d \right) + (e + f)^{2}"
    assert mathematics.pieces(tex, 50) == ["y", r"= -2 \left( \frac{a + b}{c} + d \right)", "+ (e + f)^{2}"]
    assert mathematics.pieces(tex, 1)[1:] == [r"= -2 \biggl( \frac{a + b}{c}", r"+ d \biggr)", "+ (e + f)^{2}"]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{a + b}{2 c}", "(a + b)/(2c)"),
        (r"\frac{1}{2} \, x", "(1/2) x"),
        (r"\sqrt{2 n} - x^{T - 1}", "√(2n) − x^(T−1)"),
        (r"\frac{1}{\frac{a}{b}}", "1/(a/b)"),
        (r"y = -\frac{a}{b}", "y = −a/b"),
    ],
)
def test_a_terminal_gets_the_brackets_that_one_line_needs(tex, text):
    assert terminal.plain(tex) == text


def test_what_a_judge_wrote_does_not_read_as_python():
    text = "for alpha in (0, 1]; it ~ -2*sqrt(T)*lambda**2 as T -> oo, to 1e100"
    assert prose.readable(text) == "for α ∈ (0, 1]; it ∼ −2√T\N{THIN SPACE}λ^2 as T → ∞, to 10¹⁰⁰"
    assert prose.readable("a longer --timeout for non-zero ones") == "a longer --timeout for non-zero ones"


def test_letters_and_scripts_are_found_in_a_sentence():
    sentence = prose.typeset("a bound on η_∞,T^−(ρ+1) for i.i.d. edge_gap, and l²", {"l": "λ"})
    assert formats.Latex().prose(sentence) == (
        r"a bound on \(\eta_{\infty ,T}^{-(\rho +1)}\) for i.i.d. edge\_gap, and \(\lambda^{2}\)"
    )


def test_a_transpose_is_not_set_as_the_power_T():
    assert formats.Latex().prose(prose.typeset("Xᵀ a^T", {})) == r"\(X^{\top}\) \(a^{T}\)"


def test_tex_joins_no_two_signs_of_a_text():
    assert formats.Latex().text("--seed 1–2") == "-{}-seed 1--2"


@given(st.lists(st.floats(-1e200, 1e200) | st.floats(-3, 3), min_size=3, max_size=3))
def test_any_values_stay_inside_their_plot(values):
    for draw in (ratio_chart, quantile_chart):
        chart = draw([Curve({}, (0.3, 2, 100), tuple(values))])
        assert all(0 <= x <= 1 and 0 <= y <= 1 for x, y in chart.lines[0].points)


def test_a_ratio_is_drawn_at_its_ticks(tmp_path):
    curve, axes = Curve({"alpha": "2"}, (1, 2, 100), (2, 1, 0), "T"), Figure().subplots()
    draw_ratio([curve], axes)
    across, up = ({t.get_text(): t.get_position() for t in axis.get_ticklabels()} for axis in (axes.xaxis, axes.yaxis))
    assert axes.lines[-1].get_xydata()[1] == pytest.approx([across["100"][0], up["10"][1]])
    draw_ratio([curve], tmp_path / "ratio.png", r"$\nonsense$")
    assert (tmp_path / "ratio.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="no ratio"):
        draw_ratio([Curve({}, (), ())], axes)


NAMES = st.sampled_from("abcdefghij")


@given(st.dictionaries(NAMES, st.lists(NAMES, max_size=3)), st.sampled_from([1, 60]))
def test_edges_run_onwards_between_boxes_that_never_meet(rests_on, length):
    layout = graph.layout(rests_on, {name: name * length for name in "abcdefghij"})
    boxes = {box.id: box for box in layout.boxes}
    for below, above in layout.edges:
        assert below in rests_on[above]
        assert boxes[below].x < boxes[above].x or (length > 1 and boxes[below].y < boxes[above].y)
    for one, other in combinations(layout.boxes, 2):
        assert abs(one.y - other.y) > graph.HEIGHT or abs(one.x - other.x) > (one.width + other.width) / 2


def test_the_graph_leaves_out_lone_claims_and_implied_links():
    layout = graph.layout({"c": ["a", "b"], "b": ["a"], "d": []}, {name: name for name in "abcd"})
    assert (set(layout.edges), {box.id for box in layout.boxes}) == ({("a", "b"), ("b", "c")}, set("abc"))


SPECIAL = """sinc acot sech asinh acoth Abs floor ceiling frac re im factorial factorial2 loggamma catalan fibonacci
subfactorial bernoulli erfinv erfcinv erfi fresnels airyai airybiprime elliptic_k LambertW Ei li Si Chi harmonic"""
PAIRED = "Min binomial polygamma beta RisingFactorial FallingFactorial lowergamma zeta polylog besselj expint harmonic"


def test_special_functions_are_typeset_and_compile(program, tmp_path):
    x, y = sp.symbols("x y")
    calls = [getattr(sp, name)(x) for name in SPECIAL.split()] + [getattr(sp, name)(y, x) for name in PAIRED.split()]
    calls += [sp.LambertW(x, -1), sp.Integral(x, (x, 0, y)), sp.Product(x, (x, 1, y)), sp.Catalan, sp.GoldenRatio]
    formulas = [latex(call**3 * sp.I / x) for call in calls] + [latex(sp.Ne(x, y))]
    assert [tex for tex in formulas if not mathematics.is_safe(tex)] == []
    body = "".join(formats.Latex().display(Formula(tex)) for tex in formulas)
    source = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(source)
    subprocess.run([program("pdflatex"), "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, capture_output=True)
