"""Where the continual paper's claims are made and tested: off the special cases that hide errors."""

import sympy as sp

from bigtheta.checks import Widening
from bigtheta.checks.domain import Where
from bigtheta.symbolic.continual.symbols import ASPECT, S, T, W, alpha, vx, vz

HIGH_DIMENSIONAL = "n, d → ∞ with n/d → α in (0, 1]; l = λ/v_x"
IID_TEACHERS = f"{HIGH_DIMENSIONAL}; w₀ = 0 and i.i.d. teachers with W = ‖w*‖² and S = tr Σ"

ABOVE_ZERO = sp.Interval.open(0, sp.oo)

SEVERAL_TASKS: Where = {**ASPECT, T: sp.Interval(2, sp.oo)}

NOISY_MODELS: Where = {
    (alpha, vx, vz, W, S): Widening(
        [("0.6", 1, 1, 1, 1), (1, 4, "0.5", 2, "0.3"), ("0.25", "0.5", 2, 1, 0), ("0.9", 3, 0, "0.2", 1)],
        [("0.05", 10, 10, 5, 2), (1, 1, "0.01", 1, 0)],
    )
}
"""A mean teacher that is not zero, with label noise, teacher variance, or both."""
