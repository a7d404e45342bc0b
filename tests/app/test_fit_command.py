import json
import re

import numpy as np
import pytest

from bigtheta import fit_rate
from bigtheta.fitting.measurements import read_measurements
from bigtheta.fitting.rate_text import read_rate

T = np.repeat(np.geomspace(100, 1e4, 7).round(), 3)
BEST = T / np.log(T) * np.exp(0.15 * np.random.default_rng(3).standard_normal(len(T)))
ROWS = "".join(f"{t:.0f},{best}\n" for t, best in zip(T, BEST, strict=True))


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "runs.csv").write_text(text, encoding="utf-8")
        return path

    return save


def test_the_command_gives_the_fit_of_the_library(cli, saved):
    found = json.loads(cli("fit", saved("T,best\n" + ROWS), "--claim", "T/ln(T)", "--json").stdout)
    fit = fit_rate(T, BEST)
    assert (found["format"], found["x"], found["y"], found["rows"], found["floor"]) == (1, "T", "best", 21, None)
    assert found["log_power_interval"] == list(fit.log_power_interval)
    assert found["claim"]["outcome"] == "consistent"
    assert found["ambiguity"]["more_decades"] == fit.ambiguity.more_decades


def test_it_says_what_the_range_cannot_tell(cli, saved):
    said = " ".join(cli("fit", saved("T,best\n" + ROWS), "--claim", "T^0.85").stdout.split())
    assert re.search(r"cannot tell T\^0\.8\d from T\^(0\.9|1\.0)\d/log T", said)
    assert "more decades of T" in said
    assert "no proof" in said


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("10,0.5\n20,0.25\n", (None, None)),
        ("My run, again\n\nsize;gap\n10;0,5\n20;0,25\n", (None, None)),
        ("Loss,Step\n0.5,10\n0.25,20\n", (None, None)),
        (",step,lr,train/loss\n0,10,0.1,0.5\n1,15,0.1,\n2,20,0.1,0.25\n3,30,0.1,#N/A", (None, None)),
        ("step,train loss,Val loss (nats)\n10,9,0.5\n20,8,0.25\n", (None, "val_loss")),
        ("gap\tsize\n0.5\t10\n0.25\t20\n", ("size", None)),
        ("step,flops,loss\n1,1e1,0.5\n2,2e1,1/4\n", ("flops", None)),
    ],
)
def test_columns_are_found(saved, text, names):
    data = read_measurements(saved(text), names, log=True)
    assert (data.x.tolist(), data.y.tolist()) == ([10, 20], [0.5, 0.25])


@pytest.mark.parametrize(
    ("options", "left_out"),
    [([], [(1, 2), (1, 3), (2, 4), (1, 6)]), (["--no-log"], [(1, 2), (2, 4), (1, 6)]), (["--from", 200], [(8, 2)])],
)
def test_rows_that_cannot_be_used_are_counted(cli, saved, options, left_out):
    path = saved("step,loss\n0,9\n1,8\n2,nan\n3,inf\n4,0\n" + ROWS)
    found = json.loads(cli("fit", path, *options, "--json").stdout)
    assert [(rows["count"], rows["first_row"]) for rows in found["left_out"]] == left_out
    assert found["rows"] == 26 - sum(count for count, _ in left_out)


def test_an_open_end_is_null_in_json(cli, saved):
    found = json.loads(cli("fit", saved("10,3.1\n20,2.2\n40,2.9\n80,2.0\n160,2.8\n"), "--floor", "--json").stdout)
    assert None in found["power_interval"] + found["constant_interval"]


def test_names_stay_text_in_the_plot(cli, saved, tmp_path):
    run = cli("fit", saved("$\\frac$,<b>$_$\n" + ROWS), "--floor", "--claim", "n", "--plot", tmp_path / "fit.svg")
    assert run.returncode == 0
    assert "log(data / claim)" in (tmp_path / "fit.svg").read_text(encoding="utf-8")


def test_a_rate_is_read_in_any_variable():
    assert float(read_rate("sqrt(log(n)/n)")(1e4)) == pytest.approx((np.log(1e4) / 1e4) ** 0.5, rel=1e-14)
    assert read_rate("1")(5.0) == 1


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,c\n1.5,2,3\n", [], "--x and --y from a, b, c"),
        ("step,train_loss,val_loss\n1.5,2,3\n", [], "--x and --y from"),
        ("a,b\n" + ROWS, ["--y", "loss"], "no columns named loss; its columns are a, b"),
        ("a,b\n" + ROWS, ["--x", "a", "--y", "a"], "two different"),
        (ROWS, ["--x", "T"], "no header"),
        ("T,loss\n10,1.5\n20,diverged\n", [], "row 3: loss = diverged"),
        ('T,loss\n"1,000",1.5\n', [], "decimals or thousands"),
        ("lr,loss\n0.1,1\n0.2,2\n0.3,3\n0.4,4\n", [], "--no-log keeps these"),
        (ROWS, ["--claim", "T^-alpha"], "T and alpha"),
        (ROWS, ["--claim", "T.__class__"], "the claimed rate"),
        (ROWS, ["--claim", "1000 - T"], "must be positive"),
        (ROWS, ["--claim", "exp(exp(T))"], "the claimed rate"),
        (ROWS, ["--claim", "sqrt(-T)"], "no real value"),
        (ROWS, ["--plot", "fit.doc"], "must end in"),
        (ROWS, ["--plot", "no/such/folder/fit.png"], "No such file"),
        (ROWS, ["--from", 9, "--to", 3], "must be below"),
    ],
)
def test_bad_input_gets_one_line(cli, saved, text, options, message):
    run = cli("fit", saved(text), *options)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr
