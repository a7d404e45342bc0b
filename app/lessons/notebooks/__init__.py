"""The marimo notebooks."""
