"""A model with finitely many modes, given by the user or cut from a power law."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from bigtheta.numeric.inputs import Number
from bigtheta.numeric.transfer.arithmetic import Arithmetic, Mpfr, Mpq, working
from bigtheta.numeric.transfer.compression import compress
from bigtheta.numeric.transfer.decay import Measure
from bigtheta.numeric.transfer.entries import Entries, Powers, literal, read
from bigtheta.numeric.transfer.mode_sums import decay, log_sum
from bigtheta.numeric.transfer.model import Model
from bigtheta.numeric.transfer.modes import Modes

if TYPE_CHECKING:
    from bigtheta.numeric.transfer.draws import Draws

EXACT_WORK = 10**4
"""A sum is tested for being exactly zero while modes × power stays below this."""


class Spectrum(Model):
    """Eigenvalues λ_k ≥ 0 of Σ and weights b_k² ≥ 0 of the target, in any order and on any scale.

    >>> float(Spectrum([1, "1/2"], [1, 2]).eta_opt(T=1))
    1.3333333333333333
    """

    _columns: tuple[Entries, Entries]

    def __init__(self, eigenvalues: Iterable[Number] | Entries, weights: Iterable[Number] | Entries) -> None:
        self.__dict__["_columns"] = read("eigenvalues", eigenvalues), read("weights", weights)
        d, given = len(self.eigenvalues), len(self.weights)
        if d != given:
            missing = f"weights[{given}]" if given < d else f"eigenvalues[{d}]"
            raise ValueError(f"{missing} is missing: {d} eigenvalues and {given} weights must be equal in number")

    @property
    def eigenvalues(self) -> NDArray[np.float64]:
        """λ_k as read-only doubles, in the order given."""
        return self._columns[0].floats

    @property
    def weights(self) -> NDArray[np.float64]:
        """b_k² as read-only doubles, in the order given."""
        return self._columns[1].floats

    def simulate(
        self, n: Number, T: Number, draws: Number = 256, seed: Number = 0, bounds: Sequence[Number] | None = None
    ) -> "Draws":
        """Draw sketches of width n, and tune the learning rate of each over η ≥ 0, or within `bounds`."""
        from bigtheta.numeric.transfer.simulation import simulate  # the sums need no scipy

        eta_opt = float(self.eta_opt(T))
        return simulate(
            self.eigenvalues, self.weights, eta_opt=eta_opt, n=n, T=T, draws=draws, seed=seed, bounds=bounds
        )

    @cached_property
    def _modes(self) -> Modes:
        return Modes(*self._columns)

    @property
    def _largest(self) -> Mpq:
        return self._modes.eigenvalue.exact(0)

    @property
    def _support(self) -> tuple[Mpq, Mpq]:
        learned = self._modes.present(1)
        if not len(learned):
            raise ValueError("no learning rate is optimal: the weights must not vanish on every positive eigenvalue")
        with working(30):
            top, bottom = (mpq(self._modes.eigenvalue.exact(int(mode))) for mode in learned[[0, -1]])
        return top, bottom

    def _parts(self, j: int, m: int, eta: Mpq, digits: float) -> tuple[Mpfr, Mpfr]:
        with working(digits, m), np.errstate(under="ignore"):
            P, N = (
                log_sum(self._modes, side, j, m, eta, digits) for side in self._modes.sides(self._modes.present(j), eta)
            )
        return P, N

    def _measure(self, j: int, weighted: bool, eta: Mpq, reach: int, digits: float, xp: Arithmetic) -> Measure:
        sides = [side for side in self._modes.sides(self._modes.present(j, weighted), eta) if len(side.modes)]
        return [compress(decay(self._modes, side, j, weighted, eta, reach, xp), reach, digits, xp) for side in sides]

    def _vanishes(self, j: int, m: int, eta: Mpq) -> bool:
        modes = self._modes.present(j).tolist()
        if len(modes) * m > EXACT_WORK:
            return False
        with working(5):
            total = sum(self._modes.coefficient(mode, j) * self._modes.residual(mode, eta) ** m for mode in modes)
        return isinstance(total, mpq) and total == 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spectrum) and self._columns == other._columns

    def __hash__(self) -> int:
        return hash(self._columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Spectrum, self._columns

    def __repr__(self) -> str:
        eigenvalues, weights = self._columns
        if isinstance(eigenvalues, Powers) and isinstance(weights, Powers):
            alpha, beta = literal(eigenvalues.exponent), literal(weights.exponent)
            return f"PowerLaw(alpha={alpha}, beta={beta}).truncate(d={weights.d})"
        return f"Spectrum(eigenvalues={eigenvalues!r}, weights={weights!r})"
