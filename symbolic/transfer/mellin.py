"""Large-T expansions of the power-law sums and of what is built from them, with α and β symbolic.

These are formal: the Mellin contour is moved past a pole without a bound on the rest.
"""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.series import Expansion, expand
from bigtheta.symbolic.derivation import Derivation, Step
from bigtheta.symbolic.transfer.bias import bias_coefficient
from bigtheta.symbolic.transfer.kernels import kernel
from bigtheta.symbolic.transfer.symbols import POWER_LAW, T, alpha, beta, eta, lam_i, rho, s, x, y

u, m, p = sp.symbols("u m p", positive=True)


@cache
def power_sum() -> Derivation:
    """W_u(m; η) = Σ k^−u (1 − η k^−α)^m as m → ∞: `residue` holds every power of m, and `leading` the first."""
    z = sp.Symbol("z", positive=True)
    transform = eta**-z * sp.gamma(z) * sp.gamma(m + 1) / sp.gamma(m + 1 + z)
    argument = u - alpha * z
    (pole,) = sp.solve(argument - 1, z)
    residue = -transform.subs(z, pole) / argument.diff(z)
    leading = residue.subs(sp.gamma(m + 1 + pole), sp.gamma(m + 1) * m**pole)
    summable = {**POWER_LAW, u: sp.Interval.open(1, sp.oo)}
    steps = (
        Step(
            "The Mellin transform of (1 − ηλ)^m on (0, 1/η) is η^−z B(z, m + 1): it obeys the recurrence that "
            "multiplying by 1 − ηλ imposes.",
            transform.subs(m, m + 1),
            transform - eta * transform.subs(z, z + 1),
        ),
        Step("Summing over λ = k^−α brings in ζ(u − αz), whose one pole is here.", argument.subs(z, pole), 1),
        Step(
            "No other pole lies to the right, since 1/Γ(m + 1 + z) has none; so this residue is the whole expansion.",
            transform.subs(z, pole) / alpha,
            residue,
            summable,
            formal=True,
        ),
        Step(
            "Γ(m + 1)/Γ(m + 1 + p) is m^−p to first order.",
            leading,
            sp.gamma(pole) / alpha * (eta * m) ** -pole,
            summable,
            formal=True,
        ),
    )
    return Derivation("Power-law sums by Mellin transform", steps, {"residue": residue, "leading": leading})


def power_sum_expansion(order: int) -> Expansion:
    """W_u(m; η) divided by its leading term, through m^−order, with p = (u − 1)/α.

    f = Γ(m + 1)/Γ(m + 1 + p) obeys (m + p) f(m) = m f(m − 1), and each power of 1/m fixes one more coefficient.
    """
    found = [sp.S.One]
    for k in range(1, order + 1):
        residual = sum(c * m**-j * ((1 + p / m) - (1 - 1 / m) ** (-p - j)) for j, c in enumerate(found))
        found.append(sp.factor(dict(expand(residual, m, at=sp.oo, order=k + 1).terms)[-k - 1] / k))
    return Expansion(m, tuple((-sp.Integer(k), c) for k, c in enumerate(found)), -sp.Integer(order + 1))


def edge_sum(exponent: Expr, power: Expr = 2 * T) -> Expr:
    """The leading term of W_exponent(power; η) at η = 2, where the root tends."""
    leading = power_sum()["leading"].subs({u: exponent, m: power, eta: 2})
    return leading.replace(sp.gamma, lambda argument: sp.gamma(sp.factor(argument)))


@cache
def tuned_asymptotics() -> Derivation:
    """Leading terms at η_∞,T: `top` = (η − 1)^(2T−1), `edge_gap`, `loss`, `curvature`, and `Q`.

    Q is `Q_top` + `Q_tail`; the second is there for ρ > 1, and is the larger for β > 2α.
    """
    G, scale = sp.gamma(rho + 1) / alpha, 4 * T
    top, single = edge_sum(alpha + beta), bias_coefficient()["single"]
    edge_gap = -sp.expand_log(sp.log(G * scale ** -(rho + 1)), force=True) / (2 * T)
    loss = edge_sum(beta) / 2
    curvature = top * _leading_term(T * (2 * T - 1))
    Q_top = top * _leading_term((single + kernel("B", 2 * T - 2, y, y)).subs(y, 1))
    # A slow mode j against a fast mode k: r_k^M has died, and r_j is near 1.
    surviving = bias_coefficient()["double"].replace(lambda e: e.is_Pow and e.base == y and e.exp.has(T), lambda e: 0)
    coupling = sp.simplify(surviving / x ** (2 * T)).subs({x: 1, y: 1 - 2 * lam_i})
    Q_tail = edge_sum(alpha) * sp.simplify(coupling * lam_i**2) * sp.zeta(beta - alpha)

    def formal(why: str, lhs: Expr, rhs: Expr) -> Step:
        return Step(why, lhs, rhs, POWER_LAW, formal=True)

    steps = (
        formal("At the root the top mode balances the rest: (η − 1)^(2T−1) = W_{α+β}.", top, G * scale ** -(rho + 1)),
        formal("That power is exp(−2T(2 − η)) to first order.", sp.exp(-2 * T * edge_gap).simplify(), top),
        formal("The top mode is smaller than W_β by 1/T, so L is W_β/2.", loss, G / (2 * rho) * scale**-rho),
        formal("In the curvature the top mode leads.", curvature, G / 8 * scale ** (1 - rho)),
        formal("The top mode enters Q_T twice, once with a trace.", Q_top, G / 4 * scale ** (1 - rho)),
        formal("For a slow j and a fast k, B_M(r_j, r_k) is r_j^2T/(ηλ_k)².", coupling, 1 / (2 * lam_i) ** 2),
        formal(
            "The sum over j is W_α, and that over k is ζ(β − α), which converges for ρ > 1.",
            Q_tail,
            sp.zeta(beta - alpha) * sp.gamma(s) / (4 * alpha) * scale**-s,
        ),
    )
    results = {"top": top, "edge_gap": edge_gap, "loss": loss, "curvature": curvature, "Q_top": Q_top, "Q_tail": Q_tail}
    results["Q"] = sp.Piecewise((Q_top + Q_tail, rho > 1), (Q_top, True))
    return Derivation("The tuned model at large T", steps, results)


def _leading_term(polynomial: Expr) -> Expr:
    return sp.LT(sp.expand(polynomial), T)
