"""Digits of every gap, against the same draw redone in hundreds of digits by moments, with no Lanczos or Gauss rule."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.numeric.transfer import gaps
from bigtheta.numeric.transfer.simulation import simulate
from bigtheta.numeric.wishart.batches import stream
from bigtheta.numeric.wishart.gauss import Rule

mp = mpmath.MPContext()
mp.dps = 800


def exact(values):
    return np.array([mp.mpf(float(value)) for value in values])


class Loss:
    """L(η) as a polynomial, from the moments ⟨b, A^p b⟩."""

    def __init__(self, apply, b, T):
        powers = [b]
        for _ in range(T):
            powers.append(apply(powers[-1]))
        moments = [mp.fdot(powers[p // 2], powers[p - p // 2]) for p in range(2 * T + 1)]
        self.coefficients = [(-1) ** p * math.comb(2 * T, p) * moment / 2 for p, moment in enumerate(moments)]

    def __call__(self, eta, order=0):
        total = 0
        for p in reversed(range(order, len(self.coefficients))):
            total = total * eta + math.perm(p, order) * self.coefficients[p]
        return total

    def minimiser(self, bounds=None):
        low, high = mp.zero, mp.one
        while self(high, 1) < 0:
            high *= 2
        for _ in range(90):
            middle = (low + high) / 2
            low, high = (middle, high) if self(middle, 1) < 0 else (low, middle)
        return high if bounds is None else min(max(high, mp.mpf(bounds[0])), mp.mpf(bounds[1]))


class ExactWishart:
    """Bartlett's columns in the basis of the queries, from the variates that a single draw takes from its seed."""

    def __init__(self, n, d, seed):
        self.n, self.d, self.rng, self.basis, self.columns = n, d, stream(seed), [], []

    def off_basis(self, x):
        for u in self.basis:
            x = x - u * mp.fdot(u, x)
        return x

    def ask(self, x):
        if len(self.basis) < min(self.n, self.d):
            chi = mp.sqrt(self.rng.chisquare(self.n - len(self.basis)))
            u = self.off_basis(self.off_basis(x))
            self.basis.append(u / mp.sqrt(mp.fdot(u, u)))
            self.columns.append(self.basis[-1] * chi + self.off_basis(exact(self.rng.standard_normal(self.d))))
        return sum(column * mp.fdot(column, x) for column in self.columns)


def errors(eigenvalues, weights, *, n, T, seed=0, bounds=None, at=1.25):
    """The relative error of each result of one draw."""
    lam = exact(eigenvalues)
    roots, b = (np.array([mp.sqrt(value) for value in exact(values)]) for values in (eigenvalues, weights))
    wishart = ExactWishart(n, len(b), seed)
    finite, limit = Loss(lambda x: roots * wishart.ask(roots * x) / n, b, T), Loss(lambda x: lam * x, b, T)
    eta_n, eta_limit = finite.minimiser(bounds), limit.minimiser(bounds)
    spectrum = np.array(eigenvalues, float), np.array(weights, float)
    draws = simulate(*spectrum, eta_opt=float(limit.minimiser()), n=n, T=T, draws=1, seed=seed, bounds=bounds)
    pairs = {
        "eta": (draws.eta, eta_n),
        "loss": (draws.loss, finite(eta_n)),
        "eta_shift": (draws.eta_shift, eta_n - eta_limit),
        "loss_shift": (draws.loss_shift, finite(eta_n) - limit(eta_limit)),
        "c": (draws.c, limit(eta_n) - limit(eta_limit)),
        "c_tilde": (draws.c_tilde, finite(eta_limit) - finite(eta_n)),
        "loss_at": (draws.loss_at(at), finite(at)),
        "gap_at": (draws.gap_at(at), finite(at) - limit(at)),
        "slope": (draws.derivative_gap_at(at, 1), finite(at, 1) - limit(at, 1)),
        "curvature": (draws.derivative_gap_at(at, 2), finite(at, 2) - limit(at, 2)),
    }
    return {name: float(abs(ours[0] - true) / max(abs(true), 1e-300)) for name, (ours, true) in pairs.items()}


def power_law(alpha, beta, d):
    k = np.arange(1.0, d + 1)
    return k**-alpha, k**-beta


@pytest.mark.parametrize(
    ("spectrum", "options", "tolerance"),
    [
        (power_law(2, 1.25, 40), {"n": 10**12, "T": 10}, 1e-8),
        (power_law(2, 1.25, 40), {"n": 10**12, "T": 10, "at": 2.0**-30}, 1e-8),
        (power_law(2, 1.25, 40), {"n": 100, "T": 10, "at": -0.5}, 1e-12),
        (power_law(2, 1.25, 40), {"n": 1, "T": 10}, 1e-12),
        (power_law(2, 1.25, 40), {"n": 4, "T": 10, "bounds": (1.75, 1.8125)}, 1e-12),
        (power_law(2, 1.25, 40), {"n": 10**4, "T": 10, "bounds": (1, 1.5)}, 1e-11),
        (power_law(2, 1.25, 40), {"n": 10, "T": 3, "bounds": (1.625, 9), "seed": 3}, 1e-12),
        (power_law(2, 21, 30), {"n": 10**12, "T": 300}, 1e-7),
        (power_law(12, 30, 20), {"n": 1000, "T": 8}, 1e-11),
        (([1, 0.5], [1, 0]), {"n": 10**12, "T": 1}, 1e-8),
        (([1, 0.5], [1, 0]), {"n": 10**12, "T": 2}, 1e-8),
        (([1, 0.5], [0, 1]), {"n": 10**6, "T": 50}, 1e-10),
        (([1, 0.5], [1, 1]), {"n": 10**6, "T": 200}, 1e-9),
        (([1, 1, 1, 0.25, 0.25], [1, 2, 0, 3, 0]), {"n": 10**8, "T": 20}, 1e-9),
        (([1, 1, 1, 0.7, 0.5], [1e-13, 0, 0, 0.3, 1]), {"n": 10**12, "T": 10}, 1e-8),
        (([1, 1e-20, 1e-40], [1, 1e-30, 1e-30]), {"n": 50, "T": 10}, 1e-11),
        (([1, 1e-20], [1, 0]), {"n": 10**12, "T": 10}, 1e-8),
        (([1, 1e-20], [0, 1]), {"n": 50, "T": 3}, 1e-11),
        (([1, 0.5], [1e300, 1e300]), {"n": 10**4, "T": 400, "at": 1.5}, 1e-9),
    ],
)
def test_digits_of_one_draw(spectrum, options, tolerance):
    """The tolerance is the rounding of the nodes, 1e-16 T, beside a fluctuation of n^(−1/2)."""
    found = errors(*spectrum, **options)
    assert max(found.values()) < tolerance, found


entries = st.one_of(
    st.sampled_from([1, 0.5]), st.floats(-30, 0).map(lambda e: 10**e), st.floats(-15, -1).map(lambda e: 1 - 10**e)
)


@given(
    st.lists(st.tuples(entries, entries | st.just(0)), min_size=1, max_size=20),
    st.sampled_from([1, 2, 5, 1000, 10**12]),
    st.sampled_from([1, 2, 3, 10, 20]),
    st.integers(0, 999),
)
def test_digits_on_any_spectrum(modes, n, T, seed):
    found = errors(*zip((0.7, 0.3), *modes, strict=True), n=n, T=T, seed=seed)
    assert found["eta"] < 1e-13
    assert found["loss_at"] < 1e-12 * T
    assert max(found[name] for name in ("loss", "eta_shift", "c", "c_tilde")) < 1e-12 * T * math.sqrt(n), found


def test_modes_that_hardly_move_cost_digits_only_in_the_gaps_of_the_loss():
    """Here the losses are near 1 and their gaps near 1e-11, with an absolute error of 1e-16."""
    found = errors([1, 1e-20, 1e-40], [1, 1, 1], n=50, T=10)
    assert max(found.pop("loss_shift"), found.pop("gap_at")) < 1e-3
    assert max(found.values()) < 1e-12


@given(st.integers(1, 300), st.floats(0, 2), st.floats(-15, -0.5), st.sampled_from([-1, 1]))
def test_excess_is_the_height_above_the_tangent(T, eta, log_shift, sign):
    nodes, shift = np.array([1, 0.5, 0.01, 0]), sign * 10**log_shift
    r, s = 1 - exact(nodes) * eta, -exact(nodes) * shift
    true = sum((r + s) ** (2 * T) - r ** (2 * T) - 2 * T * r ** (2 * T - 1) * s) / 2
    ours = gaps.excess(Rule(nodes, np.ones(4)), eta, np.array([shift]), T)[0]
    # Just outside the series' radius of 1/8, terms with an error of 2T · 1e-16 cancel down to (1/8)²/2.
    assert ours == pytest.approx(float(true), rel=128 * (2 * T + 2) * 2.0**-52, abs=1e-300)
