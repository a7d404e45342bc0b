"""The loss on one task under i.i.d. teachers, for symbolic T: a route to the risk that does not use Theorem 3."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.continual.risk import a, b, c, iid_gram, iid_risk, recursion
from bigtheta.symbolic.continual.symbols import S, T, W, vz
from bigtheta.symbolic.derivation import Derivation, Step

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
    steps = (
        Step("E‖w_T − w*‖² starts at W.", distance.subs(T, 0), W),
        Step("Each task shrinks it by a, and adds its own variance.", distance.subs(T, T + 1), a * distance + added),
        Step("ξ_i enters through 1 − P, and each later task keeps a share b.", overlap.subs(T, T + 1), b * overlap),
        *(
            Step(f"Scheme 1 unrolled agrees at T = 3, i = {k}.", recursion(iid_gram, 3, k), loss.subs({T: 3, i: k}))
            for k in map(sp.Integer, (1, 2, 3))
        ),
        Step(
            "The average over the tasks is the risk that Theorem 3 gives.",
            distance + S - 2 * sp.Sum(overlap, (i, 1, T)) / T,
            iid_risk()["risk"],
        ),
    )
    limit = loss.xreplace({a**T: 0, b ** (T - i): 0})
    return Derivation("The loss on one task", steps, {"loss": loss, "limit": limit})
