"""The claims of "Fast Learning Rate Transfer for Gradient Descent in Sketched Linear Regression"."""
