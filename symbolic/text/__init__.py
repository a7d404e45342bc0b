"""From what users type to sympy, without running it."""
