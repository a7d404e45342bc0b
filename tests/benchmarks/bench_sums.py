"""Power-law sums beside PARI's `sumnum` and `mpmath.nsum`, and the cost of the double sums as T grows."""

import itertools
import math
import random
import subprocess
from functools import partial

import mpmath
from timing import Row, best

from bigtheta.numeric.transfer.power_law import PowerLaw

DIGITS = 50

mp = mpmath.MPContext()
mp.dps = DIGITS + 30

# PARI is told the rate of decay, and its weights are computed before the clock starts.
GP = """default(realprecision, {digits});
a = {alpha}; b = {beta}; eta_ = {eta} * 1.; m = 2 * {T}; table = sumnuminit([+oo, -b]);
loss() = sumnum(k = 1, k^-b * (1 - eta_ * k^-a)^m, table) / 2;
timed() = my(start = getabstime()); for(i = 1, 40, loss()); getabstime() - start;
print(vecmin(vector(5, i, timed()))); printf("%.{digits}e\\n", loss());
"""


def pari(alpha, beta, eta, T):
    """Seconds for one sum, timed inside gp, and its value."""
    script = GP.format(digits=DIGITS + 5, alpha=alpha, beta=beta, eta=eta, T=T)
    output = subprocess.run(["gp", "-qf"], input=script, capture_output=True, text=True, check=True, timeout=300)
    milliseconds, value = output.stdout.splitlines()
    return int(milliseconds) / 40_000, mp.mpf(value.replace(" ", ""))


def nsum(alpha, beta, eta, T):
    with mp.workdps(DIGITS):
        a, b, eta = map(mp.mpf, (alpha, beta, eta))
        return mp.nsum(lambda k: k**-b * (1 - eta * k**-a) ** (2 * T), [1, mp.inf]) / 2


def truth(alpha, beta, eta, T):
    """The loss by a route of its own: the binomial expansion in zeta values, or for large T the beta integral.

    From mode K on 2Tη k^-α is at most 10, so the expansion is short and loses few digits. With K above 3,000 the first
    mode and the difference between sum and integral are both below 1e-100.
    """
    with mp.workdps(2 * DIGITS + 30):
        a, b, eta = map(mp.mpf, (alpha, beta, eta))
        K = int((T * eta / 5) ** (1 / a)) + 1
        if K > 3000:
            return eta ** ((1 - b) / a) * mp.beta((b - 1) / a, 2 * T + 1) / (2 * a)
        head = mp.fsum(mp.mpf(k) ** -b * (1 - eta * mp.mpf(k) ** -a) ** (2 * T) for k in range(1, K))
        tail = 0
        for i in range(min(2 * T, 120) + 1):
            with mp.extradps(int(i * a * math.log10(K))):  # the error of mpmath's Hurwitz zeta is absolute
                tail += math.comb(2 * T, i) * (-eta) ** i * mp.zeta(b + i * a, K)
        return (head + tail) / 2


def right_digits(value, expected):
    error = abs(mp.convert(value) / expected - 1)
    return min(DIGITS, max(0, int(-mp.log10(error)))) if error else DIGITS


def fresh(quantity, T):
    """A new model each time, so that η_∞,T is never a cache hit."""
    return getattr(PowerLaw(2, 3), quantity)(T)


def cases():
    """(α, β, η, T): a grid; whole exponents, where PARI's terms are cheapest; and ten drawn at random."""
    yield from ((alpha, "5/4", "19/10", T) for alpha in ("11/10", "2") for T in (10, 10**3, 10**6, 10**12))
    yield from (("2", "3", "3/2", 1), ("2", "2", "1", 100), ("3", "2", "19/10", 10**4), ("20", "7", "1/10", 10**12))
    rng = random.Random(0)
    for _ in range(10):
        alpha, beta = (f"{100 + round(10 ** rng.uniform(0, 3))}/100" for _ in range(2))
        yield alpha, beta, f"{rng.randint(10, 195)}/100", round(10 ** rng.uniform(0, 3) ** 2)


def loss_row(alpha, beta, eta, T):
    case = alpha, beta, eta, T
    loss, expected = partial(PowerLaw(alpha, beta).loss, eta, T, digits=DIGITS), truth(*case)
    what = f"loss to {DIGITS} digits, α = {alpha}, β = {beta}, η = {eta}, T = {T:.3g}"
    if (digits := right_digits(loss(), expected)) < DIGITS - 1:
        raise AssertionError(f"{what}: only {digits} digits are right")
    seconds, value = pari(*case)
    theirs = (right_digits(found, expected) for found in (value, nsum(*case)))
    remark = "right digits: ours {}, PARI {}, nsum {}".format(digits, *theirs)
    return Row(what, best(loss, repeats=20), "PARI sumnum", seconds, 2, remark)


def rows():
    yield from itertools.starmap(loss_row, cases())
    for name, quantity in (("Q_T", "bias_coefficient"), ("H_T", "fluctuation_norm")):
        late, early = (best(partial(fresh, quantity, T), repeats=10) for T in (10**30, 100))
        yield Row(f"{name} to 12 digits, T = 1e30", late, "the same at T = 100", early, 1 / 5, "η_∞,T included")
