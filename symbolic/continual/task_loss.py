"""The loss on one task under i.i.d. teachers, for symbolic T: a route to the risk that does not use Theorem 3."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.continual.risk import a, b, c, iid_gram, iid_risk, recursion
from bigtheta.symbolic.continual.symbols import S, T, W, vz
from bigtheta.symbolic.derivation import Derivation, Given, Named, Step

i = sp.Symbol("i", positive=True, integer=True)
"""The task on which w_T is scored, from 1 to T."""


@cache
def task_loss() -> Derivation:
    """E‖w_T − w_i*‖² as `loss`, and its limit as T → ∞ for a fixed i as `limit`.

    With w_t* = w* + ξ_t, Scheme 1 reads w_t − w* = P (w_{t−1} − w*) + (1 − P) ξ_t + noise, and the three terms are
    uncorrelated.
    """
    added = (1 - 2 * b + a) * S + vz * c
    distance = a**T * W + added * (1 - a**T) / (1 - a)
    overlap = (1 - b) * b ** (T - i) * S
    loss = distance - 2 * overlap + S
    r, o = Named("r_{T}", distance), Named("o_{T}", overlap)
    steps = (
        Given(
            "The three terms are uncorrelated. So a task shrinks r_T = E‖w_T − w*‖² by a, and adds its own variance.",
            Named("r_{T+1}"),
            a * r + added,
        ),
        Step(
            "From r_0 = W, unroll that recursion into a geometric sum.",
            r,
            distance,
            via=(a**T * W + added * sp.Sum(a ** (T - i), (i, 1, T)),),
        ),
        Given(
            "Let o_T = E⟨w_T − w*, ξ_i⟩. ξ_i enters through I − P, and each later task keeps a share b of it.",
            o,
            overlap,
        ),
        Given("Expand the square of (w_T − w*) − ξ_i.", Named(r"\mathbb{E}[\mathcal{L}_{i}(w_{T})]"), r - 2 * o + S),
        *(
            Step(
                f"Scheme 1 unrolled agrees at T = 3, i = {k}.",
                Named(rf"\mathbb{{E}}[\mathcal{{L}}_{{{k}}}(w_{{3}})]", recursion(iid_gram, 3, k)),
                Named("r_{3}", distance.subs(T, 3)) + (S - 2 * overlap).subs({T: 3, i: k}),
            )
            for k in map(sp.Integer, (1, 2, 3))
        ),
        Step(
            "The average over the tasks is the risk that Theorem 3 gives.",
            r + S - 2 * sp.Sum(overlap, (i, 1, T)) / T,
            Named(r"\mathbb{E}[G_{T}]", iid_risk()["risk"]),
        ),
    )
    setting = "With w_t* = w* + ξ_t, Scheme 1 reads w_t − w* = P (w_{t−1} − w*) + (I − P) ξ_t + noise."
    limit = loss.xreplace({a**T: 0, b ** (T - i): 0})
    return Derivation("The loss on one task", steps, {"loss": loss, "limit": limit}, setting)
