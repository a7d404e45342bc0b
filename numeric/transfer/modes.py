"""The distinct eigenvalues of a finite spectrum, from the largest down, with the weight and multiplicity of each."""

import bisect
from typing import NamedTuple

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq

from bigtheta.numeric.transfer.arithmetic import Array, Mpfr, Mpq, working
from bigtheta.numeric.transfer.entries import Entries


class Column:
    """For each mode, the sum of a run of entries: as mantissa · 2^exponent, which cannot underflow, and exactly."""

    def __init__(self, entries: Entries, order: Array, starts: Array, stops: Array) -> None:
        """Mode i has the entries order[starts[i]:stops[i]]; any between two runs are ignored."""
        self._entries, self._order, self._starts, self._stops = entries, order, starts, stops
        self._rationals: dict[int, Mpq] = {}
        bounds = np.column_stack([starts, stops]).ravel()
        with np.errstate(over="ignore"):
            floats = np.add.reduceat(np.append(entries.floats[order], 0), bounds)[::2]
        self.nonzero: Array = np.add.reduceat(np.append(entries.keys[order] > 0, False), bounds)[::2] > 0
        self.mantissa, self.exponent = np.frexp(floats)
        with working(20):
            for i in np.flatnonzero(self.nonzero & ((floats < 1e-300) | np.isinf(floats))).tolist():
                self.exponent[i], self.mantissa[i] = gmpy2.frexp(mpfr(self.exact(i)))

    def exact(self, mode: int) -> Mpq | Mpfr:
        """A rational, or else a number of the working precision."""
        value = self._rationals.get(mode)
        if value is None:
            value = sum(map(self._entries.exact, self._order[self._starts[mode] : self._stops[mode]].tolist()))
            if isinstance(value, mpq):
                self._rationals[mode] = value
        return value


class Side(NamedTuple):
    """The modes on one side of ηλ = 1, with y = ηλ and log |r| = log |1 − y| in doubles.

    `gain` is y/|r|, the factor by which rounding errors grow in log |r|; it is huge where doubles say nothing.
    """

    modes: Array
    log_r: Array
    gain: Array


class Modes:
    """The eigenspaces of a spectrum."""

    def __init__(self, eigenvalues: Entries, weights: Entries) -> None:
        order = np.argsort(eigenvalues.keys, kind="stable")[::-1]
        keys = eigenvalues.keys[order]
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        stops = np.append(starts[1:], len(keys))
        self.eigenvalue = Column(eigenvalues, order, starts, starts + 1)
        self.weight = Column(weights, order, starts, stops)
        self.multiplicity = stops - starts

    def present(self, j: int, weighted: bool = True) -> Array:
        """The modes whose coefficient b² λ^j, or λ^j, is not zero."""
        return np.flatnonzero((self.weight.nonzero | (not weighted)) & (self.eigenvalue.nonzero | (j == 0)))

    def coefficient(self, mode: int, j: int, weighted: bool = True) -> Mpq | Mpfr:
        """b² λ^j, or the multiplicity times λ^j."""
        weight = self.weight.exact(mode) if weighted else mpq(int(self.multiplicity[mode]))
        return weight * self.eigenvalue.exact(mode) ** j if j else weight

    def rough_coefficients(self, modes: Array, j: int, weighted: bool = True) -> tuple[Array, Array]:
        """The same as mantissas and binary exponents."""
        mantissa, exponent = self.eigenvalue.mantissa[modes] ** j, j * self.eigenvalue.exponent[modes]
        if weighted:
            return mantissa * self.weight.mantissa[modes], exponent + self.weight.exponent[modes]
        return mantissa * self.multiplicity[modes], exponent

    def residual(self, mode: int, eta: Mpq) -> Mpq | Mpfr:
        """r = 1 − ηλ."""
        return 1 - eta * self.eigenvalue.exact(mode)

    def sides(self, modes: Array, eta: Mpq) -> tuple[Side, Side]:
        """Those with r ≥ 0, and those with r < 0; in both, |r| falls along the side."""
        split = bisect.bisect_left(modes, True, key=lambda mode: self.residual(int(mode), eta) >= 0)
        return self._side(modes[split:][::-1], eta, negative=False), self._side(modes[:split], eta, negative=True)

    def _side(self, modes: Array, eta: Mpq, *, negative: bool) -> Side:
        exponent, mantissa = gmpy2.frexp(mpfr(eta))
        rough = float(mantissa)
        exponents = self.eigenvalue.exponent[modes] + exponent
        y = np.ldexp(rough * self.eigenvalue.mantissa[modes], np.minimum(exponents, 1000))
        blind = (abs(1 - y) < 1e-9) | (exponents > 1000)
        y[blind] = 2.0 if negative else 0.0
        gain = y / abs(1 - y)
        # The rounding of η is shared by all modes and would not average out, so it is undone to first order.
        drift = float(mantissa / rough - 1) * gain if eta else 0.0
        log_r = np.log(y - 1) + drift if negative else np.log1p(-y) - drift
        gain[blind] = 1e40
        return Side(modes, log_r, gain)
