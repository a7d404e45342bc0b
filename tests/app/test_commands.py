import json
import subprocess
import sys

import pytest
import sympy as sp


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("eta_opt --alpha 2 --beta 1.25 --T 1e12 --digits 30", "1.99999999998330117486195301565"),
        ("bias_coefficient --alpha 2 --beta 5/4 --T 10", "5.29952611294"),
        ("loss --alpha 2 --beta 2 --d 2 --eta 1 --T 1 --digits 6", "0.0703125"),
        ("risk --alpha 0.5 --vx 2 --vz 0.5 --lam 10 --T 5", "1.41342083901938"),
        ("lambda_opt --alpha 0.6 --T 10 --signal 0 --teacher-var 0", "inf"),
        ("c --alpha 0.5 --lam 1 --digits 5", "0.10634"),
    ],
)
def test_eval(cli, arguments, value):
    assert cli("eval", *arguments.split()).stdout == value + "\n"
    assert json.loads(cli("eval", *arguments.split(), "--json").stdout)["value"] == value


@pytest.mark.parametrize("arguments", ["a --order 8", "c --at 0 --alpha 1", "b --at 0", "a^T", "B", "W", "D --order 0"])
def test_the_printed_series_is_the_one_in_json(cli, arguments):
    document = json.loads(cli("series", *arguments.split(), "--json").stdout)
    x = sp.Symbol(document["variable"])
    expected = sum(sp.sympify(term["coefficient"]) * x ** sp.sympify(term["power"]) for term in document["terms"])
    printed = cli("series", *arguments.split()).stdout.partition(" = ")[2].partition("+ O(")[0]
    assert sp.cancel(sp.sympify(" ".join(printed.split())) - expected) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("eval eta_opt --alpha 1 --beta 2 --T 5", "alpha = 1: must be a finite number above 1"),
        ("eval eta_opt --alpha 2 --beta 2 --T 0", "T = 0: must be a whole number from 1 to 1e100"),
        ("eval eta_opt --alpha nan --beta 2 --T 5", "alpha = nan"),
        ("eval sigma_eta --alpha 2 --beta 2 --T 5 --digits 31", "from 1 to 30"),
        ("eval risk --alpha 0.5 --lam 1 --T 2 --vz -1", "vz = -1: must be a finite number at least 0"),
        ("eval risk --alpha 0.5", "needs --lam, --T"),
        ("eval eta_opt --alpha 2 --beta 2 --T 5 --lam 1", "does not take --lam"),
        ("series a --alpha 2", "at most 1"),
        ("series a --order 1000", "100"),
        ("series", "NAME"),
        ("check transfer/thn1", "did you mean transfer/thm1"),
        ("check lem8", "did you mean transfer/lem8?"),
        ("check missing.py", "no such file"),
        ("experiment transfer/spectrm", "did you mean transfer/spectrum"),
        ("experiment transfer/spectrum", "--out"),
        ("experiment transfer/spectrum --out unused --T 0", "T = 0"),
        ("eval proxy_width --alpha 2 --beta 2 --T 5 --excess 1%", "needs --spectrum"),
        ("eval eta_distance --alpha 2 --beta 2 --d 9 --T 5 --n 9 --draws 5", "draws = 5"),
        ("check --jobs 0", "--jobs"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    run = cli(*arguments.split())
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr


@pytest.mark.parametrize("arguments", ["loss_opt --alpha 2 --beta 2 --T 9", "lambda_opt --alpha 0.5 --T 9"])
def test_eval_loads_neither_sympy_nor_matplotlib(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "bigtheta", "eval", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "mpmath" in imports
    assert "sympy" not in imports
    assert "matplotlib" not in imports
