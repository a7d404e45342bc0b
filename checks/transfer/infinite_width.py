"""Lemma 8, Lemma 11 and Corollary 12: power-law sums, and the optimum at infinite width."""

import sympy as sp

from bigtheta.checks import POWER, Claim, Correction, Identity, Inequality, Rate
from bigtheta.checks.transfer.cases import EVERY_REGIME, SOURCE_CAPACITY, power_laws
from bigtheta.checks.transfer.notation import formula
from bigtheta.checks.transfer.quantities import L_opt, W, derived, edge_gap, eta_enclosed, m, model, rho, top_mode, u
from bigtheta.symbolic.transfer import mellin
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta

_SUMS = {**power_laws([("1.1", 2), (2, 2)], [(5, 2)]), u: ["1.05", 2, 7], eta: [1, 2]}
_LEADING = formula("derived_W", lambda: mellin.power_sum()["leading"], alpha, mellin.u, mellin.m, eta)(alpha, u, m, eta)

lem8 = Claim(
    "transfer/lem8",
    "A power-law tail sum decays like m^(−(u−1)/α), uniformly in η",
    [
        Rate(
            W, "Theta", (m + 1) ** (-(u - 1) / alpha), m, where=_SUMS, derived=_LEADING, report={"(u-1)/alpha": -POWER}
        ),
        Inequality(W(model, u, m, 2), ">", 0, where={**_SUMS, eta: 2, m: [0, 1, 10]}, label="small m"),
    ],
    hypotheses="u > 1, m ≥ 1 and 1 ≤ η ≤ 2; each term falls as η grows, so the ends of that interval bound the rest",
    derivations=[mellin.power_sum],
)


lem11 = Claim(
    "transfer/lem11",
    "The optimal rate approaches the stability edge like log T / T",
    [
        Rate(
            top_mode(2 * T - 1),
            "Theta",
            T ** -(rho + 1),
            T,
            where=EVERY_REGIME,
            derived=derived("top"),
            report={"rho": -POWER - 1},
            label="Eq. 15",
        ),
        Rate(
            2 * T * edge_gap - (rho + 1) * sp.log(T),
            "O",
            1,
            T,
            where=EVERY_REGIME,
            derived=2 * T * derived("edge_gap") - (rho + 1) * sp.log(T),
            report={},
            label="Eqs. 3, 16 and 17",
        ),
        Identity(
            edge_gap,
            2 - eta_enclosed,
            where={**EVERY_REGIME, T: [1, 10, 10**4, 10**30]},
            label="the optimum lies in a rigorous bracket",
        ),
    ],
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem8"],
    derivations=[mellin.tuned_asymptotics],
)

cor12 = Claim(
    "transfer/cor12",
    "The tuned loss decays like T^−ρ",
    [Rate(L_opt, "Theta", T**-rho, T, where=EVERY_REGIME, derived=derived("loss"), report={"rho": -POWER})],
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem8", "transfer/lem11"],
    derivations=[mellin.tuned_asymptotics],
)

_first_term = top_mode(2 * T) / 2

cor12_proof = Claim(
    "transfer/cor12.proof",
    "The top mode's share of the tuned loss is of order T^−ρ",
    [Rate(_first_term, "Theta", T**-rho, T, where=EVERY_REGIME, report={})],
    hypotheses=SOURCE_CAPACITY,
    rests_on=["transfer/lem11"],
    correction=Correction(
        "By Eq. 15 the term ½(η − 1)^2T is of order T^−(ρ+1): at α = 2 and β = 3, T² times it tends to 1/64. The "
        "proof takes its lower bound from this term, but Lemma 8 gives that bound for the other modes, so the "
        "corollary stands.",
        [
            Rate(_first_term, "Theta", T ** -(rho + 1), T, where=EVERY_REGIME, derived=derived("top") / 2, report={}),
            Rate(W(model, beta, 2 * T, 2 - edge_gap), "Theta", T**-rho, T, where=EVERY_REGIME, report={}),
        ],
        consequence="slip",
    ),
)
