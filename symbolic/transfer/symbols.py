"""The letters of the transfer paper, and their ranges."""

import sympy as sp

alpha, beta = sp.symbols("alpha beta", positive=True)
"""λ_k = k^−α and b_k² = k^−β."""
eta = sp.Symbol("eta", positive=True)
T, n = sp.symbols("T n", positive=True, integer=True)
M = sp.Symbol("M", nonnegative=True, integer=True)
x, y = sp.symbols("x y", real=True)
"""Two eigenvalues of D = I − ηΣ."""
lam_i, lam_j = sp.symbols("lambda_i lambda_j", positive=True)

rho = (beta - 1) / alpha
s = (alpha - 1) / alpha

POWER_LAW = {alpha: sp.Interval.open(1, sp.oo), beta: sp.Interval.open(1, sp.oo)}
