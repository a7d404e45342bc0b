import numpy as np
import pytest

from bigtheta import Continual
from bigtheta.numeric.continual.search import best_strength, theorem6
from bigtheta.numeric.continual.synthetic import synthetic_losses

LAMS = np.geomspace(0.01, 100, 17)


def test_parabolas_give_the_mean_of_their_vertices_and_its_standard_error():
    vertices = np.random.default_rng(0).normal(0.7, 0.5, 9)
    best = best_strength(LAMS, (np.log(LAMS) - vertices[:, None]) ** 2)
    assert best.inside
    assert np.log(best.lam) == pytest.approx(vertices.mean())
    assert best.log_error == pytest.approx(vertices.std(ddof=1) / 3)


@pytest.mark.parametrize("curve", [LAMS, -LAMS, 0 * LAMS])
def test_an_optimum_at_an_end_of_the_grid_is_flagged(curve):
    assert not best_strength(LAMS, np.array([curve, curve])).inside


def test_theorem_6_is_the_limit_of_the_exact_optimum():
    tasks = Continual("0.5", vx=4, vz=2, signal=3, teacher_var="0.7")
    assert theorem6(tasks, 10**12) == pytest.approx(float(tasks.lambda_opt(10**12)), rel=1e-6)


@pytest.mark.parametrize("vz", [0, 2, 3])
def test_theorem_6_has_no_value_without_noise_or_where_its_logarithm_is_not_positive(vz):
    assert theorem6(Continual("0.5", vz=vz, teacher_var=0), 1) is None


def test_a_search_on_synthetic_runs_finds_the_exact_optimum():
    tasks = Continual("0.6", vx=2, vz=3, signal=4, teacher_var="0.5")
    losses = np.array([synthetic_losses(tasks, LAMS, d=50, T=10, seed=0, run=run)[:, -1] for run in range(60)])
    best = best_strength(LAMS, losses)
    assert best.lam == pytest.approx(float(tasks.lambda_opt(10)), rel=0.1)
    assert losses.mean(axis=0)[8:] == pytest.approx([float(tasks.risk(lam, 10)) for lam in LAMS[8:]], rel=0.06)
