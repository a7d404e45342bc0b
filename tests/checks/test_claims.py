"""Every claim of both papers, under pytest."""

import pytest

from bigtheta.checks import ledger
from bigtheta.checks.results import Evidence, Verdict
from bigtheta.checks.runner import check

CLAIMS = {name: entry.claim for name, entry in ledger.builtin().items()}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * claim.on_request) for name, claim in CLAIMS.items()]
)
def test_the_verdict_is_the_one_on_record(name):
    claim = CLAIMS[name]
    result = check(claim, mutate=claim.on_request)  # `make mutants` leaves these out
    assert result.verdict == claim.on_record, result.detail
    assert result.as_recorded, result.mutants
    assert (result.evidence is None) == (result.verdict in (Verdict.UNCHECKED, Verdict.UNDECIDED))
    if claim.correction:
        assert result.correction.verdict == Verdict.HOLDS, result.correction.detail
        assert result.detail, "a failing claim shows its counterexample"
    for part, finding in zip(claim.statement, result.parts, strict=True):
        if getattr(part, "derived", None) is not None and finding.verdict == Verdict.HOLDS:
            assert finding.evidence == Evidence.FORMAL, f"the numbers do not confirm what was derived for {part}"
    for derive in claim.derivations:
        assert derive().steps  # a step that is not proved cannot be built


@pytest.mark.parametrize("name", CLAIMS)
def test_what_a_claim_rests_on_exists_and_is_not_itself(name):
    assert name not in ledger.beneath(CLAIMS[name], CLAIMS)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("transfer/lem8", {"(u-1)/alpha"}),
        ("transfer/lem11", {"rho"}),
        ("transfer/cor12", {"rho"}),
        ("transfer/prop24", {"rho", "s"}),
        ("transfer/prop31", {"rho"}),
        ("continual/thm6", {"power", "log_power"}),
    ],
)
def test_fitted_exponents_agree_with_the_claimed_ones(name, figures):
    fits = [fit for fit in check(CLAIMS[name]).fits if fit.name in figures]
    assert {fit.name for fit in fits} == figures
    for fit in fits:
        assert fit.fitted == pytest.approx(fit.claimed, abs=1e-3), fit
        assert fit.error < 1e-3


def test_corollary_4_fails_at_the_values_that_a_simulation_gives():
    (identity, simulation) = check(CLAIMS["continual/cor4"]).parts
    assert (identity.verdict, identity.evidence) == (Verdict.FAILS, Evidence.EXACT)
    assert identity.counterexample == {"S": "1", "T": "2", "W": "1", "alpha": "1/2", "l": "1", "v_x": "1", "v_z": "1"}
    (mean,) = simulation.fits
    assert mean.claimed == pytest.approx(2.0412, abs=1e-4)
    assert mean.fitted == pytest.approx(1.434, abs=mean.error)
