import itertools

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigtheta.numeric.continual.model import Continual
from bigtheta.numeric.continual.sequence import sequence_risk


def printed_theorem(a, b, c, teachers, vz, start):
    """The four terms of Theorem 3, in the arithmetic of the arguments."""
    T = len(teachers)
    jumps = np.vstack([start, teachers[:-1]]) - teachers
    gram, pull = jumps @ jumps.T, jumps @ (teachers[-1] - teachers.sum(axis=0) / T)
    return (
        vz * c * (1 - a**T) / (1 - a)
        + ((teachers[-1] - teachers) ** 2).sum() / T
        + 2 * sum(b ** (T - i) * pull[i] for i in range(T))
        + sum(a ** (T - max(i, j)) * b ** abs(i - j) * gram[i, j] for i in range(T) for j in range(T))
    )


@given(st.integers(1, 100), st.integers(1, 5), st.floats(0, 0.99), st.floats(0, 1), st.integers(0, 99))
def test_agrees_with_the_double_sum(T, d, b, mix, seed):
    rng = np.random.default_rng(seed)
    teachers, start, a = rng.normal(size=(T, d)), rng.normal(size=d), mix * b + (1 - mix) * b**2
    expected = printed_theorem(a, b, 0.3, teachers, 2, start)
    assert sequence_risk(a, b, 0.3, teachers, vz=2, start=start) == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("lam", ["1e-20", 1, "1e6", "1e13", "1e30"])
@pytest.mark.parametrize("jitter", [0, 1e-6, 1])
def test_keeps_its_digits_at_any_strength(lam, jitter):
    rng = np.random.default_rng(0)
    tasks, start = Continual(1, vx=3, vz="0.01"), 1e6 + rng.normal(size=2)
    teachers = start + jitter * rng.normal(size=(35, 2))
    with mpmath.workdps(120):
        precise = np.vectorize(mpmath.mpf)
        a, b, c = tasks.coefficients(lam, digits=120)
        expected = float(printed_theorem(a, b, c, precise(teachers), mpmath.mpf("0.01"), precise(start)))
    assert tasks.sequence_risk(lam, teachers, start) == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.parametrize("T", [1, 2, 5])
@pytest.mark.parametrize("lam", [0, "0.7", "inf"])
def test_the_average_over_all_teacher_sequences_is_the_risk(T, lam):
    tasks = Continual("0.4", vx=2, vz=3, signal=25, teacher_var=4)
    sequences = itertools.product([[3 - 2, 4], [3 + 2, 4]], repeat=T)
    average = np.mean([tasks.sequence_risk(lam, teachers) for teachers in sequences])
    assert average == pytest.approx(float(tasks.risk(lam, T)), rel=1e-13)


def test_a_long_sequence_of_one_teacher():
    tasks, T = Continual("0.6", signal=25, teacher_var=0), 200_000
    assert tasks.sequence_risk(1e5, np.tile([3, 4], (T, 1))) == pytest.approx(float(tasks.risk(1e5, T)), rel=1e-14)


def test_coefficients_broadcast():
    teachers, a, b = np.eye(3), np.array([[0.4], [0.5]]), np.array([0.5, 0.55, 0.6])
    expected = [[printed_theorem(x, y, 1, teachers, 1, np.zeros(3)) for y in b] for x in a[:, 0]]
    np.testing.assert_allclose(sequence_risk(a, b, 1, teachers), expected, rtol=1e-13)


def test_infinite_c_matters_only_with_noise():
    assert Continual(1).sequence_risk(0, np.eye(2)) == np.inf
    assert Continual(1, vz=0).sequence_risk(0, np.eye(2)) == sequence_risk(0, 0, np.inf, np.eye(2), vz=0) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"a": 1.5}, "a holds 1.5"),
        ({"vz": -1}, "vz holds -1"),
        ({"teachers": [1, 2]}, r"teachers has shape \(2,\): must be \(T, d\)"),
        ({"teachers": [[1], [1, 2]]}, "teachers must be a rectangular array"),
        ({"teachers": [[1j]]}, "real numbers"),
        ({"teachers": [[]]}, "not empty"),
        ({"teachers": [[1, np.nan]]}, "teachers holds nan"),
        ({"start": [1]}, r"start has shape \(1,\): must be \(2,\)"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        sequence_risk(**{"a": 0.4, "b": 0.5, "c": 1, "teachers": np.eye(2)} | change)
