"""The leading terms at long horizons of a power law's optimum: Eq. 3 and Corollary 12, with their constants."""

import math

from bigtheta.numeric.transfer.power_law import PowerLaw


def leading_edge_gap(model: PowerLaw, T: int) -> float:
    """2 − η_∞,T ≈ [(ρ + 1) log 4T − log G]/2T, where G = Γ(ρ + 1)/α."""
    rho = float(model.rho)
    return ((rho + 1) * math.log(4 * T) - math.lgamma(rho + 1) + math.log(model.alpha)) / (2 * T)


def leading_log_loss(model: PowerLaw, T: int) -> float:
    """The logarithm of L_∞,T(η_∞,T) ≈ Γ(ρ) (4T)^−ρ/2α."""
    rho = float(model.rho)
    return math.lgamma(rho) - math.log(2 * model.alpha) - rho * math.log(4 * T)
