"""What the ratio of two sides can do in the limit, and which relations each behaviour makes true."""

from enum import Enum

from bigtheta.checks.results import Verdict


class Trend(Enum):
    """Each value completes the sentence "the ratio ..."."""

    VANISHES = "tends to 0"
    CONVERGES = "tends to a limit that is not 0"
    GROWS = "tends to ∞ in absolute value"
    SWINGS = "oscillates for ever between two bounds, away from 0"
    DIPS = "oscillates for ever within bounds, and comes arbitrarily near 0"
    OSCILLATES = "oscillates for ever within bounds"
    SURGES = "oscillates, and is unbounded"
    CROSSES = "is unbounded, and passes through 0 again and again"
    BOUNDED = "is bounded"
    UNSETTLED = "has not settled"


_TRUE_AND_OPEN = {
    Trend.VANISHES: ("O o", ""),
    Trend.CONVERGES: ("O Theta Omega", "~"),
    Trend.GROWS: ("Omega", ""),
    Trend.SWINGS: ("O Theta Omega", ""),
    Trend.DIPS: ("O", ""),
    Trend.OSCILLATES: ("O", "Theta Omega"),
    Trend.SURGES: ("", "Omega"),
    Trend.CROSSES: ("", ""),
    Trend.BOUNDED: ("O", "o Theta Omega ~"),
    Trend.UNSETTLED: ("", "O o Theta Omega ~"),
}


def verdict_of(relation: str, trend: Trend) -> Verdict:
    """`undecided` where the behaviour alone does not tell, as for `~` and a ratio that converges."""
    true, left_open = (relations.split() for relations in _TRUE_AND_OPEN[trend])
    return Verdict.HOLDS if relation in true else Verdict.UNDECIDED if relation in left_open else Verdict.FAILS
