"""Derivations for continual linear regression with L2 regularization."""
