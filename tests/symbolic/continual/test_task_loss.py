import numpy as np
import pytest
import sympy as sp

from bigtheta.symbolic.continual.risk import a, b, c, iid_gram, recursion
from bigtheta.symbolic.continual.symbols import S, T, W, vz
from bigtheta.symbolic.continual.task_loss import i, task_loss


@pytest.mark.parametrize(("tasks", "task"), [(1, 1), (2, 1), (2, 2), (5, 1), (5, 3), (5, 5)])
def test_loss_agrees_with_the_unrolled_scheme(tasks, task):
    closed = task_loss()["loss"].subs({T: tasks, i: task})
    assert sp.cancel(closed - recursion(iid_gram, tasks, sp.Integer(task))) == 0


def test_loss_agrees_with_a_scalar_scheme_averaged_over_every_outcome():
    # Two tasks with P in {1/4, 3/4}, teachers 2 ± 1 and noise ± 1/2, all equally likely.
    P1, P2, teacher1, teacher2, noise1, noise2 = np.meshgrid(*[[0.25, 0.75]] * 2, *[[1, 3]] * 2, *[[-0.5, 0.5]] * 2)
    w = P2 * ((1 - P1) * teacher1 + noise1) + (1 - P2) * teacher2 + noise2
    loss = task_loss()["loss"].subs({a: 5 / 16, b: 0.5, c: 0.25, vz: 1, W: 4, S: 1, T: 2})
    assert float(loss.subs(i, 1)) == pytest.approx(np.mean((w - teacher1) ** 2))
    assert float(loss.subs(i, 2)) == pytest.approx(np.mean((w - teacher2) ** 2))


def test_limit_is_approached():
    point = {a: 0.5, b: 0.7, c: 0.1, vz: 2, W: 3, S: 5}
    late = task_loss()["loss"].subs(point | {T: 200, i: 2})
    assert float(task_loss()["limit"].subs(point)) == pytest.approx(float(late))
