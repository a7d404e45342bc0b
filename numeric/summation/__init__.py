"""Sums and integrals of callables on balls, at a cost that barely depends on where they have their mass."""
