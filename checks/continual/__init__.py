"""The claims of "Optimal L2 Regularization in High-dimensional Continual Linear Regression" (arXiv 2601.13844)."""
