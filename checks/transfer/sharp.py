"""Sharper than the paper: the constants behind its orders. Each is derived formally and confirmed numerically."""

from collections.abc import Callable

import sympy as sp

from bigtheta.checks import Claim, Inequality, Rate
from bigtheta.checks.domain import Where
from bigtheta.checks.forms import Part
from bigtheta.checks.transfer.cases import (
    BETA_ABOVE_TWO_ALPHA,
    BETA_BELOW_TWO_ALPHA,
    BETA_TWO_ALPHA,
    EVERY_REGIME,
    RHO_ABOVE_ONE,
    RHO_BELOW_ONE,
    RHO_ONE,
    SOURCE_CAPACITY,
    power_laws,
)
from bigtheta.checks.transfer.notation import formula
from bigtheta.checks.transfer.quantities import H, L_opt, Q, derived, edge_gap, kappa, rho, s, sigma_eta
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.derivation import Derivation
from bigtheta.symbolic.transfer.mellin import bias_asymptotics, tuned_asymptotics
from bigtheta.symbolic.transfer.spread import fluctuation_asymptotics, rate_variance_asymptotics
from bigtheta.symbolic.transfer.symbols import T, alpha, beta

x, G, zeta = 4 * T, sp.gamma(rho + 1) / alpha, sp.zeta(beta - alpha)


def _sharp(name: str, title: str, parts: list[Part], sharpens: str, derivation: Callable[[], Derivation]) -> Claim:
    return Claim(
        f"transfer/sharp.{name}",
        title,
        parts,
        hypotheses=SOURCE_CAPACITY,
        rests_on=[f"transfer/{sharpens}"],
        derivations=[derivation],
    )


def _leads(lhs: Expr, term: Expr, where: Where, derivation: Expr, label: str = "") -> Rate:
    return Rate(lhs, "~", term, T, where=where, derived=derivation, report={}, label=label)


def _result(derivation: Callable[[], Derivation], name: str) -> Expr:
    return formula(f"derived_{name}", lambda: derivation()[name], alpha, beta, T)


_gap_error = 2 * T * edge_gap - ((rho + 1) * sp.log(x) - sp.log(G))
_second_order = -T * derived("edge_gap") ** 2
"""2 − η = 1 − exp(−g), where g is the derived gap; this is 2T times its term −g²/2."""
_Q_top, _Q_tail = G / 4 * x ** (1 - rho), zeta * sp.gamma(s) / (4 * alpha) * x**-s
_H_rough = G**2 * (1 + 1 / rho + sp.sqrt(sp.pi) * sp.gamma(-rho) / sp.gamma(sp.S.Half - rho)) * x ** (-2 * rho)
_H_scale, _H_border = 32 * alpha**2 * T**2, _result(fluctuation_asymptotics, "border")
_sigma_top, _sigma_tail = (_result(rate_variance_asymptotics, name) for name in ("top", "tail"))
_RHO_BELOW_THREE = power_laws([(2, "1.25"), (2, 3), ("1.5", 4)], [("1.1", "1.05"), (5, 8)])
_RHO_THREE = power_laws([(2, 7)], [("1.5", "5.5")])
_RHO_ABOVE_THREE = power_laws([(3, 13)], [("1.2", 7)])
_steep = 2 ** (1 - rho) * alpha * zeta * sp.gamma(rho + 3) / sp.gamma(rho + 1) ** 2 * x ** (rho - 3)

SHARP = [
    _sharp(
        "edge_gap",
        "The constant in the gap to the stability edge",
        [Rate(_gap_error, "O", sp.log(T) ** 2 / T, T, where=EVERY_REGIME, derived=_second_order, report={})],
        "lem11",
        tuned_asymptotics,
    ),
    _sharp(
        "loss",
        "The constant in the tuned loss",
        [_leads(L_opt, sp.gamma(rho) / (2 * alpha) * x**-rho, EVERY_REGIME, derived("loss"))],
        "cor12",
        tuned_asymptotics,
    ),
    _sharp(
        "curvature",
        "The constant in the curvature κ_T",
        [_leads(kappa, G / 8 * x ** (1 - rho), EVERY_REGIME, derived("curvature"))],
        "lem14",
        tuned_asymptotics,
    ),
    _sharp(
        "bias",
        "The constants in the bias coefficient Q_T",
        [
            _leads(Q, _Q_top, BETA_BELOW_TWO_ALPHA, derived("Q"), "β < 2α"),
            _leads(Q, _Q_top + _Q_tail, BETA_TWO_ALPHA, derived("Q"), "β = 2α"),
            _leads(Q, _Q_tail, BETA_ABOVE_TWO_ALPHA, derived("Q"), "β > 2α"),
        ],
        "prop24",
        bias_asymptotics,
    ),
    _sharp(
        "fluctuation_rough",
        "The constant in H_T² for ρ < 1",
        [_leads(H**2, _H_rough, RHO_BELOW_ONE, _result(fluctuation_asymptotics, "rough"))],
        "prop31",
        fluctuation_asymptotics,
    ),
    _sharp(
        "fluctuation_border",
        "At ρ = 1, H_T² has exactly one logarithm",
        [
            _leads(H**2, sp.log(8 * T) / _H_scale, RHO_ONE, _H_border, "neither end of Eq. 59 is attained"),
            Inequality(
                abs(_H_scale * H**2 - (sp.log(8 * T) + 2 + (alpha + 1) * sp.EulerGamma)),
                "<",
                1e-6,
                where={**RHO_ONE, T: [10**12, 10**30, 10**100]},
                label="the constant after the logarithm",
            ),
        ],
        "prop31",
        fluctuation_asymptotics,
    ),
    _sharp(
        "fluctuation_smooth",
        "The constant in H_T² for ρ > 1",
        [_leads(H**2, 2 * zeta * G * (8 * T) ** -(rho + 1), RHO_ABOVE_ONE, _result(fluctuation_asymptotics, "smooth"))],
        "prop31",
        fluctuation_asymptotics,
    ),
    _sharp(
        "sigma_eta",
        "The tuned rate's variance tends to 8/n for ρ < 3",
        [
            _leads(sigma_eta**2, 8, _RHO_BELOW_THREE, _sigma_top, "ρ < 3"),
            _leads(
                sigma_eta**2, 8 + 5 * alpha * sp.zeta(2 * alpha + 1) / 6, _RHO_THREE, _sigma_top + _sigma_tail, "ρ = 3"
            ),
            _leads(sigma_eta**2, _steep, _RHO_ABOVE_THREE, _sigma_tail, "ρ > 3"),
        ],
        "prop15",
        rate_variance_asymptotics,
    ),
]
