import pytest
import sympy as sp

from bigtheta.symbolic.derivation import Derivation, Given, Named, Step, UnprovedStep
from bigtheta.symbolic.typeset import latex

x = sp.Symbol("x", positive=True)


def test_only_a_proved_step_can_be_built():
    assert Step("Expand.", (x + 1) ** 2, x**2 + 2 * x + 1).relation == "="
    with pytest.raises(UnprovedStep):
        Step("Expand.", (x + 1) ** 2, x**2 + 1)
    with pytest.raises(UnprovedStep):
        Step("Compare.", x, sp.S.One, relation=">")


def test_a_step_shows_a_name_and_is_proved_for_its_value():
    f = Named("f(x)", x**3)
    assert Step("Differentiate.", sp.Derivative(f, x), 3 * x**2).latex().startswith(r"\frac{\partial f(x)}")
    for wrong in (Named("f", x**2), Named("f")):
        with pytest.raises(UnprovedStep):
            Step("Name.", wrong, x**3)


def test_each_link_of_a_chain_is_proved():
    assert Step("Twice.", 2 * x, x + x, via=(Named("y", 2 * x),)).latex() == "2 x = y = 2 x"
    with pytest.raises(UnprovedStep):
        Step("Twice.", 2 * x, x + x, via=(3 * x,))


@pytest.mark.parametrize(("terms", "remainder"), [(1 - x, x**2), (1 / x - 1 / x**2, x**-3)])
def test_a_remainder_is_proved_too(terms, remainder):
    assert Step("Expand.", 1 / (1 + x), terms, remainder=remainder).latex().endswith(f"O({latex(remainder)})")
    with pytest.raises(UnprovedStep):
        Step("Expand.", 1 / (1 + x), terms, remainder=remainder * x ** sp.sign(remainder.exp))


def test_a_series_in_a_name_is_ordered_by_its_value():
    s = Named("s", x + 1)
    step = Step("Expand.", sp.sqrt(s**2 - 2), s - 1 / s, remainder=x**-3)
    assert step.latex().endswith(r"= s - \frac{1}{s} + O(x^{-3})")


def test_a_reader_is_told_what_is_not_proved():
    steps = (Given("Let.", x, 2), Step("Limit.", x, x, relation="~"), Step("Costs $5 <b>.", x, x))
    assert [step.status for step in steps] == ["given", "formal", "proved"]
    shown = Derivation("A title", steps, {})._repr_markdown_()
    assert "*(given)*\n\n$$x = 2$$" in shown
    assert "<span>$</span>5 &lt;b&gt;" in shown
