"""The derived kernels and expansions against the numeric core, which shares no code with them."""

from itertools import product

import mpmath
import pytest
import sympy as sp

from bigtheta import PowerLaw, Spectrum
from bigtheta.symbolic.transfer import mellin
from bigtheta.symbolic.transfer.bias import bias_coefficient
from bigtheta.symbolic.transfer.derivatives import derivatives
from bigtheta.symbolic.transfer.kernels import SUMS, h, kernel, kernel_expansion
from bigtheta.symbolic.transfer.symbols import M, T, alpha, beta, eta, lam_i, lam_j, x, y

MODES = [(sp.S.One, sp.S.One), (sp.Rational(2, 5), sp.Integer(3)), (sp.Rational(1, 9), sp.S.Half)]
MODEL = Spectrum(*([str(value) for value in column] for column in zip(*MODES, strict=True)))


@pytest.mark.parametrize("name", SUMS)
@pytest.mark.parametrize("degree", [0, 1, 5])
def test_kernels_equal_their_sums(name, degree):
    total = SUMS[name].subs(M, degree).doit()
    assert sp.cancel(kernel(name, degree, x, y) - total) == 0
    assert sp.expand(kernel(name, degree, x, x) - total.subs(y, x)) == 0
    assert sp.expand(kernel_expansion(name, 5).as_expr().subs(M, degree) - total.subs({x: 1, y: 1 + h})) == 0


@pytest.mark.parametrize("steps", [1, 6])
def test_double_sums_from_the_derived_kernels(steps):
    at = {T: steps, eta: sp.Float(MODEL.eta_opt(steps, digits=30), 30)}

    def squared_norm(name, power):
        return sum(
            (derivatives()[name + "_diagonal" * (li == lj)] ** 2).xreplace(at | {lam_i: li, lam_j: lj})
            * (wi * wj * (li * lj) ** power)
            for (li, wi), (lj, wj) in product(MODES, repeat=2)
        )

    slope = float(MODEL.curvature(steps)) / steps
    assert float(squared_norm("N", 0)) == pytest.approx(float(MODEL.fluctuation_norm(steps)) ** 2, rel=1e-10)
    assert float(2 * squared_norm("Q_L", 1)) == pytest.approx(float(MODEL.sigma_loss(steps)) ** 2, rel=1e-10)
    assert float(2 * squared_norm("Q_F", 1)) == pytest.approx((float(MODEL.sigma_eta(steps)) * slope) ** 2, rel=1e-10)

    r = {value: 1 - at[eta] * value for value, _ in MODES}
    Q = sum(lk**2 * w * bias_coefficient()["single"].xreplace({T: steps, y: r[lk]}) for lk, w in MODES)
    Q += sum(lj * lk * w * kernel("B", 2 * steps - 2, r[lj], r[lk]) for lj in r for lk, w in MODES)
    assert float(Q) == pytest.approx(float(MODEL.bias_coefficient(steps)), rel=1e-10)


def test_the_expansion_of_a_power_sum_gains_a_power_with_each_term():
    at = {
        alpha: sp.Integer(2),
        mellin.u: sp.Rational(7, 3),
        mellin.p: sp.Rational(2, 3),
        mellin.m: 10**8,
        eta: sp.S.One,
    }
    exact = sp.Float(PowerLaw(2, 2).tail_sum("7/3", 10**8, 1, digits=60), 60)
    for order in range(5):
        series = mellin.power_sum()["leading"] * mellin.power_sum_expansion(order).as_expr()
        assert 1e-2 < abs(series.xreplace(at).evalf(60) / exact - 1) * 10 ** (8 * order + 8) < 10


@pytest.mark.parametrize("exponents", [(2, "1.25"), (2, 3), (2, 4), ("1.5", 4)])
@pytest.mark.parametrize(
    ("name", "method"),
    [("edge_gap", "edge_gap"), ("loss", "loss_opt"), ("curvature", "curvature"), ("Q", "bias_coefficient")],
)
def test_leading_terms(exponents, name, method):
    at = dict(zip((alpha, beta, T), map(sp.Rational, (*exponents, 10**40)), strict=True))
    derived = mpmath.mpf(mellin.tuned_asymptotics()[name].xreplace(at).evalf(20))
    assert float(getattr(PowerLaw(*exponents), method)(10**40) / derived) == pytest.approx(1, abs=1e-9)
