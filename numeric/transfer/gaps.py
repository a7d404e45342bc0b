"""The loss L(η) = ½ Σ_i w_i (1 − η μ_i)^2T of a rule with nodes μ and weights w, and differences of losses.

η is one number or one for each draw. A value beyond the range of float64 comes out as 0 or ±inf.
"""

import math

import numpy as np

from bigtheta.numeric.wishart.batches import Array, batches
from bigtheta.numeric.wishart.gauss import Rule
from bigtheta.numeric.wishart.lanczos import Ensemble

SERIES_RADIUS = 1 / 8
SERIES_ORDER = 10
"""Within |m t| ≤ SERIES_RADIUS, the binomial series of (1 + t)^m − 1 − m t up to this order has 15 digits."""


@np.errstate(over="ignore")
def loss(rule: Rule, eta: float | Array, T: int, *, order: int = 0) -> Array:
    """L(η), or its derivative of order 1 or 2."""
    r = 1 - np.asarray(eta)[..., None] * rule.nodes
    before_last_step = rule.amplitudes * _power(r, T - 1)
    left, right = (before_last_step * (-rule.nodes if order > i else r) for i in range(2))
    return np.asarray(math.perm(2 * T, order) / 2 * (left * right).sum(axis=-1))


@np.errstate(invalid="ignore", over="ignore")
def gap(rule: Rule, limit: Rule, eta: float | Array, T: int, *, limit_eta: float) -> Array:
    """The loss of `rule` at η less the loss of `limit` at `limit_eta`, for rules of the same total weight.

    Both losses start from the same L(0). While they are still near it, their falls from it are the smaller numbers
    to subtract.
    """
    limit_loss, limit_fall = loss(limit, limit_eta, T), _fall(limit, limit_eta, T)
    if abs(limit_fall) < limit_loss / 2:
        return limit_fall - _fall(rule, eta, T)
    return loss(rule, eta, T) - limit_loss


def excess(rule: Rule, eta: float | Array, shift: Array, T: int) -> Array:
    """L(η + shift) − L(η) − L′(η) shift, which at a minimiser η is the price of missing it by `shift`.

    Every node's term is convex in η, so this is a sum of non-negative terms, however small the shift.
    """
    total = np.empty(len(shift))
    for batch in batches(len(shift), 8 * rule.nodes.shape[-1]):
        part = rule if rule.nodes.ndim == 1 else Rule(rule.nodes[batch], rule.amplitudes[batch])
        r = 1 - (eta[batch, None] if isinstance(eta, np.ndarray) else eta) * part.nodes
        total[batch] = _above_tangent(part.amplitudes, r, -shift[batch, None] * part.nodes, T).sum(axis=1) / 2
    return total


@np.errstate(over="ignore")
def linear_term(ensemble: Ensemble, eta: float, T: int) -> Array:
    """V₁(η) = −2η Σ_{i<T} ⟨D^(2T−1−i) b, (A − Σ) D^i b⟩ with D = I − ηΣ, the part of twice the gap linear in A − Σ.

    The vectors are Σ^½ D^i b, with b and D scaled to size 1 so that only the result can leave the range of float64.
    """
    eigenvalues, b = ensemble.coordinates()
    top, largest = eigenvalues.max(), np.abs(b).max()
    r = np.where(b == 0, 0, 1 - eta * eigenvalues)
    radius = np.abs(r).max()
    if radius == 0 or eta == 0:
        return np.zeros(ensemble.draws)
    start = np.sqrt(eigenvalues / top) * (b / largest)
    krylov = [start * _power(r / radius, i) for i in range(2 * T)]
    total = np.zeros(ensemble.draws)
    for batch, wishart, _, _ in ensemble.runs(spare_queries=T - 1):
        for i in range(T):
            ask = wishart.product if i else wishart.recall  # Σ^½ b was the first query of the Lanczos steps.
            total[batch] += (ask(krylov[i]) / ensemble.n - krylov[i]) @ krylov[-1 - i]
    root_of_scale = largest * radius ** (T - 0.5)
    return np.asarray(-2 * (eta * top) * total * root_of_scale * root_of_scale)


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def _above_tangent(amplitudes: Array, r: Array, s: Array, T: int) -> Array:
    """w [(r + s)^m − r^m − m r^(m−1) s] for m = 2T: by the binomial series in s/r where the three terms cancel."""
    m = 2 * T
    t = s / r
    terms = np.zeros_like(t)
    for p in range(min(m, SERIES_ORDER), 1, -1):
        terms += float(math.comb(m, p))
        terms *= t
    terms *= t
    terms *= (amplitudes * _power(r, T)) ** 2
    far = ~(np.abs(t) <= SERIES_RADIUS / m)
    amplitudes, r, s = (np.broadcast_to(values, t.shape)[far] for values in (amplitudes, r, s))
    before_last_step = amplitudes * _power(r, T - 1)
    tangent = (before_last_step * r) * (before_last_step * (r + m * s))
    terms[far] = (amplitudes * _power(r + s, T)) ** 2 - tangent
    return terms


@np.errstate(divide="ignore", over="ignore")
def _fall(rule: Rule, eta: float | Array, T: int) -> Array:
    """L(0) − L(η), through |1 − x| = 1 − min(x, 2 − x)."""
    x = np.asarray(eta)[..., None] * rule.nodes
    return np.asarray(-(rule.amplitudes**2 * np.expm1(2 * T * np.log1p(-np.minimum(x, 2 - x)))).sum(axis=-1) / 2)


def _power(r: Array, m: int) -> Array:
    """r^m. numpy's vectorised `pow` leaves negative bases to a slow scalar routine."""
    magnitude = np.abs(r) ** m
    return np.copysign(magnitude, r) if m % 2 else magnitude
