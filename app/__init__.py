"""Symbolic and numeric checks of the asymptotics in machine-learning theory.

Names load on first use, so that a program pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bigtheta.checks.expansion import expand
    from bigtheta.checks.verification import verify
    from bigtheta.numeric.continual.model import Continual
    from bigtheta.numeric.fit import fit_rate
    from bigtheta.numeric.transfer.power_law import PowerLaw
    from bigtheta.numeric.transfer.spectrum import Spectrum

__all__ = ["Continual", "PowerLaw", "Spectrum", "expand", "fit_rate", "verify"]

_MODULES = {
    "Continual": "numeric.continual.model",
    "PowerLaw": "numeric.transfer.power_law",
    "Spectrum": "numeric.transfer.spectrum",
    "expand": "checks.expansion",
    "fit_rate": "numeric.fit",
    "verify": "checks.verification",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
