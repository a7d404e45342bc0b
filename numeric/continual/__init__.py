"""Continual linear regression with L2 regularization: risks, optima and simulation."""
