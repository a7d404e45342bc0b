import math

import numpy as np
import pytest
import sympy as sp

from bigtheta.checks import Claim, Law, Rate, ledger, quantity
from bigtheta.checks.curves import ratio_curve
from bigtheta.checks.quantities import Quantity
from bigtheta.checks.results import Settings, Verdict
from bigtheta.checks.runner import check

x, p = sp.symbols("x p", positive=True)


def ratios(part):
    return check(Claim("mine/a", "A", [part]), Settings(for_report=True)).parts[0].ratios


@pytest.mark.parametrize(("part", "name"), [(Rate(x + p, "~", x, x), "x"), (Rate(x + p * x**2, "~", x, x, 0), "1/x")])
def test_the_curve_is_the_ratio_from_small_sizes_outwards(part, name):
    curve = ratio_curve(part, {p: sp.Integer(50)})
    assert (curve.variable, curve.x[0], curve.x[-1]) == (name, pytest.approx(math.log10(2), abs=1e-4), 100)
    assert curve.y == pytest.approx([math.log10(1 + 50 / 10**size) for size in curve.x], abs=2e-4)


def test_sizes_without_a_value_are_left_out():
    def late(size, digits):
        if size < 100:
            raise RuntimeError("too small")
        return size

    curve = ratio_curve(Rate(quantity("f", x, numeric=late), "~", x, x, upto=1e30), {})
    assert (curve.x[0], curve.x[-1], set(curve.y)) == (2, 22, {0})


def test_the_case_that_fails_is_among_the_curves():
    curves = ratios(Rate(x**p, "O", x**6, x, where={p: [*range(1, 12)]}))
    assert [curve.params["p"] for curve in curves] == ["1", "3", "5", "7"]


def test_a_plain_check_follows_no_curve():
    assert check(Claim("mine/a", "A", [Rate(x + 1, "~", x, x)])).parts[0].ratios == ()


@pytest.mark.parametrize(("scale", "verdict"), [(3, Verdict.HOLDS), (6, Verdict.FAILS)])
def test_quantiles_are_in_claimed_standard_deviations(scale, verdict):
    draws = quantity("z", random=lambda draws, seed: np.random.default_rng(seed).normal(5, scale, draws))
    (part,) = check(Claim("mine/a", "A", [Law(draws, 5, 9, normal=True)])).parts
    (curve,) = part.quantiles
    assert part.verdict == verdict
    assert np.polyfit(curve.x, curve.y, 1) == pytest.approx([scale / 3, 0], abs=0.1)


def test_each_quantity_of_the_papers_has_a_notation():
    parts = [part for entry in ledger.builtin().values() for part in entry.claim.parts]
    leaves = {leaf for part in parts for side in part.sides for leaf in side.atoms(Quantity)}
    assert len(leaves) > 100
    assert {str(leaf) for leaf in leaves if not leaf.binding.latex} <= {"power_law"}


def test_claims_and_results_display_as_mathematics_in_a_notebook():
    claim = ledger.builtin()["transfer/cor12"].claim
    formula = r"L_{\infty,T}(\eta_{\infty,T}) = \Theta(T^{-\rho}) \qquad (T \to \infty)"
    assert claim.statement[0]._repr_latex_() == rf"$\displaystyle {formula}$"
    assert f"$${formula}$$" in claim._repr_markdown_()
    assert f"$${formula}$$\n\n**holds** (formal)" in check(claim)._repr_markdown_()


def test_a_free_parameter_takes_values_that_are_assumed():
    a = sp.Symbol("a", real=True)
    curves = ratios(Rate(x**a + x, "~", x**a, x, assuming=(a > 1,)))
    assert curves
    assert all(sp.Rational(curve.params["a"]) > 1 and abs(curve.y[-1]) < 1e-5 for curve in curves)
