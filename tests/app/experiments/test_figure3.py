import csv

import numpy as np
import pytest

pytest.importorskip("mlxtend")

SMALL = ("--train", 60, "--test", 50, "--runs", 2, "--jobs", 1)


def table(folder):
    (path,) = folder.glob("*.csv")
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_linear_stars_sit_at_the_minima(cli, tmp_path):
    done = cli("experiment", "continual/fig3", "--out", tmp_path, "--T", "40,4", "--per-decade", 1, *SMALL)
    assert done.returncode == 0
    assert "LeCun" in done.stdout
    rows = table(tmp_path)
    stars = [row for row in rows if row["kind"] == "optimum"]
    assert [(star["teachers"], star["T"]) for star in stars] == [(t, T) for t in ("single", "iid") for T in ("4", "40")]
    for star in stars:
        curve = [r for r in rows if (r["kind"], r["teachers"], r["T"]) == ("curve", star["teachers"], star["T"])]
        assert len(curve) == 7
        assert float(star["error"]) == min(float(row["error"]) for row in curve) < 0.45


def test_network_cells_add_up_to_one_run(cli, tmp_path):
    pytest.importorskip("jax")
    from bigtheta.numeric.continual.flipped_runs import Protocol, errors, grid

    options = ("--T", "2,4", "--width", 8, "--lam-max", "0.3", "--teachers", "iid", "--teacher-model", "linear")
    assert cli("experiment", "continual/fig3.network", "--out", tmp_path, *options, *SMALL).returncode == 0
    protocol = Protocol(train=60, test=50, width=8, teacher_model="linear")
    runs = [errors(protocol, "network", "iid", grid(0.001, 0.3, 2), [2, 4], seed=0, run=run) for run in range(2)]
    found = [float(row["error"]) for row in table(tmp_path) if row["kind"] == "curve"]
    assert found == pytest.approx(np.mean(runs, axis=0).ravel())


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--T", "10", "different horizons"),
        ("--lam-min", "1e5", "below the greatest"),
        ("--train", 5000, "at most 5000"),
    ],
)
def test_bad_settings(cli, tmp_path, option, value, cause):
    done = cli("experiment", "continual/fig3", "--out", tmp_path, "--jobs", 1, option, value)
    assert done.returncode == 2
    assert cause in done.stderr
