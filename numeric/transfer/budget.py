"""Direct tuning and transfer on one budget (Appendix L of "Fast Learning Rate Transfer for Gradient Descent in Sketched
Linear Regression").

A run at width n costs n^r T_n, and a grid of K rates on [1, 2] takes K runs. Each strategy takes the widths that the
leading-order theory finds best, so that the draws which measure it play no part in choosing them.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bigtheta.numeric.transfer.widths import Sketchable, limit, sketches
from bigtheta.numeric.wishart.batches import MAX_WIDTH, Array, stream

WIDTHS = tuple(round(10 ** (step / 16)) for step in range(32, 193))
"""The widths on offer: 16 a decade, from 100 to `MAX_WIDTH`."""
LEAST_GRID = 4


class Plan(NamedTuple):
    """Search `grid` rates at (n, T_n), add `shift` to the best, and train at (M, T_M). Direct tuning has M = n."""

    n: int
    T_n: int
    M: int
    T_M: int
    grid: int
    shift: float = 0.0


def plans(model: Sketchable, budget: float, horizon: Callable[[int], int], r: float) -> dict[str, Plan]:
    """The best plan of each strategy. "drift left out" is the plan of "drift added" without its shift."""
    T = {n: horizon(n) for n in WIDTHS}
    cost = {n: n**r * T[n] for n in WIDTHS}
    if budget > 2 * cost[MAX_WIDTH]:
        raise ValueError(f"budget = {budget:g}: must be at most {2 * cost[MAX_WIDTH]:g}, two runs at the largest width")

    def transfers() -> Iterator[Plan]:
        for n, M in combinations(WIDTHS, 2):
            if (grid := int((budget - cost[M]) / cost[n])) >= LEAST_GRID:
                yield Plan(n, T[n], M, T[M], grid)

    def with_drift(plan: Plan) -> Plan:
        return plan._replace(shift=limit(model, plan.T_M).eta - limit(model, plan.T_n).eta)

    def size(plan: Plan) -> float:
        return predicted_gap(model, plan)

    printed = list(transfers())
    if not printed:
        raise ValueError(f"budget = {budget:g}: must pay for {LEAST_GRID} runs at width {WIDTHS[0]} and a wider one")
    direct = (Plan(n, T[n], n, T[n], int(budget / cost[n])) for n in WIDTHS if budget >= LEAST_GRID * cost[n])
    added = min(map(with_drift, printed), key=size)
    return {
        "direct": min(direct, key=size),
        "as printed": min(printed, key=size),
        "drift added": added,
        "drift left out": added._replace(shift=0.0),
    }


def predicted_gap(model: Sketchable, plan: Plan) -> float:
    """The mean of `simulated_gap`, as that of |X| for a normal X with the gap's mean and variance to leading order.

    The rate misses by a uniform share of the grid's step and, in a transfer, by the proxy's own normal error.
    """
    target = limit(model, plan.T_M)
    grid = 1 / (12 * plan.grid**2)
    proxy = limit(model, plan.T_n).sigma_eta ** 2 / plan.n if plan.n < plan.M else 0
    mean = _off_target(model, plan.T_n, plan.T_M, plan.shift) + target.kappa * (grid + proxy) / 2 + target.bias / plan.M
    variance = target.sigma_loss**2 / plan.M + target.kappa**2 * (grid**2 / 5 + grid * proxy + proxy**2 / 2)
    z = mean / math.sqrt(2 * variance)
    return math.sqrt(2 * variance / math.pi) * math.exp(-z * z) + mean * math.erf(z)


def simulated_gap(model: Sketchable, plan: Plan, *, draws: int, seed: int) -> Array:
    """|L_M,T_M(η̄ + shift) − L_∞,T_M(η_∞,T_M)| of Proposition 34, where η̄ is the best rate on the proxy's grid.

    Each draw's grid has a random offset, so that no budget is lucky. The loss is convex, so η̄ is next to η_n,T.
    """
    proxy = sketches(model, plan.n, plan.T_n, draws=draws, seed=seed)
    target = proxy if plan.n == plan.M else sketches(model, plan.M, plan.T_M, draws=draws, seed=seed)
    offset = stream(seed).random(draws)
    below = np.floor((proxy.eta - 1) * plan.grid - offset)
    left, right = (1 + (np.clip(below + step, 0, plan.grid - 1) + offset) / plan.grid for step in (0, 1))
    best = np.where(proxy.loss_at(left) <= proxy.loss_at(right), left, right)
    return np.abs(target.loss_at(best + plan.shift) - target.loss_limit)


@lru_cache(maxsize=2**15)
def _off_target(model: Sketchable, T_n: int, T_M: int, shift: float) -> float:
    """What the shifted best rate for T_n loses at T_M, at infinite width."""
    return float(model.loss(limit(model, T_n).eta + shift, T_M)) - limit(model, T_M).loss
