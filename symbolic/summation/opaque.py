"""Constants that stay sums or integrals.

sympy would evaluate them, slowly and at times wrongly, even to print them. These are evaluated only on request, to
about ten digits, which is enough for a sign.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mpmath
import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr

_HEAD, _PANELS, _MAX_DIGITS = 60, 48, 800


class Sum(sp.Sum):  # type: ignore[misc]
    is_number = False

    def _eval_evalf(self, prec: int) -> Expr | None:
        return _estimate(self, prec)


class Integral(sp.Integral):  # type: ignore[misc]
    is_number = False

    def _eval_evalf(self, prec: int) -> Expr | None:
        return _estimate(self, prec)


class Product(sp.Product):  # type: ignore[misc]
    is_number = False

    def _eval_evalf(self, prec: int) -> None:
        return None


def _estimate(node: Expr, prec: int) -> Expr | None:
    value = _value(node)
    return sp.Float(value, precision=prec) if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None


@lru_cache(maxsize=256)
def _value(node: Expr) -> Any:
    term, ((k, low, high), *others) = node.function, node.limits
    if others or node.free_symbols or not low.is_finite or term.has(sp.Sum, sp.Product, sp.Integral):
        return None
    phases = (wave.args[0] for wave in term.atoms(sp.sin, sp.cos))
    if high == sp.oo and any(not abs(phase.subs(k, 10**9)) < _HEAD for phase in phases):
        return None
    try:
        with mpmath.workdps(_MAX_DIGITS):
            a, b = (mpmath.mpf(str(sp.N(end, _MAX_DIGITS))) if end != sp.oo else mpmath.inf for end in (low, high))
        with mpmath.workdps(30):
            f = sp.lambdify([k], term, "mpmath", dummify=True)
            cancels = term.has(sp.gamma) or any(e.is_Add and not e.is_positive for e in sp.preorder_traversal(term))
            cancels |= any(log.args[0].is_Add and not log.args[0].is_polynomial(k) for log in term.atoms(sp.log))
            if isinstance(node, Integral):
                step = 1 if high == sp.oo else (b - a) / 2
                far = _ray(f, a, 1, 1, cancels) if high == sp.oo else _ray(f, b, -step, -1, True)
                return _ray(f, a, step, -1, cancels or low != 0) + far
            start = int(low) + _HEAD
            if high != sp.oo:
                return mpmath.fsum(f(mpmath.mpf(j)) for j in range(low, high + 1)) if high < start else None
            head = mpmath.fsum(f(mpmath.mpf(j)) for j in range(low, start)) + f(mpmath.mpf(start)) / 2
            tail = _ray(f, 0, start, 1, cancels, abs(head))
            return head - mpmath.diff(f, start) / 12 + mpmath.diff(f, start, 3) / 720 + tail
    except (ArithmeticError, NameError, NotImplementedError, TypeError, ValueError):
        return None


def _ray(f: Callable[[Any], Any], origin: Any, step: Any, direction: int, cancels: bool, mass: Any = 0) -> Any:
    """∫ f at origin + step·exp(direction·t), t ≥ 0, in panels that double; to ten digits of its size or `mass`."""

    def density(t: Any) -> Any:
        with mpmath.workdps(20 + int(3 * t) * cancels):
            distance = step * mpmath.exp(direction * t)
            return f(origin + distance) * abs(distance)

    total = doubt = 0
    with mpmath.workdps(13):
        for j in range(_PANELS):
            if cancels and 6 * 2**j > _MAX_DIGITS:
                break
            ends = [2**j - 1, 2 ** (j + 1) - 1]
            panel, error = mpmath.quad(density, ends, method="gauss-legendre", maxdegree=5, error=True)
            total, mass, doubt = total + panel, mass + abs(panel), doubt + error
            if j and abs(density(mpmath.mpf(ends[1]))) * 2**j <= 1e-12 * mass and doubt <= 1e-10 * mass:
                return total
            if doubt > 1e-10 * mass:
                break
    raise ArithmeticError
