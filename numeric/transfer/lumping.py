"""A small stand-in for a large spectrum, with its tail lumped as `tail` lumps that of a power law."""

import math

import numpy as np

from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.transfer.tail import LEAST_HEAD, TRACE_ERROR, StandIn, gauss_rule, rule_size
from bigtheta.numeric.wishart.batches import Array
from bigtheta.numeric.wishart.lanczos import NO_BLOCKS, Blocks

MAX_HEAD = 4096
MAX_DECAY = 60
"""Beyond it the Gauss rules would need more nodes than their recurrence gives accurately."""
AGREEMENT = 1e-6


def lumped(spectrum: Spectrum, T: int, *, steps: int) -> StandIn | None:
    """The stand-in with the shortest head that has the spectrum's optimum, loss and curvature, if there is one."""
    order = np.argsort(-spectrum.eigenvalues, kind="stable")
    eigenvalues, weights = spectrum.eigenvalues[order], spectrum.weights[order]
    d, eta = int(np.count_nonzero(eigenvalues)), float(spectrum.eta_opt(T))
    K = LEAST_HEAD
    while min(MAX_HEAD, d // 4) >= K:
        decay = 2 * T * max(eta * eigenvalues[K], 2 * (eigenvalues[K] / eigenvalues[0]))
        candidate = _split(eigenvalues, weights, K, decay) if decay <= MAX_DECAY else None
        if candidate and (candidate.blocks.multiplicities >= steps).all() and _agrees(candidate, spectrum, T):
            return candidate
        K *= 2
    return None


def _split(eigenvalues: Array, weights: Array, K: int, decay: float) -> StandIn | None:
    first, mass = eigenvalues[K], weights[K:]
    x, size = eigenvalues[K:] / first, max(2, rule_size(decay, TRACE_ERROR))
    singles = moments = np.empty(0)
    try:
        if (x * mass).any():
            singles, moments = gauss_rule(x, x * mass, rule_size(decay, TRACE_ERROR**2))
        blocks = NO_BLOCKS
        if decay * x.sum() > TRACE_ERROR**2:
            nodes, traces = gauss_rule(np.append(x, singles), np.append(x, -singles), size)
            blocks = Blocks(first * nodes, traces / nodes)
    except ArithmeticError:
        return None
    if not all(((nodes > 0) & (nodes <= 1 + 1e-9)).all() for nodes in (singles, blocks.eigenvalues / first)):
        return None
    unlearned = max(0.0, mass.sum() - (moments / singles).sum())
    return StandIn(
        np.concatenate([eigenvalues[:K], first * singles, [0]]),
        np.concatenate([weights[:K], moments / singles, [unlearned]]),
        blocks,
    )


def _agrees(candidate: StandIn, spectrum: Spectrum, T: int) -> bool:
    small = Spectrum(candidate.eigenvalues, candidate.weights)
    pairs = ((f(small, T), f(spectrum, T)) for f in (Spectrum.eta_opt, Spectrum.loss_opt, Spectrum.curvature))
    return all(true and math.isclose(near / true, 1, rel_tol=AGREEMENT) for near, true in pairs)
