"""Experiments on learning-rate transfer."""
