"""The derived formulas against outside values, the numeric core and known series."""

import json
from pathlib import Path

import pytest
import sympy as sp

from bigtheta.symbolic.continual import risk
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.expansions import QUANTITIES, expansion
from bigtheta.symbolic.continual.symbols import S, T, W, alpha, ell, vx, vz

ROWS = json.loads((Path(__file__).parents[2] / "reference" / "continual.json").read_text())


@pytest.mark.parametrize(
    "row", [row for row in ROWS if row["quantity"] != "lambda_opt"], ids=lambda row: row["quantity"]
)
def test_reference_values(row):
    given = {name: sp.Float(value, 150) for name, value in row["params"].items()}
    point = {alpha: given["alpha"], vx: given["vx"], ell: given["lam"] / given["vx"]}
    values = {name: coefficients()[name].xreplace(point) for name in "abc"}
    if row["quantity"] == "risk":
        point = {risk.a: values["a"], risk.b: values["b"], risk.c: values["c"], T: given["T"]}
        point |= {vz: given["vz"], W: given["signal"], S: given["teacher_var"]}
        values["risk"] = risk.iid_risk()["risk"].xreplace(point)
    assert abs(values[row["quantity"]] / sp.Float(row["value"], 60) - 1) < 1e-38


def test_the_coefficients_of_b_are_narayana_polynomials():
    for power, coefficient in expansion("b", 20).terms[1:]:
        k = -power
        narayana = sum(sp.binomial(k, j) * sp.binomial(k, j - 1) / k * alpha**j for j in range(1, k + 1))
        assert coefficient == sp.expand((-1) ** k * narayana)


@pytest.mark.parametrize("name", QUANTITIES)
@pytest.mark.parametrize(("at", "aspect"), [(sp.oo, None), (sp.oo, sp.S.One), (sp.S.Zero, None), (sp.S.Zero, sp.S.One)])
def test_the_remainder_has_the_order_that_is_stated(name, at, aspect):
    series = expansion(name, 5, at=at, aspect=aspect)
    point = {alpha: aspect or sp.Rational(3, 10), vx: 2, T: 3, ell: sp.Float("1e20" if at == sp.oo else "1e-20", 400)}
    remainder = (QUANTITIES[name](coefficients()) - series.as_expr()) / ell**series.remainder
    assert abs(remainder.xreplace(point).evalf(30)) < 1e6
    assert len(series.terms) >= 4
