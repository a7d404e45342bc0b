"""For each lesson, its prediction, its experiments and its exercises. Nothing here needs marimo."""
