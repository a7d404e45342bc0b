"""A conjecture of ours: condition (4) can be weakened to T ≪ √n. What follows is evidence for it, and no proof."""

import sympy as sp

from bigtheta.checks import Claim, RandomRate, Rate
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.cases import RHO_ABOVE_ONE, RHO_BELOW_ONE, RHO_ONE, SOURCE_CAPACITY
from bigtheta.checks.transfer.quantities import (
    EDGE_RATES,
    H,
    Q,
    a_n,
    c_n,
    kappa,
    model,
    sigma_eta,
    truncated,
    tuned_over,
)
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, n

_price = kappa * sigma_eta**2
_PAST_CONDITION: Where = {
    (alpha, beta): [(3, "1.5"), (3, 7)],
    model: truncated(alpha, beta, 12),
    tuned_over: EDGE_RATES,
    T: sp.floor(n ** sp.Rational(1, 4)),
}

sharp_chi = Claim(
    "transfer/sharp.chi",
    "Conjecture: T ≪ √n is enough for fast transfer",
    [
        Rate(_price, "Theta", T * H, T, where=RHO_BELOW_ONE, report={}, label="ρ < 1: c/a is of size T/√n"),
        Rate(_price, "o", T * H, T, where=RHO_ONE, report={}, label="ρ = 1: it is smaller"),
        Rate(_price, "o", T * H + Q, T, where=RHO_ABOVE_ONE, report={}, label="ρ > 1: it is smaller"),
        RandomRate(c_n / a_n, "o", 1, n, where=_PAST_CONDITION, sizes=(10**4, 10**6, 10**8), label="past Eq. 4"),
    ],
    hypotheses=f"{SOURCE_CAPACITY}. This is a conjecture, and only two of its consequences are tested. To leading "
    "order c is of size κ_T σ_η²/n and a of size H_T/√n + Q_T/n, though no remainder is bounded this far out; and c/a "
    "falls in simulation along T = n^(1/4), which Eq. 4 excludes",
    rests_on=["transfer/sharp.curvature", "transfer/sharp.sigma_eta", "transfer/prop24", "transfer/prop31"],
)
