"""Experiments on continual regression."""
