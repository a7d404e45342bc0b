import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bigtheta.checks import Claim, Identity, ledger, runner
from bigtheta.numeric import extras

TRUE = "true = Claim('mine/true', 'True [bold]<&>', [Identity(x * (x + 1), x**2 + x)])\n"


def calling(name, body):
    return f"{name} = Claim('mine/{name}', 't', [Identity(quantity('f', numeric=lambda digits: {body}), 1)])\n"


def test_json_has_the_documented_fields(cli):
    run = cli("check", "continual/cor4", "continual/THM6", "continual/lemD.2[01]", "--json", "--mutants", "--seed", 5)
    document = json.loads(run.stdout)
    assert (run.returncode, document["format"], document["seed"]) == (0, 1, 5)
    assert {"sympy", "mpmath", "numpy", "bigtheta"} <= document["versions"].keys()
    cor4, thm6, *lemmas = document["results"]
    assert [lemma["id"] for lemma in lemmas] == ["continual/lemD.20", "continual/lemD.21"]
    assert (cor4["verdict"], cor4["evidence"], cor4["correction"]["verdict"]) == ("fails", "exact", "holds")
    assert (thm6["verdict"], thm6["correction"]) == ("holds", None)
    assert "continual/cor4" in thm6["fails_beneath"]
    assert thm6["fits"][1].keys() == {"name", "params", "claimed", "fitted", "error"}
    assert thm6["mutants"]["caught"] == thm6["mutants"]["tried"] > 0


def test_a_false_claim_of_a_user_exits_with_1_and_titles_stay_text(cli, claims_file):
    run = cli("check", claims_file(TRUE + "false = [Claim('mine/false', 'False', [Inequality(x, '<', 2)])]"))
    assert run.returncode == 1
    assert "True [bold]<&>" in run.stdout
    assert "at x = 2" in run.stdout


def test_a_claim_that_crashes_or_hangs_costs_only_its_own_verdict(cli, claims_file):
    text = calling("dies", "os._exit(3)") + calling("hangs", "time.sleep(600)") + calling("talks", "print('hi') or 1")
    run = cli("check", claims_file(text + TRUE + "print(1)"), "--json", "--timeout", 4, "--jobs", 2)
    dies, hangs, talks, true = json.loads(run.stdout)["results"]
    assert run.returncode == 1
    assert [r["verdict"] for r in (dies, hangs, talks, true)] == ["undecided", "undecided", "holds", "holds"]
    assert "crashed" in dies["detail"]
    assert "4 s" in hangs["detail"]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_ctrl_c_stops_the_workers_and_prints_what_was_decided(claims_file, tmp_path):
    marker = tmp_path / "worker"
    mark = f"__import__('pathlib').Path({str(marker)!r}).write_text(str(os.getpid()))"
    hang = f"time.sleep(0.5) or {mark} and time.sleep(600)"
    command = [sys.executable, "-m", "bigtheta", "check", claims_file(TRUE + calling("hangs", hang)), "--json", "-j1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        while process.poll() is None and not (marker.exists() and marker.read_text()):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        document = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, document["interrupted"]) == (130, True)
    assert [result["id"] for result in document["results"]] == ["mine/true"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(marker.read_text()), 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y = undefined", "claims.py, line 5: NameError"),
        ("y = (", "SyntaxError"),
        ("y = 1", "defines no claim"),
        (TRUE + TRUE.replace("true =", "twin ="), "two different claims"),
        ("c = Claim('c', 't', [Identity(x, x)], rests_on=['transfer/lem88'])", "did you mean transfer/lem8"),
    ],
)
def test_a_bad_claims_file_gets_one_line(cli, claims_file, text, message):
    run = cli("check", claims_file(text))
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr


def test_the_example_in_the_manual(cli, claims_file):
    page = (Path(__file__).parents[2] / "notes" / "your-claims.md").read_text(encoding="utf-8")
    run = cli("check", claims_file(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]), "--json", "--mutants")
    assert run.returncode == 0
    assert {result["verdict"] for result in json.loads(run.stdout)["results"]} == {"holds"}


def test_every_numbered_statement_is_listed(cli):
    ids = {claim["id"] for claim in json.loads(cli("list", "--json").stdout)["claims"]}
    numbers = {int(m[1]) for name in ids if (m := re.fullmatch(r"transfer/(?:thm|lem|cor|prop|rem)(\d+)", name))}
    assert numbers == set(range(1, 35))
    continual = ["thm3", "cor4", "lem5", "thm6", "thm7", "ex1", "table2", "recipe", "lemC.1", "corE.1", "remE.2"]
    continual += ["lemE.3", "lemE.4", *(f"lemD.{k}" for k in range(1, 22))]
    assert {f"continual/{name}" for name in continual} <= ids


def test_slow_claims_run_only_on_request(cli, claims_file):
    path = claims_file(TRUE + "slow = Claim('mine/slow', 't', [Identity(x, x)], slow=True)")
    assert "Left out as slow or needing an extra: 1." in cli("check", path).stdout
    document = json.loads(cli("check", path, "--thorough", "--json", "-j1").stdout)
    assert (len(document["results"]), document["left_out"]) == (2, [])
    entries = [ledger.Entry(claim, path) for claim in ledger.load(path).values()]
    assert ledger.by_default(entries, ["mine/*"]) == entries[:1]
    assert ledger.by_default(entries, ["mine/SLOW"]) == entries


def test_a_missing_extra_leaves_a_claim_undecided(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    result = runner.check(Claim("mine/mnist", "t", [Identity(1, 1)], extras=["mnist"]))
    assert result.verdict == "undecided"
    assert 'pip install ".[mnist]"' in result.detail
