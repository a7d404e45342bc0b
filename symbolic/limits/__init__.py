"""Leading terms of closed formulas as a variable tends to ∞, with symbolic exponents."""
