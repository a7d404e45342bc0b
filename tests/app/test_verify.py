import json
import math
import subprocess
import sys

import pytest

from bigtheta import verify
from bigtheta.testing import assert_holds, assert_rate

BIAS = "Sum(lam^2*k^-beta/(k^-alpha + lam)^2, (k, 1, oo))"
FILE = """# Claims of mine
harmonic(n) - log(n) = Theta(1) as n -> oo  # Euler

Sum(k^-a, (k, 1, n)) = O(1) as n -> oo assuming a > 1
n/log(n) = Theta(n) as n -> oo
"""


def test_an_answer_is_true_only_if_the_claim_holds():
    answer = verify("harmonic(n) - log(n) = Theta(1) as n -> oo")
    assert (answer.verdict, answer.evidence, bool(answer)) == ("holds", "exact", True)
    assert answer.reading.endswith("where n is an integer")
    assert answer.argument
    assert not verify("x^a = O(x) as x -> oo")


def test_a_false_claim_comes_with_what_is_missing():
    answer = verify(f"{BIAS} = O(lam^2) as lam -> 0", assume=["alpha = 2", "beta = 5"])
    assert answer.verdict == "fails"
    assert "a factor log(1/lam) is missing" in answer.detail


def test_a_missing_assumption_is_named_and_settles_the_claim():
    claim = f"{BIAS} = Theta(lam^2) as lam -> 0 assuming alpha > 1, beta > 1"
    answer = verify(claim)
    assert answer.verdict == "undecided"
    missing = answer.detail.removeprefix("an assumption is missing, such as ").partition(":")[0]
    assert verify(claim, missing).verdict == "holds"


def test_a_numeric_verdict_names_its_range():
    answer = verify("Sum(1/(k^k + n^(1/k)), (k, 1, oo)) = o(1) as n -> oo")
    assert (answer.verdict, answer.evidence) == ("holds", "numeric")
    assert answer.tested.startswith("n from ")
    assert "no proof" in str(answer)


def test_a_divergent_sum_is_said_to_diverge():
    answer = verify("Sum(1/(k + x), (k, 1, oo)) = O(1) as x -> oo")
    assert answer.verdict == "undecided"
    assert "diverges" in answer.detail


def test_the_time_limit_gives_undecided():
    answer = verify("Sum(k^-2*exp(-t/k^3), (k, 1, oo)) = O(1) as t -> oo", timeout=0.001)
    assert (answer.verdict, answer.evidence) == ("undecided", None)
    assert "no answer within 0.001 s" in answer.detail


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("-harmonic(n) - besselj(0, n) ~ -log(n)", 0),
        ("n = o(n)", 1),
        ("n^a = O(n)", 3),
        ("n.real = O(n)", 2),
        ("9**9**9**9 ~ n", 2),
    ],
)
def test_exit_codes(cli, claim, code):
    run = cli("verify", f"{claim} as n -> oo", "--json")
    assert run.returncode == code
    if code == 2:
        assert (run.stdout, run.stderr.count("\n")) == ("", 1)
    else:
        fields = {
            "format",
            "claim",
            "reading",
            "verdict",
            "evidence",
            "detail",
            "argument",
            "tested",
            "fits",
            "seconds",
        }
        assert json.loads(run.stdout).keys() == fields


def test_the_calling_process_does_not_load_sympy():
    code = "import sys, bigtheta; assert bigtheta.verify('x ~ x + 1 as x -> oo'); assert 'sympy' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("claim", ["log(n)^10 = o(n^0.1) as n -> oo", "x^a + x ~ x as x -> oo assuming a < 1"])
def test_the_ratio_is_drawn(cli, tmp_path, claim):
    assert cli("verify", claim, "--plot", tmp_path / "ratio.svg").returncode == 0
    assert "<path" in (tmp_path / "ratio.svg").read_text("utf-8")


def test_a_file_is_judged_and_goes_to_a_report(cli, tmp_path):
    (path := tmp_path / "mine.txt").write_text(FILE, encoding="utf-8-sig", newline="\r\n")
    run = cli("verify", path, "--json")
    verdicts = {result["id"]: result["verdict"] for result in json.loads(run.stdout)["results"]}
    assert (run.returncode, verdicts) == (1, {"mine:2": "holds", "mine:4": "holds", "mine:5": "fails"})
    (saved := tmp_path / "saved.json").write_text(run.stdout, encoding="utf-8")
    for source in (path, saved):
        cli("report", source, "--out", out := tmp_path / f"{source.stem}.md")
        assert "too many" in out.read_text("utf-8")


def test_a_bad_line_is_named(cli, tmp_path):
    (path := tmp_path / "mine.txt").write_text(FILE + "n ~ open(n) as n -> oo", encoding="utf-8")
    run = cli("verify", path)
    assert run.returncode == 2
    assert "mine.txt, line 6: at position 5: 'open' is not a known function" in run.stderr


def test_assertions_show_their_evidence():
    assert_holds("Sum(k^-a, (k, 1, n)) = O(1) as n -> oo", "a > 1")
    assert_rate(lambda n: math.lgamma(n + 1), "Theta(n*log(n)) as n -> oo", upto=1e100)
    assert_rate(lambda n: sum(k**-0.5 for k in range(1, n + 1)), "~ 2*sqrt(n) as n -> oo", upto=1e5)
    assert_rate(math.expm1, "~ x as x -> 0")
    with pytest.raises(AssertionError, match=r"a factor log\(n\) is missing"):
        assert_holds("harmonic(n) = O(1) as n -> oo")
    with pytest.raises(AssertionError, match=r"(?s)fails \(numeric.*a factor log\(n\) is missing.*n from"):
        assert_rate(lambda n: (n + 3) * math.log(n), "O(n) as n -> oo")


def test_pytest_collects_claims_files_on_request(tmp_path):
    (tmp_path / "my_claims.txt").write_text(FILE, encoding="utf-8")
    (tmp_path / "my_claims.py").write_text(
        "from bigtheta.checks import *\nc = Claim('mine/one', 't', [Identity(1, 1)])", encoding="utf-8"
    )

    def run(*options):
        command = [sys.executable, "-m", "pytest", "-q", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout

    assert "no tests ran" in run()
    output = run("--bigtheta")
    assert "1 failed, 3 passed" in output
    assert "the rate has a factor log(n) too many" in output


@pytest.mark.parametrize("command", ["verify", "expand"])
def test_a_mistyped_option_is_not_read_as_a_formula(cli, command):
    assert "--json" in cli(command, "--jsn", "n ~ n as n -> oo").stderr
    assert "Usage" in cli(command, "-h").stdout
