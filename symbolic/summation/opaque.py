"""Constants that stay sums or integrals."""

from functools import lru_cache

import mpmath
import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr

_HEAD, _PANELS, _MAX_DIGITS, _TOLERANCE = 60, 48, 700, 1e-13


class Sum(sp.Sum):  # type: ignore[misc]
    """sympy would evaluate a sum, slowly and at times wrongly, even to print it. This one is evaluated only on request,
    to about ten digits, which is enough for its sign."""

    is_number = False

    def _eval_evalf(self, prec: int) -> Expr | None:
        (k, low, high), *others = self.limits
        plain = not (others or self.free_symbols or self.function.has(sp.Sum, sp.Product, sp.Integral, sp.sin, sp.cos))
        if not plain or not low.is_Integer or not (high == sp.oo or (high.is_Integer and high - low < _HEAD)):
            return None
        try:
            value = _value(self.function, k, int(low), high)
        except (ArithmeticError, NameError, NotImplementedError, ValueError):
            return None
        return sp.Float(value, precision=prec) if isinstance(value, mpmath.mpf) else None


class Integral(sp.Integral):  # type: ignore[misc]
    """Likewise evaluated only on request."""

    is_number = False

    def _eval_evalf(self, prec: int) -> Expr | None:
        return None if self.free_symbols else sp.Integral(*self.args).evalf(mpmath.libmp.prec_to_dps(prec))


@lru_cache(maxsize=256)
def _value(term: Expr, k: Expr, low: int, high: Expr) -> mpmath.mpf | None:
    """A head, and an Euler–Maclaurin tail whose integral is taken over panels that double in log k."""
    f, start = sp.lambdify([k], term, "mpmath", dummify=True), low + _HEAD
    cancels = term.is_Add or term.has(sp.gamma) or any(part.args[0].is_Add for part in term.atoms(sp.log))

    def density(t: mpmath.mpf) -> mpmath.mpf:
        with mpmath.workdps(min(30 + int(2 * t) * cancels, _MAX_DIGITS)):
            return f(index := start * mpmath.exp(t)) * index

    with mpmath.workdps(30):
        total = mpmath.fsum(f(mpmath.mpf(j)) for j in range(low, min(start, high + 1)))
        if high != sp.oo:
            return total
        total += f(mpmath.mpf(start)) / 2 - mpmath.diff(f, start) / 12 + mpmath.diff(f, start, 3) / 720
    with mpmath.workdps(15):
        for j in range(_PANELS):
            if (term.is_Add and 2**j > _MAX_DIGITS) or (j > 6 and term.has(sp.exp)):
                break
            total += (panel := mpmath.quad(density, [2**j - 1, 2 ** (j + 1) - 1], method="gauss-legendre", maxdegree=3))
            if abs(panel) < _TOLERANCE * abs(total) and j:
                return total
    return None
