"""Wick pairing, by recursion and by listing, against Isserlis' theorem in explicit coordinates."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, perm

import pytest
import sympy as sp

from bigtheta.symbolic.transfer import symbols, words
from bigtheta.symbolic.transfer.derivatives import exact_loss
from bigtheta.symbolic.transfer.isserlis import Samples, word
from bigtheta.symbolic.transfer.pairings import label_patterns, multiplicity, multiplicity_sum, pairings, weight
from bigtheta.symbolic.transfer.wick import Wick, compositions

EIGENVALUES, TARGET, ETA = (Fraction(1), Fraction(2, 7), Fraction(1, 5)), (2, -3, 5), Fraction(3, 2)
PRODUCTS = [
    [(3,)],
    [(1, 2)],
    [(1, 2, 0)],
    [(0, 1, 3, 2)],
    [(1, 0, 2, 3, 0)],
    [(0, 1, 0, 2, 0, 1)],
    [(1, 2), (0, 3)],
    [(2,), (1, 0, 2)],
    [(0, 1), (2, 3, 1)],
    [(0, 1, 2), (3, 0, 1)],
    [(1, 0, 2, 0), (0, 3, 1)],
    [(0, 1), (2, 0), (1, 3, 0)],
]


def ends(d):
    def chain(k, j):
        return sum(b * b * x**k * (1 - ETA * x) ** j for x, b in zip(EIGENVALUES[:d], TARGET, strict=False))

    def loop(k, j):
        return sum(x**k * (1 - ETA * x) ** j for x in EIGENVALUES[:d])

    return chain, loop


def explicit(d, n):
    samples = Samples([*map(sp.Rational, EIGENVALUES[:d])], n)
    return samples, sp.Matrix(TARGET[:d]), sp.eye(d) - ETA * samples.Sigma


def letters_in(factors):
    return sum(len(gaps) - 1 for gaps in factors)


def listed(factors, labels, d):
    return sum(weight(pairing, *ends(d)) for pairing in pairings(factors, labels))


def at_two_modes(polynomial, n):
    values = {symbols.eta: ETA, symbols.n: n}
    for letters, moment in zip((words.MU, words.TAU), ends(2), strict=True):
        values |= {letter: moment(k, 0) for k, letter in enumerate(letters)}
    return words.as_expression(polynomial).xreplace({key: sp.Rational(value) for key, value in values.items()})


def test_coordinates_have_the_moments_of_a_chi_square():
    variance = sp.Symbol("v")
    samples = Samples([variance], 3)
    assert [samples.mean(samples.E[0] ** k) for k in (1, 2, 3)] == [0, 2 * variance**2 / 3, 8 * variance**3 / 9]


@pytest.mark.parametrize(("d", "n"), [(1, 3), (2, 1), (2, 2), (3, 1)])
@pytest.mark.parametrize("factors", PRODUCTS, ids=str)
def test_the_recursion_agrees_with_coordinates(factors, d, n):
    samples, b, D = explicit(d, n)
    expected = samples.mean(sp.prod(word(b, D, gaps, [samples.E] * (len(gaps) - 1)) for gaps in factors))
    assert Wick(*ends(d), Fraction(1, n)).moment(*factors) == expected


@pytest.mark.parametrize("factors", [*PRODUCTS[1:], [(0, 1, 2, 0), (1, 0, 3, 2)]], ids=str)
def test_the_recursion_agrees_with_the_list_of_pairings_at_a_large_width(factors):
    q, n = letters_in(factors), 1009
    total = sum(perm(n, len(set(labels))) * listed(factors, labels, 3) for labels in label_patterns(q))
    assert Wick(*ends(3), Fraction(1, n)).moment(*factors) == Fraction(total, n**q)


@pytest.mark.parametrize("factors", [[(1, 0, 2, 3, 0)], [(0, 1, 2), (3, 0, 1)], [(0, 1), (2, 3, 1)]], ids=str)
def test_labelled_words_agree_with_coordinates(factors):
    samples, b, D = explicit(2, 4)
    for labels in label_patterns(letters_in(factors)):
        letters = (samples.Y[label] for label in labels)
        random = sp.prod(word(b, D, gaps, [next(letters) for _ in gaps[1:]]) for gaps in factors)
        assert listed(factors, labels, 2) == samples.mean(random)


def test_the_polynomials_give_the_mean_and_the_variance_of_the_loss():
    T, n = 2, 2
    samples, b, _ = explicit(2, n)
    gap = 2 * (exact_loss(samples.Sigma + samples.E, b, ETA, T) - exact_loss(samples.Sigma, b, ETA, T))
    orders, mean = range(1, 2 * T + 1), samples.mean(gap)
    assert at_two_modes(words.expected_gap(T), n) == mean
    assert at_two_modes(sum(words.expected_word(q, T) for q in orders), n) == mean
    variance = sum(words.covariance(q, r, T) for q in orders for r in orders)
    assert at_two_modes(variance, n) == samples.mean((gap - mean) ** 2)


@pytest.mark.parametrize(("q", "r", "T"), [(1, 1, 4), (2, 2, 3), (2, 3, 3), (3, 3, 2), (4, 1, 2)])
def test_covariances_agree_with_the_words_in_D(q, r, T):
    wick = Wick(*ends(2), Fraction(1, 7))
    pairs = product(compositions(2 * T - q, q + 1), compositions(2 * T - r, r + 1))
    expected = (-ETA) ** (q + r) * sum(wick.moment(u, v) - wick.moment(u) * wick.moment(v) for u, v in pairs)
    assert at_two_modes(words.covariance(q, r, T), 7) == expected


@pytest.mark.parametrize(("q", "n"), [(1, 3), (2, 1), (4, 3), (5, 2), (6, 4), (8, 3)])
def test_the_multiplicity_sum_counts_tuples(q, n):
    tuples = (labels for labels in product(range(n), repeat=q) if 1 not in Counter(labels).values())
    assert multiplicity_sum(q, n) == sum(map(multiplicity, tuples))


def test_compositions_are_all_there_once():
    found = list(compositions(5, 4))
    assert len(found) == len(set(found)) == comb(8, 3)
    assert all(sum(parts) == 5 and min(parts) >= 0 for parts in found)


def test_bad_sizes_are_refused():
    with pytest.raises(ValueError, match="one entry for each of the 2 letters"):
        list(pairings([(0, 0, 0)], [0]))
    with pytest.raises(ValueError, match="at most 16"):
        words.expected_word(2, 9)
