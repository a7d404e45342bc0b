"""Exact mathematics on sympy. Never imports `numeric`, whose independent witness it is."""
