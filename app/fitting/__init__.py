"""`bigtheta fit`: from a file of measurements to a fitted rate, in words and as a plot."""
