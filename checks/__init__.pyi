from .claim import Claim, Correction
from .domain import Widening
from .forms import LOG_POWER, POWER, Identity, Inequality, Law, RandomRate, Rate, Series
from .quantities import formula, quantity

__all__ = [
    "LOG_POWER",
    "POWER",
    "Claim",
    "Correction",
    "Identity",
    "Inequality",
    "Law",
    "RandomRate",
    "Rate",
    "Series",
    "Widening",
    "formula",
    "quantity",
]
