import mpmath
import pytest
from scipy.stats import ks_2samp

from bigtheta.numeric.transfer import handover
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.spectrum import Spectrum
from bigtheta.numeric.transfer.witnesses import bartlett_draws

SPECTRUM = PowerLaw(2, "1.25").truncate(6)


def test_price_of_drift_by_hand():
    # At T = 1 the best rate is 6/5. At T = 2 it solves (η − 1)/(1 − η/2) = 2^(−1/3).
    def loss(eta):
        return ((1 - eta) ** 4 + (1 - eta / 2) ** 4) / 2

    ratio = 2 ** (-1 / 3)
    expected = loss(1.2) - loss((1 + ratio) / (1 + ratio / 2))
    assert float(handover.price_of_drift(Spectrum([1, "1/2"], [1, 1]), 1, 2)) == pytest.approx(expected, rel=1e-12)


def test_price_of_drift_keeps_its_digits_between_neighbouring_horizons():
    model, T = PowerLaw(2, "1.25"), 10**30
    with mpmath.workdps(100):
        step = model.edge_gap(T, digits=80) - model.edge_gap(T + 1, digits=80)
        quadratic = model.curvature(T + 1, digits=30) * step**2 / 2
        assert abs(handover.price_of_drift(model, T, T + 1) / quadratic - 1) < 1e-14


def test_narrow_sketches_agree_with_dense_ones():
    def dense(n, T, seed):
        return bartlett_draws(SPECTRUM.eigenvalues, SPECTRUM.weights, n=n, T=T, draws=800, seed=seed)

    proxy, target = dense(60, 2, 0), dense(200, 3, 1)
    pairs = [
        (
            handover.transferred_gap(SPECTRUM, 60, 2, 200, 3, "-0.2", draws=800, seed=0),
            target.loss_at(proxy.eta - 0.2) - float(SPECTRUM.loss_opt(3)),
        ),
        (
            handover.price_of_missing(SPECTRUM, 60, 2, "0.1", draws=800, seed=0),
            proxy.loss_at(proxy.eta + 0.1) - proxy.loss,
        ),
    ]
    for ours, theirs in pairs:
        assert ks_2samp(ours, theirs).pvalue > 1e-3


def test_a_zero_eigenvalue_is_refused():
    with pytest.raises(ValueError, match="must be positive"):
        handover.price_of_missing(Spectrum([1, 0], [1, 1]), 10, 2, 0, draws=4, seed=0)
