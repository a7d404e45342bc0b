"""Gradient descent in sketched linear regression: exact losses, optima and finite-width draws."""
