"""The Wishart core: a matrix revealed as it is queried, and the Gauss rules that it gives."""
