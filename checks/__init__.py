"""Claims, the judges that decide them, and the runner. These are the names with which a claim is written."""

from bigtheta.checks.claim import Claim, Correction
from bigtheta.checks.domain import Widening
from bigtheta.checks.forms import LOG_POWER, POWER, Identity, Inequality, Law, RandomRate, Rate, Series
from bigtheta.checks.quantity import formula, quantity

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
