"""Symbolic and numeric checks of the asymptotics in machine-learning theory."""
