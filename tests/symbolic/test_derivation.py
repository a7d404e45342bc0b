import pytest
import sympy as sp

from bigtheta.symbolic.derivation import Step, UnprovedStep

x = sp.Symbol("x", positive=True)


def test_only_a_proved_step_can_be_built():
    assert Step("Expand.", (x + 1) ** 2, x**2 + 2 * x + 1).relation == "="
    with pytest.raises(UnprovedStep):
        Step("Expand.", (x + 1) ** 2, x**2 + 1)
    with pytest.raises(UnprovedStep):
        Step("Compare.", x, sp.S.One, relation=">")
