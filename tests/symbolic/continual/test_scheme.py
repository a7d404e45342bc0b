from itertools import product

import numpy as np
import sympy as sp

from bigtheta.symbolic.continual.scheme import contraction, expected_error, generic, mean_overlap, mean_power, step
from bigtheta.symbolic.continual.symbols import lam, vx, vz

X = sp.ImmutableMatrix([[1, 2, 0], [-1, 3, 2]])
DESIGNS = [sp.ImmutableMatrix([row]) for row in ([1, 0], [1, 1])]
CONTRACTIONS = [np.diag([0.5, 1]), np.array([[2, -1], [-1, 2]]) / 3]
"""Those of `DESIGNS` at λd = 1."""


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


def test_step_solves_the_stacked_least_squares_problem():
    y, previous = sp.ImmutableMatrix([1, -2]), sp.ImmutableMatrix([3, 0, 1])
    expected = np.linalg.lstsq(np.vstack([floats(X), 3 * np.eye(3)]), floats(y.col_join(3 * previous)))[0]
    np.testing.assert_allclose(floats(step(X, y, previous).subs(lam, 3)), expected)


def test_expected_error_is_the_average_over_signs():
    gap = generic("e", 2)
    errors = [(2 * sp.Matrix(2, 2, s[:4]) * gap - 3 * sp.Matrix(s[4:])).norm() ** 2 for s in product((1, -1), repeat=6)]
    assert sp.expand(expected_error(2, gap).subs({vx: 4, vz: 9}) - sum(errors) / 64) == 0


def test_contraction():
    np.testing.assert_allclose(floats(sp.Matrix(contraction(DESIGNS[1]).doit()).subs(lam, sp.S.Half)), CONTRACTIONS[1])


def test_means_over_designs():
    overlaps = [(P3 @ P2).T @ P3 @ P2 @ P1 for P1, P2, P3 in product(CONTRACTIONS, repeat=3)]
    np.testing.assert_allclose(floats(mean_overlap(DESIGNS, sp.S.Half, 3, 2, 1)), np.mean(overlaps, axis=0))
    np.testing.assert_allclose(floats(mean_power(DESIGNS, sp.S.Half, 2)), sum(P @ P for P in CONTRACTIONS) / 2)
