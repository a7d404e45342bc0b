"""Leading terms of H_T² and σ_η² at large T, with α and β symbolic.

Both are double sums Σ_ij μ_i μ_j K(λ_i, λ_j)² with μ_k = b_k² λ_k, where K is a divided difference. Three kinds of pair
can lead: the top mode with itself, two slow modes (λ near 1/T), and a slow mode with a fast one (λ fixed). The sums are
replaced by integrals without a bound on the rest, so the results are formal.
"""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.derivation import Derivation, Named, Step, unnamed
from bigtheta.symbolic.transfer.derivatives import derivatives
from bigtheta.symbolic.transfer.mellin import RHO, G, edge_sum, leading_step, tuned_asymptotics
from bigtheta.symbolic.transfer.symbols import POWER_LAW, T, alpha, beta, eta, lam_i, lam_j, rho

_G, _x = unnamed(G), 4 * T
_PAIRS = (
    "Three kinds of pair can lead in that double sum: the top mode with itself, two slow modes (λ near 1/T), and a "
    "slow mode with a fast one (λ fixed)."
)


@cache
def fluctuation_asymptotics() -> Derivation:
    """H_T² as `rough` (ρ < 1), `border` (ρ = 1, with its constant) and `smooth` (ρ > 1)."""
    r, t = sp.symbols("rho t", positive=True)
    top = _top_entry("N") ** 2
    unit = {t: sp.Interval.open(0, 1), r: sp.Interval.open(0, 1)}
    boundary, rest = (t - 1) * (1 - t) ** -r * (1 + t) ** -r / r, (2 - 1 / r) * (1 - t) ** -r * (1 + t) ** -r
    # ∫₀¹ (1 − t²)^−ρ dt = B(½, 1 − ρ)/2, written so as to show its pole.
    beta_integral = sp.sqrt(sp.pi) * sp.gamma(2 - r) / (2 * (1 - r) * sp.gamma(sp.Rational(3, 2) - r))
    slow_pairs = -boundary.subs(t, 0) + (2 - 1 / r) * beta_integral
    rough = top + (_G * _x**-rho) ** 2 * slow_pairs.subs(r, rho)
    smooth = 2 * sp.zeta(beta - alpha) * edge_sum(alpha + beta, 4 * T)
    pole, border = _collision(rough + smooth)
    squared = r"H^{{2}}_{{\mathrm{{{}}}}}"
    steps = (
        leading_step(
            "The top mode with itself gives the square of N₁₁.", squared.format("top"), top, G**2 * _x ** (-2 * RHO)
        ),
        Step(
            "For slow modes r^2T is exp(−4Tλ), whose divided difference is a mean of exponentials. Summing over both "
            "modes leaves G² (4T)^−2ρ times the integral over (0, 1) of this, which we take by parts.",
            2 * (1 - t) ** -r * (1 + t) ** (-r - 1),
            sp.Derivative(boundary, t) + rest,
            unit,
            formal=True,
        ),
        leading_step(
            "The last term gives a beta integral, which converges for ρ < 1. Add the top mode.",
            squared.format("rough"),
            rough,
            G**2 * _x ** (-2 * RHO) * (1 + slow_pairs.subs(r, RHO)),
        ),
        leading_step(
            "Against a fast mode k, a slow one has the kernel r^2T/λ_k. The sum over k is ζ(β − α), which converges "
            "for ρ > 1, and either mode may be first.",
            squared.format("smooth"),
            smooth,
            2 * sp.zeta(beta - alpha) * G * (8 * T) ** -(RHO + 1),
        ),
        Step(
            "Both have a pole at ρ = 1, and the poles cancel.",
            Named(rf"\mathrm{{Res}}_{{\rho=1}} ({squared.format('rough')} + {squared.format('smooth')})", pole),
            sp.S.Zero,
            POWER_LAW,
            formal=True,
        ),
        leading_step(
            "What they leave at ρ = 1 is a logarithm and a constant.",
            "H_{T}^{2}",
            border,
            (3 * sp.log(2) + sp.log(T) + 2 + (alpha + 1) * sp.EulerGamma) / (32 * alpha**2 * T**2),
        ),
    )
    setting = f"H_T² is the sum of the squared entries of N_T. {_PAIRS}"
    results = {"rough": rough, "border": border, "smooth": smooth}
    return Derivation("H_T² at large T", steps, results, setting, (derivatives, tuned_asymptotics))


@cache
def rate_variance_asymptotics() -> Derivation:
    """σ_η² as `top` + `tail`; the second is there for ρ > 1, and is the larger for ρ > 3."""
    slope = tuned_asymptotics()["curvature"] / T
    top = 2 * _top_entry("Q_F") ** 2 / slope**2
    tail = 4 * sp.zeta(beta - alpha) * edge_sum(beta + 3 * alpha, 4 * T) / slope**2
    constant = 2 ** (1 - RHO) * alpha * sp.zeta(beta - alpha) * sp.gamma(RHO + 3) / sp.gamma(RHO + 1) ** 2
    steps = (
        leading_step(
            "The top mode leads in both σ_F and F′: η_n,T follows the edge 2/λ_max(A_n).",
            r"\sigma^{2}_{\mathrm{top}}",
            top,
            sp.Integer(8),
        ),
        leading_step(
            "Against a fast mode k, a slow one has the kernel λ r^2T/λ_k, which gives ζ(β − α) W_{β+3α}(4T). This "
            "part is there for ρ > 1, and is the larger for ρ > 3.",
            r"\sigma^{2}_{\mathrm{tail}}",
            tail,
            constant * _x ** (RHO - 3),
        ),
    )
    setting = f"σ_η² is 2 tr(Σ Q_F Σ Q_F) over the square of F′ = −κ_T/T. {_PAIRS}"
    results = {"top": sp.Integer(8), "tail": tail}
    return Derivation("σ_η² at large T", steps, results, setting, (derivatives, tuned_asymptotics))


def _top_entry(name: str) -> Expr:
    """The leading term of entry (1, 1) of `N` or `Q_F`, up to sign: at η = 2, times the size of (η − 1)^2T."""
    at_edge = derivatives()[f"{name}_diagonal"].subs({lam_i: 1, lam_j: 1, eta: 2})
    return sp.LT(sp.expand(sp.simplify(at_edge)), T) * tuned_asymptotics()["top"]


def _collision(total: Expr) -> tuple[Expr, Expr]:
    """The residue and the finite part at ρ = 1 + ε of terms with simple poles there."""
    eps = sp.Symbol("epsilon")
    near = total.subs(sp.zeta(beta - alpha), 1 / (alpha * eps) + sp.EulerGamma).subs(beta, 1 + alpha * (1 + eps))
    near = near.replace(sp.gamma, lambda z: sp.gamma(sp.expand(z))).replace(sp.Pow, lambda b, e: b ** sp.expand(e))
    regular = sp.expand(eps * near, power_exp=False, power_base=False)
    return regular.subs(eps, 0), sp.factor(sp.expand(regular.diff(eps).subs(eps, 0)))
