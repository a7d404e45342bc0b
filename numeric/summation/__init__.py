"""Sums and integrals of callables on balls, at a cost that barely depends on the scale at which they have their mass."""
