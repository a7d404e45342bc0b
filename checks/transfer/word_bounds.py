"""Lemmas 20, 21, 22 and 26: bounds on the moments of long words.

The paper leaves each constant C unnamed. Those here are what its proofs give, so they are generous; the power of n is
therefore checked apart, exactly and for every spectrum.
"""

import sympy as sp

from bigtheta.checks import Claim, Identity, Inequality, Widening
from bigtheta.checks.domain import Where
from bigtheta.checks.transfer.cases import SOURCE_CAPACITY
from bigtheta.checks.transfer.notation import quantity
from bigtheta.checks.transfer.word_quantities import (
    EIGENVALUES,
    TARGET,
    WHOLE_SPECTRA,
    expected_word,
    exponents,
    largest_word,
    on_power_law,
    power_of_width,
    q,
    when_whole,
)
from bigtheta.symbolic.algebra.ratio import Expr, Polynomial
from bigtheta.symbolic.transfer import words
from bigtheta.symbolic.transfer.isserlis import Samples, word
from bigtheta.symbolic.transfer.pairings import multiplicity_sum
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, eta, n

C_WORD = 2 * sp.zeta(alpha)
"""Each letter brings two choices and one weight λ, and as |b_k| ≤ 1 a class that has a weight sums to tr Σ at most."""
C_LABELS = 2 * sp.E
"""q has at most 2^q compositions, and each weighs at most e^q q!."""
C_MEAN = 2 * C_WORD * C_LABELS
"""The 2 bounds η."""
C_SPREAD = 2 * C_MEAN
"""Two words have 2q letters."""

_STABLE: Where = {**WHOLE_SPECTRA, eta: [1, "3/2", 2]}
_labels = sp.Symbol("labels")


def _labelled_mean(factors: Expr, labels: Expr, rate: Expr) -> Expr | None:
    if not isinstance(labels, sp.Tuple):
        return None
    samples = Samples(EIGENVALUES, int(max(labels)))
    b, D, letters = sp.Matrix(TARGET), sp.eye(2) - rate * samples.Sigma, (samples.Y[i - 1] for i in labels)
    return samples.mean(sp.prod(word(b, D, gaps, [next(letters) for _ in gaps[1:]]) for gaps in factors))


_mean_word = quantity("mean_word", exponents, _labels, eta, exact=_labelled_mean)
_LONELY = [
    (((1, 2),), (1,)),
    (((0, 1, 2, 0),), (1, 2, 1)),
    (((1, 0, 1, 0, 0),), (1, 1, 1, 2)),
    (((1, 0), (0, 2)), (1, 2)),
    (((0, 1, 0), (1, 0, 0)), (1, 2, 1, 1)),
]
_WORDS = [(0, 0, 0), (0, 9, 40), (0, 0, 0, 0), (2, 7, 1, 0), (0,) * 5, (1, 2, 30, 4, 5), (0, 1, 0, 2, 0, 3), (0,) * 7]
_PAIRS = [((0, 0), (0, 0)), ((1, 8), (20, 3)), ((0, 0, 0), (0, 0, 0)), ((0, 1, 2), (5, 4, 3)), ((0, 2, 0, 0),) * 2]


def _products(cases: list[tuple[tuple[int, ...], ...]]) -> Where:
    return {**_STABLE, (q, exponents): [(len(factors[0]) - 1, sp.Tuple(*factors)) for factors in cases]}


lem20 = Claim(
    "transfer/lem20",
    "A word's mean is 0 or at most C^q m(i)",
    [
        Identity(
            _mean_word, 0, where={(exponents, _labels): [*map(sp.sympify, _LONELY)]}, label="a label that occurs once"
        ),
        Inequality(largest_word, "<=", C_WORD**q, where=_products([(gaps,) for gaps in _WORDS]), label="Eq. 33"),
        Inequality(largest_word, "<=", C_WORD ** (2 * q), where=_products([*_PAIRS]), label="Eq. 34"),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; C = 2 tr Σ, from the proof",
    rests_on=["transfer/eq35", "transfer/eq36"],
)

_m, _s = sp.symbols("m s", nonnegative=True, integer=True)
_terms = sp.Sum(sp.binomial(_m, _s) * sp.factorial(2 * _s) / (2**_s * sp.factorial(_s)), (_s, 0, _m))

eq35 = Claim(
    "transfer/eq35",
    "A word expands into at most C^q m(i) terms",
    [Inequality(_terms, "<=", 2**_m * _m**_m, where={_m: Widening(range(1, 9), [20, 100])})],
    hypotheses="C = 2, from the proof; both sides are products over the labels, and this is one that occurs m times",
)

eq36 = Claim(
    "transfer/eq36",
    "Each class of coordinates has a finite sum",
    [Inequality(sp.zeta(alpha + beta / 2), "<=", sp.sqrt(sp.zeta(beta) * sp.zeta(2 * alpha)), where=WHOLE_SPECTRA)],
    hypotheses=f"{SOURCE_CAPACITY}; this is Σ |b_k| λ_k ≤ ‖b‖ √tr Σ², and the other two lines only name a sum",
)

_no_singletons = when_whole("no_singletons", lambda letters: multiplicity_sum(letters, n), [q], n)

lem21 = Claim(
    "transfer/lem21",
    "Tuples with no lone label weigh (Cq)^q n^⌊q/2⌋",
    [
        Inequality(
            _no_singletons,
            "<=",
            (sp.floor(C_LABELS) * q) ** q * n ** sp.floor(q / 2),
            where={q: Widening(range(1, 13), range(13, 21))},
            label="Eq. 37, for every n",
        )
    ],
    hypotheses="C = 5, which is the proof's 2e rounded down",
)

_WIDTHS: Where = {**_STABLE, n: [1, 10, 10**60]}


def _lengths(first: int, default: int, thorough: int) -> Where:
    """Every q from `first` to 2T, for each T up to `default`, or up to `thorough`."""
    pairs = [(order, steps) for steps in range(1, thorough + 1) for order in range(first, 2 * steps + 1)]
    return {(q, T): Widening([p for p in pairs if p[1] <= default], [p for p in pairs if p[1] > default])}


lem22 = Claim(
    "transfer/lem22",
    "Expected words of length q fall like n^−⌈q/2⌉",
    [
        Inequality(
            abs(on_power_law("W_q", words.expected_word, q, T)),
            "<=",
            (C_MEAN * q) ** q * sp.binomial(2 * T, q) * n ** -sp.ceiling(q / 2),
            where={**_WIDTHS, **_lengths(1, 3, 5)},
            label="Eq. 38",
        ),
        Identity(expected_word(1, T, eta, n), 0, where={T: [1, 2, 3, 4]}, label="q = 1, for every spectrum"),
        Inequality(
            power_of_width("decay_of_W_q", words.expected_word),
            ">=",
            sp.ceiling(q / 2),
            where=_lengths(2, 4, 5),
            label="the power of 1/n, for every spectrum",
        ),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; 1 ≤ η ≤ 2; C = 8e tr Σ, from the proof",
    rests_on=["transfer/lem17", "transfer/lem20", "transfer/lem21"],
)


def _variance(order: int, steps: int) -> Polynomial:
    return words.covariance(order, order, steps)


word_variance = on_power_law("Var_V_q", _variance, q, T)

lem26 = Claim(
    "transfer/lem26",
    "Random words of length q spread like n^(−q/2)",
    [
        Inequality(
            sp.sqrt(word_variance),
            "<=",
            (C_SPREAD * q) ** q * sp.binomial(2 * T, q) * n ** (-q / 2),
            where={**_WIDTHS, **_lengths(2, 3, 3)},
            label="Eq. 49",
        ),
        Inequality(
            power_of_width("decay_of_Var_V_q", _variance),
            ">=",
            q,
            where=_lengths(2, 3, 3),
            label="the power of 1/n, for every spectrum",
        ),
    ],
    hypotheses=f"{SOURCE_CAPACITY}; 1 ≤ η ≤ 2; C = 16e tr Σ, from the proof",
    rests_on=["transfer/lem20", "transfer/lem21"],
)
