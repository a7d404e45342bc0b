"""Claims, the judges that decide them, and the runner.

The names with which a claim is written are in `__init__.pyi`. They load on first use, so that a process that only
waits for a worker needs no sympy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
