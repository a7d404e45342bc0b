"""The parts of `fit_rate`: the points, the curve through them, its intervals, and what they can decide."""
