"""Experiments: the papers' figures and more, as sweeps that write a plot, its numbers and its parameters."""
