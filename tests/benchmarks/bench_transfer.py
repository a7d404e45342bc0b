"""Every public method of `PowerLaw`, `Spectrum` and their draws: at a usual size, at ten times that, and at limits.

Each call gets a new model, so no optimum is a cache hit.
"""

from functools import partial
from operator import attrgetter, methodcaller

import numpy as np
from timing import call_row

from bigtheta import PowerLaw, Spectrum
from bigtheta.numeric.transfer.proxy import Proxy

power_law = partial(PowerLaw, "1.37", "2.9")
OPTIMUM = "eta_opt", "edge_gap", "loss_opt", "curvature"
DOUBLE_SUMS = "bias_coefficient", "fluctuation_norm", "sigma_eta", "sigma_loss"


def spectrum(d):
    """A maker of one log-normal spectrum with λ_max = 1."""
    rng = np.random.default_rng(d)
    eigenvalues = rng.lognormal(0, 2, d)
    return partial(Spectrum, eigenvalues / eigenvalues.max(), rng.exponential(1, d))


def method_row(label, make, name, *, repeats=2, **arguments):
    shown = ", ".join(f"{key}={value:g}" for key, value in arguments.items())
    call = methodcaller(name, **arguments)
    return call_row(f"{label}: {name}({shown})", lambda: call(make()), repeats)


def sums(label, make, T, digits, double_digits):
    yield method_row(label, make, "loss", eta=1.3, T=T, digits=digits)
    yield method_row(label, make, "loss_derivative", eta=1.3, T=T, order=3, digits=digits)
    for name in OPTIMUM:
        yield method_row(label, make, name, T=T, digits=digits)
    for name in DOUBLE_SUMS:
        yield method_row(label, make, name, T=T, digits=double_digits, repeats=1)


def draws(label, make, **size):
    """Each quantity is computed when it is first asked for, so its row needs draws of its own."""
    yield method_row(label, make, "simulate", **size)
    quantities = {name: attrgetter(name) for name in ("a", "b", "c", "c_tilde")}
    quantities |= {
        "loss_at": methodcaller("loss_at", 1.3),
        "gap_at": methodcaller("gap_at", 1.3),
        "derivative_gap_at": methodcaller("derivative_gap_at", 1.3, 2),
        "linear_term": methodcaller("linear_term"),
    }
    timed, traced = make().simulate(**size), make().simulate(**size)
    for name, quantity in quantities.items():
        both = iter([timed, traced])
        yield call_row(f"{label}: its {name}", lambda quantity=quantity, both=both: quantity(next(both)), 1)


def rows():
    yield from sums("power law", power_law, 370, 15, 12)
    yield from sums("power law", power_law, 3700, 150, 30)
    yield method_row("power law", power_law, "tail_sum", u=2.2, m=741, eta=1.3, digits=150)
    yield method_row("power law", power_law, "loss", eta=1.3, T=370, digits=1000, repeats=1)
    yield method_row("power law", power_law, "eta_opt", T=1e100, digits=1000)
    for digits in (12, 30):
        yield method_row("power law", power_law, "bias_coefficient", T=1e100, digits=digits, repeats=1)
    for d in (1000, 10_000):
        yield from sums(f"{d:,} modes", spectrum(d), 370 * d // 1000, 15, 12)
    yield method_row("1,000 modes", spectrum(1000), "eta_opt", T=370, digits=150)
    yield method_row("1,000 modes", spectrum(1000), "sigma_eta", T=370, digits=30, repeats=1)
    for name in ("eta_opt", "sigma_eta"):
        yield method_row("1e6 modes", spectrum(10**6), name, T=370, repeats=1)
    yield method_row("truncated at 1e4", lambda: power_law().truncate(10**4), "loss", eta=1.3, T=370, digits=150)

    usual = {"n": 3000, "T": 13, "draws": 256}
    for label, make in (("power law", power_law), ("1,000 modes", spectrum(1000))):
        yield from draws(label, make, **usual)
        for larger in ({"draws": 2560}, {"T": 130}, {"T": 10**4, "draws": 1}):
            yield method_row(label, make, "simulate", repeats=1, **usual | larger)
    yield from draws("10,000 modes", spectrum(10_000), **usual)
    for name, argument in (("distance", {"n": 3000}), ("width", {"excess": 0.01})):
        yield method_row("proxy for 100 modes", lambda: Proxy(spectrum(100)(), T=13), name, repeats=1, **argument)
