"""A bound on the processor time of symbolic work, since sympy can take minutes over a small formula."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import mpmath


class _Impatient(BaseException):
    """No `except Exception` on the way may swallow it."""


@contextmanager
def patience(seconds: float, error: Exception) -> Iterator[None]:
    """Raise `error` after that long. Only the main thread can be interrupted, and not on Windows."""

    def give_up(*_: object) -> NoReturn:
        raise _Impatient

    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "setitimer"):
        yield
        return
    handler, bits = signal.signal(signal.SIGVTALRM, give_up), mpmath.mp.prec
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
        yield
    except _Impatient:
        raise error from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
        mpmath.mp.prec = bits  # which an exception inside sympy can leave at any size
