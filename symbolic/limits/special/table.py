"""The rule for each function."""

from bigtheta.symbolic.limits.special import bessel, elementary, elliptic, gamma, integrals, lambert, zeta

RULES = elementary.RULES | gamma.RULES | zeta.RULES | integrals.RULES | bessel.RULES | elliptic.RULES | lambert.RULES
