import csv
import json

import numpy as np
import pytest

from bigtheta import Spectrum
from bigtheta.experiments.spectrum_file import read_spectrum

MODES = [[2.5, 1.0], [0.125, 0.004]]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        if isinstance(content, np.ndarray):
            np.save(path := tmp_path / "modes.npy", content)
        else:
            (path := tmp_path / "modes.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        "2.5,1\n0.125,4e-3",
        "\ufeffEigenvalue,WEIGHT\r\n2.5,1\r\n\r\n,\r\n1/8,0.004\r\n",
        "Eigenvalue, weight of layer 3\n\nb²;λ\n1;2,5\n0,004;0,125\n",
        'k,"Target weight",eigenvalues (raw),note\n1,1,"2,5",top\n2,0.004,"0,125"\n',
        "# weight eigenvalue\n1.0e+00  2.5\n4.0e-03 0.125\n",
        "My spectrum\t\n2,5\t1\n0,125\t0,004\n",
        np.array([(1, 2.5), (0.004, 0.125)], dtype=[("weight", "f4"), ("eigenvalue", "f8")]),
    ],
)
def test_files_as_people_save_them(saved, content):
    assert read_spectrum(saved(content)) == Spectrum(*zip(*MODES, strict=True))


def test_an_array_may_lie_either_way(saved):
    modes = np.array([*MODES, [0, 3]])
    assert read_spectrum(saved(modes)) == read_spectrum(saved(modes.T)) == Spectrum(*modes.T)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("eigenvalue,weight\n1,1\n\n-2,1", "row 4: eigenvalue = -2.0"),
        ("1.5,1\n2,NaN", "row 2: weight = nan"),
        ("1.5,1\n2", "row 2: weight is missing"),
        ("oops,1\n2.5,1", "row 1: eigenvalue = oops"),
        ("1.5,1\n#N/A,1", "row 2: eigenvalue = #N/A"),
        ("eigenvalue,weight\n2,5,0,5", "row 2 has 4 values"),
        ("eigenvalue;weight\n1,250;1", "decimals or thousands"),
        ("eigenvalue;weight\n1,25;1\n1.5;1", "one decimal mark"),
        ("0,5\n0,25\n", "one number with a decimal comma"),
        ("b,a\n1.5,2", "nor a known header"),
        ("1.5,2\nweight,eigenvalue\n1,2", "numbers above the header"),
        ("eigenvalue,weight\n", "no numbers"),
        ("1.5,1".encode("utf-16"), "UTF-8"),
        (np.array([[1, 1], [2, 1], [3, -1]]), "row 3 (index 2): weight = -1"),
        (np.array([[1, None]] * 3), "plain numbers"),
        (np.ones((3, 2), complex), "real numbers"),
        (np.ones((2, 2)), "rows or columns"),
        (np.ones(3), "shape"),
    ],
)
def test_a_bad_file_gets_one_line(cli, saved, content, message):
    run = cli("eval", "eta_opt", "--spectrum", saved(content), "--T", 1)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr


def test_eval_and_the_experiment_agree(cli, saved, tmp_path):
    options = "--spectrum", saved("eigenvalue,weight\n0.5,2\n1,1"), "--T", 1
    assert cli("eval", "eta_opt", *options, "--digits", 4).stdout == "1.333\n"
    width = json.loads(cli("eval", "proxy_width", *options, "--excess", "1%", "--json").stdout)
    distance = cli("eval", "eta_distance", *options, "--n", 50)
    assert width["method"] == "simulation"
    assert "by simulation" in distance.stderr
    run = cli("experiment", "transfer/spectrum", *options, "--n", 50, "--out", tmp_path, "-j1")
    assert f"at most {distance.stdout.strip()} " in run.stdout
    rows = csv.DictReader((tmp_path / "transfer-spectrum.csv").read_text(encoding="utf-8").splitlines())
    assert {row["quantity"]: row["value"] for row in rows}["proxy_width"] == width["value"]


def test_the_experiment_says_when_no_proxy_is_wide_enough(cli, saved, tmp_path):
    path = saved("eigenvalue,weight\n5,0\n1,1\n0.5,1")
    run = cli("experiment", "transfer/spectrum", "--spectrum", path, "--n", 9, "--draws", 100, "--out", tmp_path, "-j1")
    assert "no width up to 1e12" in run.stdout
