"""The transfer paper's experiments at small sizes, from their parameters to a drawn figure."""

import io

import pytest
from matplotlib.figure import Figure

from bigtheta.experiments.catalogue import find
from bigtheta.experiments.sweep import Sweep

FEW = {"n_min": "1e5", "n_max": "1e7", "n_count": "3", "draws": "64"}


def run(name, **given):
    experiment = find(f"transfer/{name}")
    values = Sweep.of(experiment, given).values
    rows = [row for cell in experiment.cells(values) for row in experiment.compute(values, cell, 0)]
    rows = experiment.summarise(values, rows)
    figure = Figure(layout="constrained")
    experiment.draw(values, rows, figure)
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    return rows, " ".join(experiment.observe(values, rows))


def near_theory(rows, name):
    return all(abs(row[name] - row[f"{name}_theory"]) < 5 * row[f"{name}_error"] for row in rows)


def test_fig1a():
    rows, _ = run("fig1a", **FEW)
    assert [(row["n"], row["T"]) for row in rows] == [(10**5, 10), (10**6, 10), (10**7, 10)]
    assert all(near_theory(rows, gap) for gap in "abc")


@pytest.mark.parametrize(("rounding", "horizons"), [("floor", [11, 15, 22]), ("ceiling", [12, 16, 23])])
def test_fig1b(rounding, horizons):
    rows, said = run("fig1b", rounding=rounding, **FEW)
    assert [row["T"] for row in rows] == horizons
    assert near_theory(rows, "c")
    assert "n = 1e78" in said


@pytest.mark.parametrize(("d", "loss"), [("none", 1.20), ("1000", 0.85)])
def test_fig1c(d, loss):
    rows, _ = run("fig1c", d=d, **FEW)
    assert [row["loss"] for row in rows[:3]] == pytest.approx([loss] * 3, abs=0.01)
    assert rows[3]["loss"] > rows[4]["loss"] > rows[5]["loss"]


def test_fig1d_reaches_the_longest_horizon():
    rows, said = run("fig1d", pairs="2:3", T_max="1e100", T_count="3")
    assert rows[-1]["edge_gap"] / rows[-1]["edge_gap_theory"] == pytest.approx(1)
    assert "3 of 3" in said


def test_phases():
    rows, _ = run("phases", alpha_count="2", beta_count="2")
    assert all(row[of] == pytest.approx(row[f"{of}_theory"], abs=0.01) for row in rows for of in "QH")


def test_fast():
    rows, _ = run("fast", n_min="100", n_count="2", T_max="16", T_count="2", draws="32")
    assert [row["median"] < 0.1 for row in rows] == [False, True, False, True]
    assert all(row["low"] < row["median"] < row["high"] for row in rows)


def test_budget():
    rows, _ = run("budget", budget_max="1e8", budget_count="2", d="20", draws="64")
    assert len(rows) == 8
    assert near_theory(rows, "gap")


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("fig1a", {"n_min": "1e9"}, "must be above n_min"),
        ("fig1b", {"gamma": "1"}, "the horizon"),
        ("fig1d", {"pairs": "2"}, "must be alpha:beta"),
    ],
)
def test_bad_parameters(name, given, message):
    with pytest.raises(ValueError, match=message):
        run(name, **given)
