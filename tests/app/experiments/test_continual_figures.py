import io
from importlib import import_module

import numpy as np
import pytest
from matplotlib.figure import Figure

from bigtheta import Continual


def run(name, **texts):
    """The summary and the observations of an experiment, which must also draw."""
    experiment = getattr(import_module(f"bigtheta.experiments.continual.{name}"), name)
    values = {p.name: p.read(p.name, texts.get(p.name, p.quick)) for p in experiment.parameters}
    rows = [row for cell in experiment.cells(values) for row in experiment.compute(values, cell, 0)]
    summary, figure = experiment.summarise(values, rows), Figure(layout="constrained")
    experiment.draw(values, summary, figure)
    figure.savefig(io.BytesIO(), dpi=30)
    return summary, " ".join(experiment.observe(values, summary))


def test_figure_1_follows_the_theory():
    summary, _ = run("fig1", horizons="30,10", lams="1,10", runs="10")
    for row in summary:
        measured, expected = ("loss", "theory") if row["panel"] == "a" else ("lam_opt", "lam_exact")
        assert row[measured] == pytest.approx(row[expected], rel=0.2)


def test_an_optimum_off_the_grid_is_not_reported_as_one():
    summary, said = run("fig1", horizons="30", lam_max="0.1", runs="2")
    assert summary[-1]["lam_opt"] is None
    assert "no point" in said


def test_figure_2_runs_each_horizon_at_its_own_optimum():
    summary, _ = run("fig2", horizons="3,10", vz="100")
    tasks = Continual("0.6", vz=100, signal=10)
    assert [row["lam"] for row in summary] == pytest.approx([0, 0, *(float(tasks.lambda_opt(T)) for T in (3, 10))])
    assert [row["loss"] for row in summary] == pytest.approx([row["theory"] for row in summary], rel=0.25)


def test_the_recipe_is_free_where_it_is_tuned_and_costs_later():
    (tuned, scaled), _ = run("recipe", horizons="10,1000", vz="10", teacher_var="0")
    assert tuned["cost_recipe"] == pytest.approx(1)
    assert scaled["lam_recipe"] == pytest.approx(100 * tuned["lam_opt"])
    assert 1 < scaled["cost_theorem6"] < 1.01 < scaled["cost_recipe"]


@pytest.mark.parametrize("name", ["fig4", "fig5", "fig6"])
def test_on_a_file_of_independent_pixels_the_search_finds_the_exact_optimum(name, tmp_path):
    rng, images = np.random.default_rng(0), np.zeros((2000, 784))
    images[:, :40] = rng.random((2000, 40))
    np.savez(tmp_path / "noise.npz", images=images, labels=rng.integers(10, size=2000))
    settings = {"teachers": "random", "n": "20", "alphas": "0.5,0.501,1", "horizons": "10,20"}
    summary, said = run(name, data=str(tmp_path / "noise.npz"), **settings)
    assert [row["lam_opt"] for row in summary] == pytest.approx([row["lam_exact"] for row in summary], rel=0.3)
    assert "LeCun" in said
