"""Functions that only the rewritten forms of an expression hold."""

import sympy as sp

Exp, Expm1, Log1p, LogGamma, LogRising, Agm, ZetaPastOne = sp.symbols(
    "Exp Expm1 Log1p LogGamma LogRising Agm ZetaPastOne", cls=sp.Function
)
"""Nodes of the stable forms, which sympy leaves alone."""
Either = sp.Function("Either")
"""Two forms of one number."""
InPhase, Quadrature = sp.symbols("InPhase Quadrature", cls=sp.Function)
"""The real and imaginary parts of (J + iY)·exp(−ix)."""
PowerSum, PowerProduct = sp.symbols("PowerSum PowerProduct", cls=sp.Function)
