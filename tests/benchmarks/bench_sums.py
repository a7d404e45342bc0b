"""Power-law sums beside PARI's `sumnum` and `mpmath.nsum`, and the cost of the double sums as T grows."""

import math
import shutil
import statistics
import subprocess
from functools import partial

import mpmath
from timing import best

from bigtheta.numeric.transfer.power_law import PowerLaw

BETA, ETA, DIGITS = "5/4", "19/10", 50

mp = mpmath.MPContext()
mp.dps = DIGITS + 30

# PARI is told the rate of decay, and its weights are computed before the clock starts.
GP = """default(realprecision, {digits});
a = {alpha}; b = {beta}; eta_ = {eta} * 1.; m = 2 * {T}; table = sumnuminit([+oo, -b]);
loss() = sumnum(k = 1, k^-b * (1 - eta_ * k^-a)^m, table) / 2;
timed() = my(start = getabstime()); for(i = 1, 10, loss()); getabstime() - start;
print(vecmin(vector(5, i, timed()))); printf("%.{digits}e\\n", loss());
"""


def pari(alpha, T):
    """Seconds for one sum, timed inside gp, and its value."""
    script = GP.format(digits=DIGITS + 5, alpha=alpha, beta=BETA, eta=ETA, T=T)
    output = subprocess.run(["gp", "-qf"], input=script, capture_output=True, text=True, check=True, timeout=300)
    milliseconds, value = output.stdout.splitlines()
    return int(milliseconds) / 10_000, mp.mpf(value.replace(" ", ""))


def nsum(alpha, T):
    with mp.workdps(DIGITS):
        a, b, eta = map(mp.mpf, (alpha, BETA, ETA))
        return mp.nsum(lambda k: k**-b * (1 - eta * k**-a) ** (2 * T), [1, mp.inf]) / 2


def truth(alpha, T):
    """The loss by a route of its own: the binomial expansion in zeta values, or for large T the beta integral.

    With T ≥ 1e6 the first mode and the difference between sum and integral are both below 1e-100.
    """
    if T >= 10**6:
        a, b, eta = map(mp.mpf, (alpha, BETA, ETA))
        return eta ** ((1 - b) / a) * mp.beta((b - 1) / a, 2 * T + 1) / (2 * a)
    with mp.workdps(2 * DIGITS + 30):
        # From K on 2Tη k^-α is at most 10, so the expansion is short and loses few digits.
        a, b, eta = map(mp.mpf, (alpha, BETA, ETA))
        K = int((T * eta / 5) ** (1 / a)) + 1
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


def rows():
    has_gp, ours, theirs = shutil.which("gp"), [], []
    for alpha in ("11/10", "2"):
        for T in (10, 10**3, 10**6, 10**12):
            loss, expected = partial(PowerLaw(alpha, BETA).loss, ETA, T, digits=DIGITS), truth(alpha, T)
            what, digits = f"loss to {DIGITS} digits, α = {alpha}, T = {T:.0e}", right_digits(loss(), expected)
            if digits < DIGITS - 1:
                raise AssertionError(f"{what}: only {digits} digits are right")
            remark = f"right digits: ours {digits}, nsum {right_digits(nsum(alpha, T), expected)}"
            ours.append(best(loss, repeats=20))
            if has_gp:
                seconds, value = pari(alpha, T)
                theirs.append(seconds)
                yield what, ours[-1], "PARI sumnum", seconds, 2, f"{remark}, PARI {right_digits(value, expected)}"
            else:
                seconds = best(partial(nsum, alpha, T), repeats=1)
                yield what, ours[-1], "mpmath.nsum", seconds, None, f"{remark}; gp is not installed"
    if has_gp:
        mean = statistics.geometric_mean
        yield f"loss to {DIGITS} digits, geometric mean", mean(ours), "PARI sumnum", mean(theirs), 4, ""
    for name, quantity in (("Q_T", "bias_coefficient"), ("H_T", "fluctuation_norm")):
        late, early = (best(partial(fresh, quantity, T), repeats=10) for T in (10**30, 100))
        yield f"{name} to 12 digits, T = 1e30", late, "the same at T = 100", early, 1 / 5, "η_∞,T included"
