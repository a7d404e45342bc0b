"""How far a learning rate tuned on a narrow proxy lies from the best one, and how wide the proxy has to be.

Tuning at width n gives a random η_n,T. Used at infinite width, it costs the excess loss
c_n = L_∞,T(η_n,T) − L_∞,T(η_∞,T). Rare draws beyond the edge of stability rule the mean of c_n, so both answers are
quantiles: they hold for a share `confidence` of all sketches.
"""

import math
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import scipy

from bigtheta.numeric.inputs import Number, real, show, whole
from bigtheta.numeric.transfer import gaps
from bigtheta.numeric.transfer.draws import Draws
from bigtheta.numeric.transfer.lumping import lumped
from bigtheta.numeric.transfer.shift_law import ShiftLaw
from bigtheta.numeric.transfer.simulation import MAX_T, simulate
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.transfer.tail import StandIn
from bigtheta.numeric.wishart.batches import MAX_WIDTH, Array
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import NO_BLOCKS

METHODS = ("auto", "simulation", "formula")
DRAWS, MAX_DRAWS = 1000, 10**6
AFFORDABLE = 6 * 10**6
"""The most work for a draw, coordinates × steps × (steps + 60), that "auto" simulates: a few milliseconds."""


class Answer(NamedTuple):
    value: float
    method: str
    """The exact "simulation", "simulation with a lumped tail", or the "formula" for large widths."""
    interval: tuple[float, float] | None = None
    """Of a simulation: where the true value lies, with a confidence of about 95%."""

    @property
    def provenance(self) -> str:
        if not self.interval:
            return "by the formula for large widths, not verified by simulation"
        low, high = (f"{end:,}" if isinstance(end, int) else f"{end:.3g}" for end in self.interval)
        return f"by {self.method} (95% interval: {low} to {high})"


class Proxy:
    """Questions about tuning `spectrum` for T steps at a finite width."""

    def __init__(
        self,
        spectrum: Spectrum,
        T: Number,
        *,
        confidence: Number = 0.9,
        method: str = "auto",
        draws: Number | None = None,
        seed: Number = 0,
    ) -> None:
        self.spectrum, self.T, self.seed = spectrum, whole("T", T, at_least=1, at_most=MAX_T), seed
        self.confidence = float(real("confidence", confidence, above=0, at_most=1))
        if not 0.5 <= self.confidence <= 0.999:
            raise ValueError(f"confidence = {show(confidence)}: must be from 0.5 to 0.999")
        if method not in METHODS:
            raise ValueError(f"method = {show(method)}: must be one of {', '.join(METHODS)}")
        self._asked = method
        self._least_draws = math.ceil(10 / (1 - self.confidence) - 1e-6)  # ten beyond the quantile
        asked = max(DRAWS, self._least_draws) if draws is None else draws
        self.draws = whole("draws", asked, at_least=1, at_most=MAX_DRAWS)

    def distance(self, n: Number) -> Answer:
        """The least D with P(|η_n,T − η_∞,T| ≤ D) ≥ confidence."""
        n = whole("n", n, at_least=1, at_most=MAX_WIDTH)
        if self.method == "formula":
            return Answer(self._law_at(n).distance(n, self.confidence), self.method)
        return self.quantile(self.simulate(n).b)

    def width(self, excess: Number) -> Answer:
        """The width n at which P(c_n ≤ excess) rises to `confidence`. Text such as "1%" is a share of the least loss.

        Bisection takes that probability to grow with n, which may be untrue of the very smallest widths.
        """
        allowed = self.allowance(excess)
        guess = 16
        if self.law and self.law.least_width <= MAX_WIDTH:
            law, window = self.law, self.window(allowed)
            guess = _first(lambda n: law.chance(n, *window) >= self.confidence, guess, tolerance=0)
        if self.method == "formula":
            self._law_at(guess)
            return Answer(guess, self.method)

        @cache
        def costs(n: int) -> Answer:
            return self.quantile(self.simulate(n).c)

        def bound(n: int, side: int) -> float:
            return (costs(n).interval or ())[side]

        found = low = high = _first(lambda n: costs(n).value <= allowed, guess, tolerance=0.03)
        while low > 1 and bound(low - 1, 0) <= allowed:  # until the next narrower proxy clearly fails
            low = max(1, min(low - 1, int(low / 1.12)))
        while high < MAX_WIDTH and bound(high, 1) > allowed:  # until this one clearly suffices
            high = min(math.ceil(high * 1.12), MAX_WIDTH)
        return Answer(found, self.method, (low, high))

    def simulate(self, n: int) -> Draws:
        if not self._stand_in:
            return self.spectrum.simulate(n, self.T, self.draws, self.seed)
        eigenvalues, weights, blocks = self._stand_in
        eta = float(Spectrum(eigenvalues, weights).eta_opt(self.T))
        return simulate(
            eigenvalues, weights, eta_opt=eta, n=n, T=self.T, draws=self.draws, seed=self.seed, blocks=blocks
        )

    def quantile(self, values: Array) -> Answer:
        """The `confidence` quantile of the draws, between order statistics that enclose it whatever their law."""
        whole("draws", self.draws, at_least=self._least_draws, at_most=MAX_DRAWS)
        ordered = np.sort(values)
        low, high = scipy.stats.binom.interval(0.95, self.draws, self.confidence)
        middle = math.ceil(self.confidence * self.draws) - 1
        return Answer(float(ordered[middle]), self.method, (float(ordered[int(low) - 1]), float(ordered[int(high)])))

    def allowance(self, excess: Number) -> float:
        """The excess loss in the units of the loss."""
        if isinstance(excess, str) and excess.endswith("%"):
            allowed = self.spectrum.loss_opt(self.T) * float(real("excess", excess[:-1], above=0, at_most=10**9)) / 100
            if allowed < 1e-290:
                raise ValueError(f"excess = {excess}: the least loss is 0 or nearly; give the excess itself, without %")
        else:
            allowed = real("excess", excess, above=0)
        if not 1e-290 <= allowed <= 1e290:
            raise ValueError(f"excess = {show(excess)}: must be from 1e-290 to 1e290")
        return float(allowed)

    def window(self, allowed: float) -> tuple[float, float]:
        """The two shifts of η at which the loss, a convex function, has risen by `allowed`."""
        eta, (eigenvalues, weights) = float(self.spectrum.eta_opt(self.T)), self._learned
        limit = Rule(eigenvalues, np.sqrt(weights))

        def end(sign: int) -> float:
            def surplus(log_shift: float) -> float:
                rise = gaps.excess(limit, eta, np.array([sign * eta * math.exp(log_shift)]), self.T)[0]
                return math.log(np.clip(rise, 1e-300, 1e300)) - math.log(allowed)

            if surplus(-35) > 0:
                raise ValueError(f"excess = {allowed:g}: so small that it needs a width above {show(MAX_WIDTH)}")
            most = 0 if sign < 0 else 5
            return sign * (
                eta * math.exp(scipy.optimize.brentq(surplus, -35, most, xtol=1e-7)) if surplus(most) > 0 else math.inf
            )

        return end(-1), end(1)

    @cached_property
    def method(self) -> str:
        """How the answers are found."""
        if self._asked == "formula" or (self._asked == "auto" and self._work(self._stand_in) > AFFORDABLE):
            return "formula"
        return "simulation with a lumped tail" if self._stand_in else "simulation"

    @cached_property
    def _stand_in(self) -> StandIn | None:
        if self._work(None) < AFFORDABLE / 10:
            return None
        small = lumped(self.spectrum, self.T, steps=self.T)
        return small if self._work(small) < self._work(None) / 2 else None

    def _work(self, small: StandIn | None) -> float:
        eigenvalues, blocks = (small.eigenvalues, small.blocks) if small else (self.spectrum.eigenvalues, NO_BLOCKS)
        d = int(np.count_nonzero(eigenvalues))
        steps = min(d + float(blocks.multiplicities.sum()), self.T, math.sqrt(75 * self.T))
        return (d + steps * len(blocks.eigenvalues)) * steps * (steps + 60)

    @cached_property
    def law(self) -> ShiftLaw | None:
        """None if the target lies in one eigenspace and T > 1: the loss is then flat at η_∞,T, and no CLT holds."""
        if self.T > 1 and np.ptp(self._learned[0]) == 0:
            return None
        return ShiftLaw.of(self.spectrum, self.T)

    @cached_property
    def _learned(self) -> tuple[Array, Array]:
        self.spectrum.eta_opt(self.T)  # refuses a target with nothing to learn
        learned = (self.spectrum.eigenvalues > 0) & (self.spectrum.weights > 0)
        return self.spectrum.eigenvalues[learned], self.spectrum.weights[learned]

    def _law_at(self, n: int) -> ShiftLaw:
        if self.law and n >= self.law.least_width:
            return self.law
        reason = "the target lies in one eigenspace"
        if self.law:
            reason = f"it needs widths above {self.law.least_width:.3g}"
        raise ValueError(f"the formula does not hold, as {reason}: ask for the method simulation, which may be slow")


def _first(suffices: Callable[[int], bool], guess: int, *, tolerance: float) -> int:
    """The least n ≥ 1 that suffices, up to a relative tolerance: double or halve a guess, then bisect."""
    low, high = guess // 2, guess
    while not suffices(high):
        if high == MAX_WIDTH:
            raise ValueError(f"no width up to {show(MAX_WIDTH)} is enough: allow a larger excess")
        low, high = high, min(2 * high, MAX_WIDTH)
    while low and suffices(low):
        low, high = low // 2, low
    while high - low > max(1, tolerance * high):
        middle = (low + high) // 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high
