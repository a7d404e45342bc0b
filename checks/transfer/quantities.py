"""The transfer paper's quantities, each bound to the code that derives, computes or samples it."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import sympy as sp

from bigtheta.checks.transfer.notation import formula, quantity
from bigtheta.numeric.brackets.eta import eta_bracket
from bigtheta.numeric.transfer.draws import Draws
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.transfer import mellin, symbols
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta, n

model = sp.Symbol("model")
"""A spectrum with its target: `power_law`, `truncated(α, β, d)` or `modes((λ₁, …), (b₁², …))`."""
tuned_over = sp.Symbol("tuned_over")
"""The interval in which η is tuned at finite width: `ALL_RATES` or `EDGE_RATES`."""
ALL_RATES, EDGE_RATES = sp.Tuple(), sp.Tuple(1, 2)
u, d = sp.Symbol("u", positive=True), sp.Symbol("d", positive=True, integer=True)
m = sp.Symbol("m", nonnegative=True, integer=True)
order = sp.Symbol("order", positive=True, integer=True)

rho = formula("rho", lambda: symbols.rho, alpha, beta)
s = formula("s", lambda: symbols.s, alpha)

_power_law = cache(PowerLaw)
_truncated = cache(lambda alpha, beta, d: _power_law(alpha, beta).truncate(d))
_spectrum = cache(Spectrum)
power_law = quantity("power_law", alpha, beta, numeric=lambda a, b, digits: _power_law(a, b))
truncated = quantity("truncated", alpha, beta, d, numeric=lambda a, b, d, digits: _truncated(a, b, d))
modes = quantity("modes", *sp.symbols("eigenvalues weights"), numeric=lambda values, b2, digits: _spectrum(values, b2))


def _method(name: str, method: str, *arguments: Expr, max_digits: int = 1000) -> Expr:
    """A method of `PowerLaw` and `Spectrum`."""

    def call(of: Any, *values: Any, digits: int) -> Any:
        return getattr(of, method)(*values, digits=digits)

    return quantity(name, model, *arguments, numeric=call, max_digits=max_digits)


# Infinite width.
W = _method("W", "tail_sum", u, m, eta)
L = _method("L", "loss", eta, T)
L_derivative = _method("L_derivative", "loss_derivative", eta, T, order)
eta_opt = _method("eta_opt", "eta_opt", T)
edge_gap = _method("edge_gap", "edge_gap", T)
L_opt = _method("L_opt", "loss_opt", T)
kappa = _method("kappa", "curvature", T)
Q = _method("Q", "bias_coefficient", T, max_digits=30)
Q_at = _method("Q_at", "bias_coefficient", T, eta, max_digits=30)
H = _method("H", "fluctuation_norm", T, max_digits=30)
H_at = _method("H_at", "fluctuation_norm", T, eta, max_digits=30)
sigma_eta = _method("sigma_eta", "sigma_eta", T, max_digits=30)
sigma_L = _method("sigma_L", "sigma_loss", T, max_digits=30)
eta_enclosed = quantity("eta_enclosed", alpha, beta, T, numeric=eta_bracket, max_digits=30, certified=True)
"""η_∞,T of the power law in ball arithmetic, by a route independent of `eta_opt`."""


def top_mode(power: Expr) -> Expr:
    """α_T to that power, where α_T = η_∞,T − 1, in a form that keeps its digits at any T."""
    return sp.exp(power * sp.log(1 - edge_gap))


def derived(name: str) -> Expr:
    """A leading term from `tuned_asymptotics`, worked out when it is first needed."""
    return formula(f"derived_{name}", lambda: mellin.tuned_asymptotics()[name], alpha, beta, T)


# Finite width. Quantities with the same model, n, T and seed come from the same sketches.
@lru_cache(maxsize=64)
def simulated(of: Spectrum, n: int, T: int, bounds: tuple[int, ...], draws: int, seed: int) -> Draws:
    return of.simulate(n, T, draws, seed, bounds or None)


def drawn(name: str, read: Callable[..., Any], *arguments: Expr) -> Expr:
    """`read(draws, *arguments)`, for the draws of `model` at width n and horizon T."""

    def call(of: Spectrum, n: int, T: int, bounds: tuple[int, ...], *values: Any, draws: int, seed: int) -> Any:
        return read(simulated(of, n, T, bounds, draws, seed), *values)

    return quantity(name, model, n, T, tuned_over, *arguments, random=call)


eta_shift = drawn("eta_shift", lambda draws: draws.eta_shift)
"""η_n,T − η_∞,T."""
loss_shift = drawn("loss_shift", lambda draws: draws.loss_shift)
"""L_n,T(η_n,T) − L_∞,T(η_∞,T)."""
a_n, b_n = abs(loss_shift), abs(eta_shift)
c_n = drawn("c_n", lambda draws: draws.c)
c_tilde = drawn("c_tilde", lambda draws: draws.c_tilde)
gap = drawn("gap", lambda draws: draws.gap_at(draws.eta_limit))
"""L_n,T(η_∞,T) − L_∞,T(η_∞,T)."""
score_gap = drawn("score_gap", lambda draws: -draws.derivative_gap_at(draws.eta_limit, 1) / draws.T)
"""F_n,T(η_∞,T) − F_∞,T(η_∞,T)."""
V1 = drawn("V_1", lru_cache(maxsize=64)(Draws.linear_term))
