"""The timer that every benchmark shares."""

import timeit


def best(function, repeats=5):
    """The least wall time of one call, in seconds."""
    return min(timeit.repeat(function, number=1, repeat=repeats))
