"""The quantities of the word expansion: as polynomials for every spectrum, and in balls for the whole power law."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import comb, prod
from typing import Any

import sympy as sp
from flint import arb

from bigtheta.checks import Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.evaluation import Ball
from bigtheta.checks.quantities import Quantity
from bigtheta.checks.transfer.notation import quantity
from bigtheta.numeric.brackets.balls import ball, midpoint, precision
from bigtheta.numeric.brackets.eta import eta_bracket
from bigtheta.symbolic.algebra.ratio import Expr, Polynomial
from bigtheta.symbolic.transfer import words
from bigtheta.symbolic.transfer.pairings import Pairing, label_patterns, multiplicity, pairings, weight
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta, n

_BITS, _DIGITS = 400, 30
q = sp.Symbol("q", positive=True, integer=True)
exponents = sp.Symbol("exponents")
"""The powers of D in a product of words: one tuple (a₀, …, a_q) for each word."""

MOMENTS = "D = I − ηΣ, and both sides are written in μ_k = ⟨b, Σ^k b⟩ and τ_k = tr Σ^k"
WHOLE_SPECTRA: Where = {(alpha, beta): Widening([(2, "1.25"), ("1.5", 4)], [(2, 3), ("1.1", "1.05")])}
EIGENVALUES, TARGET = sp.symbols("lambda_1:3", positive=True), sp.symbols("b_1:3", real=True)
"""Any Σ and b in two dimensions."""


def when_whole(name: str, derive: Callable[..., Expr], sizes: list[Expr], *letters: Expr) -> Expr:
    """An exact quantity in the symbols `letters`, which can be derived once its `sizes` are numbers."""

    def exact(*at: Expr) -> Expr | None:
        if not all(size.is_Integer for size in at[: len(sizes)]):
            return None
        return derived(*map(int, at[: len(sizes)])).xreplace(dict(zip(letters, at[len(sizes) :], strict=True)))

    derived = cache(derive)
    return quantity(name, *sizes, *letters, exact=exact)


def for_any_spectrum(name: str, derive: Callable[..., Polynomial], *sizes: Expr) -> Expr:
    """A polynomial of `words`, whose free symbols μ_k and τ_k stand for every spectrum."""
    return when_whole(name, lambda *at: words.as_expression(derive(*at)), [*sizes], eta, n)


def _with_two_modes(expr: Expr) -> Expr | None:
    values = {}
    for k, (mu, tau) in enumerate(zip(words.MU, words.TAU, strict=True)):
        values[mu] = sum(b**2 * value**k for b, value in zip(TARGET, EIGENVALUES, strict=True))
        values[tau] = sum(value**k for value in EIGENVALUES)
    return None if expr.has(Quantity) else expr.xreplace(values)


_POWERS = list(sp.symbols("k j"))
chain = when_whole("chain", lambda k, j: words.as_expression(words.chain(k, j)), _POWERS, eta)
loop = when_whole("loop", lambda k, j: words.as_expression(words.loop(k, j)), _POWERS, eta)
expected_word = for_any_spectrum("W_q", words.expected_word, q, T)
mean_gap = for_any_spectrum("twice_mean_gap", words.expected_gap, T) / 2
"""E L_n,T(η) − L_∞,T(η), by a route that uses no words."""
two_modes = quantity("two_modes", sp.Symbol("expr"), exact=_with_two_modes)
"""An expression for any spectrum, at `EIGENVALUES` and `TARGET`."""


def power_of_width(name: str, derive: Callable[[int, int], Polynomial]) -> Expr:
    """The p for which a polynomial of `words` is of order n^−p."""
    return when_whole(name, lambda *at: sp.Integer(int(min(powers[0] for powers in derive(*at).monoms()))), [q, T])


def on_power_law(name: str, derive: Callable[..., Polynomial], *sizes: Expr, at_optimum: bool = False) -> Expr:
    """A polynomial of `words` at μ_k = ζ(β + αk) and τ_k = ζ(αk): at any η, or at a bracket of η_∞,T."""

    @cache
    def coefficients(a: Fraction, b: Fraction, *at: int) -> dict[tuple[int, int], Ball]:
        moments = [_zeta(shift + a * k) for shift in (b, 0) for k in range(len(words.MU))]
        found: dict[tuple[int, int], Ball] = {}
        for (i, j, *powers), coefficient in terms(*at):
            value = prod((moment**k for moment, k in zip(moments, powers, strict=True) if k), start=coefficient)
            found[i, j] = found.get((i, j), 0) + value
        return found

    def value(a: Fraction, b: Fraction, width: int, *at: Any, digits: int) -> tuple[Fraction, Fraction]:
        rates, at = (_optimum(a, b, at[-1]), at) if at_optimum else ((at[-1], at[-1]), at[:-1])
        with precision(_BITS):
            rate = ball(rates[0]).union(ball(rates[1]))
            return _ends(sum((c * rate**j / width**i for (i, j), c in coefficients(a, b, *at).items()), arb(0)))

    terms = cache(lambda *at: [([*map(int, powers)], c) for powers, c in derive(*at).terms()])
    arguments = (alpha, beta, n, *sizes) if at_optimum else (alpha, beta, n, *sizes, eta)
    return quantity(name, *arguments, numeric=value, max_digits=_DIGITS, certified=True)


def _largest_word(
    a: Fraction, b: Fraction, rate: Fraction, factors: tuple[tuple[int, ...], ...], *, digits: int
) -> tuple[Fraction, Fraction]:
    def moments(shift: Fraction | int) -> Callable[[int, int], Ball]:
        return cache(lambda k, j: sum(comb(j, i) * ball(-rate) ** i * _zeta(shift + a * (k + i)) for i in range(j + 1)))

    with precision(_BITS):
        ends, largest = (moments(b), moments(0)), arb(0)
        for labels, counts in _labelled_pairings(factors).items():
            mean = sum(count * weight(pairing, *ends) for pairing, count in counts.items())
            largest = largest.max(abs(mean) / multiplicity(labels))
        return _ends(largest)


largest_word = quantity(
    "largest_word", alpha, beta, eta, exponents, numeric=_largest_word, max_digits=_DIGITS, certified=True
)
"""The largest |E Π W_i,a|/m(i) on the power law, over all labels i of which none occurs just once."""


@cache
def _labelled_pairings(factors: tuple[tuple[int, ...], ...]) -> dict[tuple[int, ...], Counter[Pairing]]:
    patterns = label_patterns(sum(len(gaps) - 1 for gaps in factors))
    return {labels: Counter(pairings(factors, labels)) for labels in patterns if 1 not in Counter(labels).values()}


@cache
def _optimum(a: Fraction, b: Fraction, steps: int) -> tuple[Fraction, Fraction]:
    return eta_bracket(a, b, steps, digits=2 * _DIGITS)


@cache
def _zeta(argument: Fraction) -> Ball:
    return ball(argument).zeta()


def _ends(value: Ball) -> tuple[Fraction, Fraction]:
    return midpoint(value.lower()), midpoint(value.upper())
