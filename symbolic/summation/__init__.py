"""Leading terms of formulas that hold sums, products and integrals."""
