import pytest
import sympy as sp

from bigtheta.checks import Claim, Correction, Identity, Inequality, Rate, quantity
from bigtheta.checks.runner import check

x = sp.Symbol("x", positive=True)
f = quantity("f", x, numeric=lambda x, digits: x + 1)
EXACT, NUMERIC = Identity(x * (x + 1), x**2 + x), Rate(f, "~", x, x)
EXACTLY_FALSE, NUMERICALLY_FALSE = Identity(x, 2 * x), Rate(f, "o", x, x)
OPEN = Inequality((x - 10**6) ** 2, ">", 1)


@pytest.mark.parametrize(
    ("parts", "verdict", "evidence"),
    [
        ([EXACT, NUMERIC], "holds", "numeric"),
        ([EXACT, OPEN], "undecided", None),
        ([NUMERICALLY_FALSE, OPEN, EXACTLY_FALSE, NUMERIC], "fails", "exact"),
    ],
)
def test_the_worst_part_decides(parts, verdict, evidence):
    result = check(Claim("x", "x", parts))
    assert (result.verdict, result.evidence) == (verdict, evidence)


@pytest.mark.parametrize(
    ("printed", "corrected", "as_recorded"),
    [(EXACTLY_FALSE, EXACT, True), (EXACT, EXACT, False), (EXACTLY_FALSE, NUMERICALLY_FALSE, False)],
)
def test_a_known_error_must_fail_and_its_correction_hold(printed, corrected, as_recorded):
    claim = Claim("x", "x", [printed], correction=Correction("fix", [corrected], consequence="slip"))
    assert check(claim).as_recorded == as_recorded


@pytest.mark.parametrize(
    "build",
    [
        lambda: Claim("x", "x", []),
        lambda: Claim("x", "x", EXACT),
        lambda: Claim("x", "x", [EXACT], unchecked="why"),
        lambda: Rate(x, "theta", x, x),
        lambda: Rate(x, "O", x, x, 1),
    ],
)
def test_a_malformed_claim_is_refused(build):
    with pytest.raises(ValueError, match=r"x:|must be one of"):
        build()


@pytest.mark.parametrize(
    ("part", "verdict", "as_recorded"),
    [(EXACT, "undecided", True), (OPEN, "undecided", False), (EXACTLY_FALSE, "fails", False)],
)
def test_a_claim_with_something_left_open_never_holds(part, verdict, as_recorded):
    result = check(Claim("x", "x", [part], left_open="the rest needs their data"))
    assert (result.verdict, result.as_recorded) == (verdict, as_recorded)


def test_a_statistic_of_fixed_runs_is_statistical_evidence():
    mean = quantity("mean", numeric=lambda digits: 0.5, simulated=True)
    assert {check(Claim("x", "x", [Inequality(mean, "<", bound)])).evidence for bound in (0, 1)} == {"statistical"}
