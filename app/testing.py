"""Assertions for a user's own test suite."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from bigtheta.checks.verification import SECONDS, Verification, verify


def assert_holds(claim: str, assume: str | Sequence[str] = (), *, timeout: float = SECONDS) -> Verification:
    """Pass only if the claim holds: one that is undecided fails the test too. The message shows the evidence."""
    __tracebackhide__ = True
    return _passed(verify(claim, assume, timeout=timeout))


def assert_rate(function: Callable[[Any], Any], rate: str, *, upto: float = 1e6) -> Verification:
    """Pass only if a function has a rate, such as "Theta(n*log(n)) as n -> oo" or "~ x**2/2 as x -> 0".

    It is called here, about a dozen times, with whole numbers up to `upto`, or with floats down to 1/upto. Its values
    must be free of noise; `fit_rate` is for those that are not.
    """
    __tracebackhide__ = True
    from bigtheta.checks import Claim, Rate, quantity
    from bigtheta.checks.runner import check
    from bigtheta.numeric.inputs import real
    from bigtheta.symbolic.text.statement import read_comparison

    read = read_comparison(rate, left=False)
    if others := read.rate.free_symbols - {read.variable}:
        raise ValueError(f"the rate has the free parameter {min(map(str, others))}: give it a value")
    top = float(real("upto", upto, at_least=100, at_most=10**300))

    def value(size: int | Fraction, digits: int) -> Any:
        return function(size if read.to else float(size))

    f = quantity("f", read.variable, numeric=value, max_digits=15)
    part = Rate(f + read.expr, read.relation, read.rate, read.variable, read.to, upto=top)
    return _passed(Verification.of(check(Claim("f", rate, [part])), f"f is {getattr(function, '__name__', function)}"))


def _passed(verification: Verification) -> Verification:
    __tracebackhide__ = True
    if not verification:
        raise AssertionError(f"the claim is not established\n{verification}")
    return verification
