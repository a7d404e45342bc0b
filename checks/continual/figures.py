"""Figures 1 and 2, on synthetic data. Simulation ties the curves to the expected loss, which then gives their shape."""

from functools import lru_cache
from typing import Any

import numpy as np

from bigtheta.checks import Claim, Inequality, Law
from bigtheta.checks.continual.notation import quantity
from bigtheta.checks.continual.quantities import d, lambda_opt, risk
from bigtheta.checks.continual.scaling import THEOREM_6
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.synthetic import synthetic_losses
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual.symbols import S, T, W, alpha, lam, vx, vz


@lru_cache(maxsize=32)
def _final_losses(*arguments: Any, draws: int, seed: int) -> Any:
    *model, lam, T, d = arguments
    tasks = Continual(*model)
    return np.array([synthetic_losses(tasks, lam, d=d, T=T, seed=seed, run=run)[0, -1] for run in range(draws)])


def _risk(strength: Expr, horizon: Expr, noise: Expr = vz) -> Expr:
    return risk(alpha, vx, noise, W, S, strength, horizon)


def _best(horizon: Expr) -> Expr:
    return lambda_opt.xreplace({T: horizon})


simulated = quantity("G_in_figure", alpha, vx, vz, W, S, lam, T, d, random=_final_losses)
TRIVIAL = W + S
"""The expected loss of w = 0."""

_SETTING = "d = 50, n = 30, v_x = 1 and tr Σ = 1. The paper states neither W = ‖w*‖² nor the values on the axes"
_STATED = {alpha: ["0.6"], vx: [1], S: [1]}
_RUN = {**_STATED, d: [50], W: [10]}
_FIG1 = {**_STATED, vz: [1], W: [1, 10, 100]}
_WEAK = {**_FIG1, lam: ["0.1", 1]}
_LONG = {**_FIG1, T: [100, 300, 1000]}

fig1 = Claim(
    "continual/fig1",
    "Regularization lowers the noise floor, and its optimum grows with the horizon",
    [
        Law(simulated, risk, where={**_RUN, vz: [1], (lam, T): [(1, 10), (10, 10), (1000, 10)]}, label="the runs"),
        Inequality(_risk(lam, 3), "<", _risk(lam, 1), where={**_WEAK, W: [10, 100]}, label="(a) early tasks help"),
        Inequality(_risk(lam, 1000), ">", _risk(lam, 30), where=_WEAK, label="(a) weak regularization soon stalls"),
        Inequality(_risk(10 * lam, 1000), "<", _risk(lam, 1000), where=_WEAK, label="(a) more lowers the floor"),
        Inequality(_risk(100 * T, T), ">", 0.95 * TRIVIAL, where=_LONG, label="(a) too much prevents learning"),
        Inequality(abs(lambda_opt / THEOREM_6 - 1), "<", 0.2, where=_LONG, label="(b) as Theorem 6 predicts"),
        Inequality(
            abs(_best(1000) / (10 * _best(100)) - 1),
            "<",
            0.3,
            where=_FIG1,
            label="(b) ten times the tasks take nearly ten times the strength",
        ),
    ],
    hypotheses=f"{_SETTING}; v_z = 1. Left out: W = 1 for the gain from early tasks, where there is little or "
    "none, and T < 100 in (b), where λ* falls below Theorem 6's formula. The margins are our reading of the text",
    rests_on=["continual/cor4", "continual/thm6"],
    slow=True,
)

_LOUD = {**_STATED, W: [1, 10], vz: [100, 1000]}

fig2 = Claim(
    "continual/fig2",
    "The optimal strength overcomes label noise that defeats the unregularized scheme",
    [
        Law(
            simulated.xreplace({lam: 0}),
            _risk(0, T, vz * (d - alpha * d) / (d - alpha * d - 1)),
            where={**_RUN, vz: [100], T: [3]},
            label="the unregularized runs, with the floor d v_z/(d − n − 1) of Example 1",
        ),
        Law(
            simulated.xreplace({lam: lambda_opt}),
            _risk(lambda_opt, T),
            where={**_RUN, vz: [100], T: [10]},
            label="the runs at λ*",
        ),
        Inequality(
            _risk(0, T),
            ">",
            10 * TRIVIAL,
            where={**_LOUD, T: [1, 10, 1000, 10**6]},
            label="(i) without regularization, far worse than w = 0 at every horizon",
        ),
        Inequality(
            _risk(lambda_opt, T),
            "<",
            S + W / 10,
            where={**_LOUD, T: [10**5, 10**6]},
            label="(ii) with λ* and enough tasks, nine tenths of the avoidable loss are gone",
        ),
    ],
    hypotheses=f"{_SETTING}. The margins are our reading of the text",
    rests_on=["continual/cor4", "continual/ex1"],
    slow=True,
)
