"""The letters of the continual paper, and their ranges."""

import sympy as sp

alpha = sp.Symbol("alpha", positive=True)
"""The aspect ratio n/d."""
lam, vx = sp.symbols("lambda v_x", positive=True)
ell = sp.Symbol("l", positive=True)
"""The scaled strength λ/v_x."""
vz = sp.Symbol("v_z", nonnegative=True)
W = sp.Symbol("W", nonnegative=True)
"""‖w*‖², the squared norm of the mean teacher."""
S = sp.Symbol("S", nonnegative=True)
"""tr Σ, the teachers' total variance."""
T = sp.Symbol("T", positive=True, integer=True)

ASPECT = {alpha: sp.Interval.Lopen(0, 1)}
OVERPARAMETERISED = {alpha: sp.Interval.open(0, 1)}
