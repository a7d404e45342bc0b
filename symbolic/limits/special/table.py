"""The rule for each function."""

from bigtheta.symbolic.limits.special import elementary

RULES = elementary.RULES
