"""Symbolic and numeric checks of the asymptotics in machine-learning theory.

The public names are in `__init__.pyi`. They load on first use, so that a program pays only for what it calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
