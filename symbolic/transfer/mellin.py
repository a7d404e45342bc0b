"""Large-T expansions of the power-law sums and of what is built from them, with α and β symbolic.

These are formal: the Mellin contour is moved past a pole without a bound on the rest.
"""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.series import Expansion, expand
from bigtheta.symbolic.derivation import Derivation, Given, Named, Step, unnamed
from bigtheta.symbolic.transfer.bias import bias_coefficient
from bigtheta.symbolic.transfer.kernels import kernel
from bigtheta.symbolic.transfer.symbols import POWER_LAW, T, alpha, beta, eta, lam_i, rho, s, x, y
from bigtheta.symbolic.typeset import latex

u, m, p = sp.symbols("u m p", positive=True)
_k = sp.Symbol("k", positive=True, integer=True)
RHO, G = Named(r"\rho", rho), Named("G", sp.gamma(rho + 1) / alpha)
"""Under the names that steps show."""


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
    W, lam, named_p = Named(r"W_{u}(m; \eta)", residue), sp.Symbol("lambda"), Named("p", pole)

    def mellin(degree: Expr, power: Expr) -> Expr:
        return Named(f"f_{{{degree}}}({power})", transform.subs({m: degree, z: power}, simultaneous=True))

    steps = (
        Given(
            "The sum runs over every mode but the first.",
            W,
            sp.Sum(_k**-u * (1 - eta * _k**-alpha) ** m, (_k, 2, sp.oo)),
        ),
        Given(
            "For η ≤ 2, each λ = k^−α of the sum is in (0, 1/η). There the bracket's power has a Mellin transform.",
            mellin(m, z),
            sp.Integral(lam ** (z - 1) * (1 - eta * lam) ** m, (lam, 0, 1 / eta)),
        ),
        Given("This is Euler's beta integral. The next two steps prove it by induction on m.", mellin(m, z), transform),
        Step("At m = 0 that formula gives the integral of λ^(z−1).", mellin(0, z), eta**-z / z),
        Step(
            "And it obeys the recurrence that one more factor 1 − ηλ imposes on the integral.",
            mellin(m + 1, z),
            mellin(m, z) - eta * mellin(m, z + 1),
        ),
        Given(
            "Invert the transform at each λ = k^−α, along a vertical line just right of 0. The sum over k of "
            "k^−u λ^−z is a zeta function.",
            W,
            Named(r"\frac{1}{2\pi i} \int f_{m}(z) (\zeta(u - \alpha z) - 1) \, dz"),
        ),
        Step(
            "ζ has one pole, at 1. Let z = p be where its argument reaches that. The residue in z is −1/α.",
            named_p,
            (u - 1) / alpha,
        ),
        Step(
            "The integrand falls like m^−z, so move the line to the right. It passes that pole and no other, as f_m "
            "has none there, and gains minus the residue. What remains on the line is dropped.",
            W,
            (transform / alpha).subs(z, named_p),
            summable,
            "≈",
        ),
        Step(
            "By Stirling's formula, Γ(m + 1)/Γ(m + 1 + p) is m^−p to first order.",
            Named(r"W_{u}(m; \eta)", leading),
            sp.gamma(named_p) / alpha * (eta * m) ** -named_p,
            summable,
            "~",
        ),
    )
    setting = (
        "After m steps the modes with k^α below ηm have died, and the others have hardly moved. So a sum over modes "
        "is of the size of the tail of k^−u from (ηm)^(1/α) on. The Mellin transform gives the constant too."
    )
    results = {"residue": residue, "leading": leading}
    return Derivation("Power-law sums by Mellin transform", steps, results, setting)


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
    scale, top, single = 4 * T, edge_sum(alpha + beta), bias_coefficient()["single"]
    edge_gap = -sp.expand_log(sp.log(unnamed(G) * scale ** -(rho + 1)), force=True) / (2 * T)
    loss = edge_sum(beta) / 2
    curvature = top * _leading_term(T * (2 * T - 1))
    Q_top = top * _leading_term((single + kernel("B", 2 * T - 2, y, y)).subs(y, 1))
    # A slow mode j against a fast mode k: r_k^M has died, and r_j is near 1.
    surviving = bias_coefficient()["double"].replace(lambda e: e.is_Pow and e.base == y and e.exp.has(T), lambda e: 0)
    coupling = sp.simplify(surviving / x ** (2 * T)).subs({x: 1, y: 1 - 2 * lam_i})
    Q_tail = edge_sum(alpha) * sp.simplify(coupling * lam_i**2) * sp.zeta(beta - alpha)

    term, best = _k**-beta * (1 - eta * _k**-alpha) ** (2 * T) / 2, r"\eta_{\infty,T}"
    small = sp.Symbol("ε", positive=True)
    log_scale, log_G = (Named(latex(sp.log(z)), sp.expand_log(sp.log(unnamed(z)), force=True)) for z in (scale, G))
    solved = ((RHO + 1) * log_scale - log_G) / (2 * T)
    steps = (
        Given("The loss is a sum over the modes.", Named(r"L_{\infty,T}(\eta)"), sp.Sum(term, (_k, 1, sp.oo))),
        Step(
            "Differentiate one term.",
            -sp.Derivative(term, eta) / T,
            _k ** -(alpha + beta) * (1 - eta * _k**-alpha) ** (2 * T - 1),
        ),
        Given(
            "For η > 1 the top mode k = 1 overshoots, and its odd power is negative. At the minimum the terms add up "
            "to 0, so it balances all the others. This equation defines η_∞,T.",
            (Named(best) - 1) ** (2 * T - 1),
            Named(rf"W_{{\alpha+\beta}}(2T - 1; {best})"),
        ),
        Given("Next we use the leading term of W, in which one constant recurs.", G, sp.gamma(RHO + 1) / alpha),
        leading_step(
            "For u = α + β the power p is ρ + 1. So the right side is only a power of T, while the left side would be "
            "exponentially small unless the rate tends to 2. Hence ηm ∼ 4T.",
            rf"({best} - 1)^{{2T - 1}}",
            top,
            G * scale ** -(RHO + 1),
        ),
        Step(
            "Write the rate as 2 − ε_T, so that the left side is a power of 1 − ε_T.",
            sp.log(1 - small),
            -small,
            remainder=small**2,
        ),
        Step(
            "So the left side is exp(−2T ε_T) to first order: what is dropped, T ε_T², tends to 0.",
            Named(r"e^{-2T \varepsilon_{T}}", sp.exp(-2 * T * edge_gap).simplify()),
            G * scale ** -(RHO + 1),
            POWER_LAW,
            "~",
        ),
        Step("Take logarithms, and solve for ε_T.", Named(best, 2 - edge_gap), 2 - solved, POWER_LAW, "≈"),
        leading_step(
            "In the loss, the top mode gives T^−(ρ+1) and the others give W_β/2, which is larger by a factor T.",
            rf"L_{{\infty,T}}({best})",
            loss,
            G / (2 * RHO) * scale**-RHO,
        ),
        leading_step(
            "In the second derivative the top mode leads, with T(2T − 1)(η − 1)^(2T−2). The others give T² W_{2α+β}, "
            "which is smaller by a factor T.",
            r"\kappa_{T}",
            curvature,
            G / 8 * scale ** (1 - RHO),
        ),
    )
    results = {"top": top, "edge_gap": edge_gap, "loss": loss, "curvature": curvature, "Q_top": Q_top, "Q_tail": Q_tail}
    results |= {"Q": sp.Piecewise((Q_top + Q_tail, rho > 1), (Q_top, True)), "coupling": coupling}
    setting = (
        "We find the rate η_∞,T that minimises the loss of the power law as T → ∞, and the loss and curvature there."
    )
    return Derivation("The best rate η_∞,T at large T", steps, results, setting, (power_sum,))


@cache
def bias_asymptotics() -> Derivation:
    """The steps to `Q_top` and `Q_tail` of `tuned_asymptotics`."""
    known, scale, named_s = tuned_asymptotics(), 4 * T, Named("s", s)
    top, tail = (Named(rf"Q_{{\mathrm{{{name}}}}}", known[f"Q_{name}"]) for name in ("top", "tail"))
    corner = (bias_coefficient()["single"] + kernel("B", 2 * T - 2, y, y)).subs(y, 1)
    parts = G / 4 * scale ** (1 - RHO), sp.zeta(beta - alpha) * sp.gamma(named_s) / (4 * alpha) * scale**-named_s
    steps = (
        Step(
            "The top mode, j = k = 1, enters both sums of Eq. 44. Its weight in the first and B_M(1, 1) are equal, "
            "and together they multiply (η − 1)^M by this.",
            2 * Named(r"\mathcal{B}_{2T-2}(1,1)", corner / 2),
            2 * T * (2 * T - 1),
        ),
        leading_step("That power of η − 1 is G (4T)^−(ρ+1), by the equation for η_∞,T.", top, known["Q_top"], parts[0]),
        leading_step(
            "Now take a slow mode j, with r_j near 1, and a fast mode k, whose powers r_k^M have died. In the closed "
            "form of B_M only x^(M+2) is left, and x − y is ηλ_k.",
            r"r_{j}^{-2T} \mathcal{B}_{M}(r_{j},r_{k})",
            known["coupling"],
            1 / (2 * Named(r"\lambda_{k}", lam_i)) ** 2,
        ),
        leading_step(
            "The sum over j of λ_j r_j^2T is W_α, whose power p is s. The sum over k of b_k²/λ_k is ζ(β − α), which "
            "converges for ρ > 1.",
            tail,
            known["Q_tail"],
            parts[1],
        ),
        Step(
            "The second part is there for ρ > 1. Its power of T less the first part's is positive if β > 2α. Two "
            "slow modes give only T^(1−ρ−s), which is below the first part.",
            -named_s - (1 - RHO),
            (beta - 2 * alpha) / alpha,
            formal=True,
        ),
        leading_step("So for ρ > 1 we have this, and for ρ ≤ 1 its first term.", "Q_{T}", top + tail, sp.Add(*parts)),
    )
    setting = "We evaluate Eq. 44 at η_∞,T, which tends to 2. Two kinds of pair (j, k) can lead."
    results = {name: known[name] for name in ("Q", "Q_top", "Q_tail")}
    return Derivation("Q_T at large T", steps, results, setting, (bias_coefficient, tuned_asymptotics))


def leading_step(why: str, name: str | Expr, derived: Expr, shown: Expr) -> Step:
    """A formal step: the quantity of that name has the leading term `derived`, which is proved equal to `shown`."""
    return Step(why, Named(name, derived), shown, POWER_LAW, "~")


def _leading_term(polynomial: Expr) -> Expr:
    return sp.LT(sp.expand(polynomial), T)
