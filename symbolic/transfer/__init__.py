"""Derivations for gradient descent in sketched linear regression."""
