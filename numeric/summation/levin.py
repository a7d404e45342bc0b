"""Levin's rule: ∫ a·exp(iφ) is p·exp(iφ) between the ends, where p′ + iφ′p = a and p does not oscillate."""

from functools import cache
from typing import NamedTuple

from flint import acb, acb_mat, arb, ctx

from bigtheta.numeric.summation.rays import ZERO, exponent
from bigtheta.numeric.summation.rules import clenshaw_curtis, nodes
from bigtheta.numeric.summation.work import dearness, spend


class Ends(NamedTuple):
    """p at both ends of a panel."""

    first: acb
    last: acb
    magnitude: arb
    error: arb
    noise: arb
    """The part of the error that more nodes would not remove."""
    solved: bool = True


def levin(amplitudes: list[acb], frequencies: list[arb], tolerance: arb) -> Ends | None:
    """From a and φ′ at Chebyshev nodes on [0, 1]; None near a stationary point.

    If a/φ′ is negligible or not resolved, p is not worth solving for.
    """
    if not (all(w > 1 for w in frequencies) or all(w < -1 for w in frequencies)):
        return None
    n, turns = len(amplitudes), [acb(0, w) for w in frequencies]
    p = [a / w for a, w in zip(amplitudes, turns, strict=True)]
    magnitude, noise, error = max(v.abs_upper() for v in p), max(v.rad() for v in p) * 4, _unresolved(p)
    if 32 * magnitude < tolerance or error > 64 * (tolerance + noise) > 0 or error * 1000 > magnitude:
        return Ends(acb(0), acb(0), magnitude, error, ZERO, solved=False)
    slopes = _differentiation(n - 1, ctx.prec // 128 * 128 + 128)
    gain = exponent(min(w.abs_lower() for w in frequencies) / (4 * n * n)) - 1
    if gain > 4:
        for _ in range(ctx.prec // gain + 1):
            spend(n * n / 12 * dearness(ctx.prec))
            derivatives = (slopes * acb_mat(n, 1, p)).entries()
            p = [(a - d) / w for a, d, w in zip(amplitudes, derivatives, turns, strict=True)]
    else:
        spend(n**3 / 36 * dearness(ctx.prec))
        system = acb_mat(slopes)
        for i, w in enumerate(turns):
            system[i, i] += w
        p = system.solve(acb_mat(n, 1, amplitudes), algorithm="approx").entries()
        noise *= n * n
    return Ends(p[0], p[-1], magnitude, error + _unresolved(p), noise)


def _unresolved(values: list[acb]) -> arb:
    return clenshaw_curtis([v.real for v in values])[1] + clenshaw_curtis([v.imag for v in values])[1]


@cache
def _differentiation(degree: int, bits: int) -> acb_mat:
    weights = [(-1) ** j * (2 if j in (0, degree) else 1) for j in range(degree + 1)]
    with ctx.workprec(bits):
        rows = [
            [ZERO if i == j else weights[i] / (weights[j] * (s - t)) for j, t in enumerate(nodes(degree))]
            for i, s in enumerate(nodes(degree))
        ]
        for i, row in enumerate(rows):
            row[i] = -sum(row)
        return acb_mat(rows)
