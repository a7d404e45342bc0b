from .checks.expansion import expand
from .checks.verification import verify
from .numeric.continual.model import Continual
from .numeric.fit import fit_rate
from .numeric.transfer.power_law import PowerLaw
from .numeric.transfer.spectrum import Spectrum

__all__ = ["Continual", "PowerLaw", "Spectrum", "expand", "fit_rate", "verify"]
