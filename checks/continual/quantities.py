"""The continual paper's quantities, each bound to the code that derives, computes or samples it.

The exact ones are derived from the Marchenko-Pastur equation and from Theorem 3, never copied from the paper.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from bigtheta.checks.continual.notation import formula, quantity
from bigtheta.numeric.brackets.strength import lambda_bracket
from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.scheme import simulate_scheme
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.continual import risk as iid
from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.optimum import optimal_strength, risk_slope
from bigtheta.symbolic.continual.symbols import S, T, W, alpha, ell, lam, vx, vz

d = sp.Symbol("d", positive=True, integer=True)
features = sp.Symbol("features")
"""The law of the entries of X: `GAUSSIAN`, `UNIFORM` or `RADEMACHER`."""
_LAWS: tuple[Any, ...] = ("gaussian", "uniform", "rademacher")
GAUSSIAN, UNIFORM, RADEMACHER = (quantity(law, numeric=lambda digits, law=law: law) for law in _LAWS)


# In the scaled strength l = λ/v_x, as in Appendix D. `in_lambda` rewrites them in λ.
a = formula("a", lambda: coefficients()["a"], alpha, ell)
b = formula("b", lambda: coefficients()["b"], alpha, ell)
D = formula("D", lambda: coefficients()["D"], alpha, ell)
c = formula("c", lambda: coefficients()["c"], alpha, ell, vx)
f = vz * c

WITH_COEFFICIENTS = {iid.a: a, iid.b: b, iid.c: c}
_MODEL = (alpha, vx, vz, W, S)
G = formula("G", lambda: iid.iid_risk()["risk"].xreplace(WITH_COEFFICIENTS), *_MODEL, ell, T)
"""E[G_T] under i.i.d. teachers."""
G_limit = formula("G_limit", lambda: iid.iid_risk()["limit"].xreplace(WITH_COEFFICIENTS), alpha, vx, vz, S, ell)
distance = formula("distance", lambda: iid.iid_risk()["distance"].xreplace(WITH_COEFFICIENTS), alpha, vx, vz, S, ell)
"""The limit of E‖w_T − w*‖² as T → ∞."""
balance = formula("W_stationary", lambda: risk_slope()["balance"], alpha, vx, vz, S, ell, T)
"""The signal W for which l is a stationary point of the risk."""


def near_optimum(name: str) -> Expr:
    """One of the formal results on λ* as T → ∞."""
    return formula(name, lambda: optimal_strength()[name], *_MODEL, ell, T)


LEADING = near_optimum("leading")
"""The leading term of λ*."""


def in_lambda(expr: Expr) -> Expr:
    return expr.xreplace({ell: lam / vx})


def d_lambda(expr: Expr) -> Expr:
    """The derivative in λ of an expression in l."""
    return sp.Derivative(in_lambda(expr), lam)


def _method(name: str, method: str, *arguments: Expr) -> Expr:
    """A method of `Continual`."""

    def call(*values: Any, digits: int) -> Any:
        return getattr(Continual(*values[:5]), method)(*values[5:], digits=digits)

    return quantity(name, *_MODEL, *arguments, numeric=call)


risk = _method("risk", "risk", lam, T)
excess_risk = _method("excess_risk", "excess_risk", lam, T)
"""The risk less tr Σ (1 − 1/T), which no λ can remove."""
lambda_opt = _method("lambda_opt", "lambda_opt", T)
lambda_enclosed = quantity("lambda_enclosed", *_MODEL, T, numeric=lambda_bracket, certified=True)
"""λ* in ball arithmetic, by a route independent of `lambda_opt`."""


def _final_loss(teachers: Any, alpha: Any, vx: Any, vz: Any, lam: Any, law: Any, draws: int, seed: int) -> Any:
    n = int(alpha * teachers.shape[-1])
    return simulate_scheme(teachers, [lam], n=n, vx=vx, vz=vz, features=law, runs=draws, seed=seed).losses[:, 0, -1]


@lru_cache(maxsize=64)
def _iid_loss(
    alpha: Any, vx: Any, vz: Any, W: Any, S: Any, lam: Any, T: int, d: int, law: str, *, draws: int, seed: int
) -> Any:
    noise = np.random.default_rng([seed, 1]).standard_normal((draws, T, d))
    return _final_loss(np.sqrt(float(W) / d) + np.sqrt(float(S) / d) * noise, alpha, vx, vz, lam, law, draws, seed)


@lru_cache(maxsize=64)
def _sequence_loss(
    alpha: Any, vx: Any, vz: Any, lam: Any, path: Any, d: int, law: str, *, draws: int, seed: int
) -> Any:
    teachers = np.outer(np.array(path, dtype=float), np.full(d, d**-0.5))
    return _final_loss(teachers, alpha, vx, vz, lam, law, draws, seed)


path = sp.Symbol("path")
"""The teachers w_1*, …, w_T*, as multiples of one unit vector."""
simulated_iid = quantity("G_simulated", *_MODEL, lam, T, d, features, random=_iid_loss)
simulated_sequence = quantity("G_simulated_on_path", alpha, vx, vz, lam, path, d, features, random=_sequence_loss)
