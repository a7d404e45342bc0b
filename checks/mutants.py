"""False neighbours of a true part, to show that its judge can say `fails`.

A mutant is false whenever the original is true. None touches a constant inside O or Θ, or a hypothesis.
"""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from bigtheta.checks.forms import Identity, Inequality, Law, Part, RandomRate, Rate, Series
from bigtheta.checks.judges import judge, law, random_rate
from bigtheta.checks.judges.sampling import tolerance
from bigtheta.checks.quantities import exact_number
from bigtheta.checks.results import Finding, Settings, Verdict
from bigtheta.symbolic.algebra.ratio import Expr

_PERCENT, _SHIFT = sp.Rational(1, 100), sp.Rational(1, 50)


def mutants(part: Part, finding: Finding, settings: Settings) -> Iterator[Part]:
    """The mutants of a part that holds; `finding` tells how much room a bound has."""
    match part:
        case Identity():
            yield from _identity(part, settings)
        case Inequality():
            yield replace(part, relation=">" if part.relation in ("<", "<=") else "<")
        case Series():
            yield from _series(part, finding, settings)
        case Rate():
            yield from _rate(part, finding)
        case RandomRate():
            yield from _random_rate(part, finding)
        case Law():
            yield from _law(part, settings)


def _identity(part: Identity, settings: Settings) -> Iterator[Identity]:
    """Each term of the right side 1% larger, unless that term is zero throughout."""
    terms = [t for t in sp.Add.make_args(part.rhs) if not _holds(replace(part, lhs=t, rhs=0 * t), settings)]
    for term in terms:
        yield replace(part, rhs=part.rhs + _PERCENT * term)
    if not terms:
        yield replace(part, rhs=part.rhs + _PERCENT * (sp.OneMatrix(*part.rhs.shape) if part.rhs.is_Matrix else 1))


def _series(part: Series, finding: Finding, settings: Settings) -> Iterator[Series]:
    for term in sp.Add.make_args(part.terms):
        if not _holds(replace(part, lhs=term, terms=0), settings):  # a term within the remainder is free to change
            yield replace(part, terms=part.terms + _PERCENT * term)
    if finding.slack is not None:
        power = sp.Rational(round(2 * finding.slack), 2) + (-1 if part.to == sp.oo else 1)
        yield replace(part, remainder=part.remainder * part.variable**power)


def _rate(part: Rate, finding: Finding) -> Iterator[Rate]:
    x, part = part.variable, replace(part, derived=None)
    large = x if part.to == sp.oo else 1 / x
    factors: list[Expr] = []
    if part.relation in ("~", "Theta"):
        factors = [large**_SHIFT, large**-_SHIFT, sp.log(large), 1 / sp.log(large)]
        factors += [1 + _PERCENT] if part.relation == "~" else []
    elif finding.slack is not None:
        past = _SHIFT if part.relation == "Omega" else -_SHIFT
        factors = [x ** _rounded(finding.slack) * large**past]
    for factor in factors:
        yield replace(part, rate=part.rate * factor)


def _random_rate(part: RandomRate, finding: Finding) -> Iterator[RandomRate]:
    shift = 2 * exact_number(random_rate.SLOPE)
    powers = [shift, -shift] if part.relation == "Theta" else [_rounded(finding.slack or 0) - shift]
    for power in powers:
        yield replace(part, rate=part.rate * part.variable**power)


def _law(part: Law, settings: Settings) -> Iterator[Law]:
    def twice(default: float) -> Expr:
        return 2 * exact_number(tolerance(default, settings))

    if part.variance is not None:
        yield replace(part, mean=part.mean + twice(law.CENTRE) * sp.sqrt(part.variance))
        yield replace(part, variance=part.variance * sp.exp(twice(law.VARIANCE)))
    elif part.mean != 0:
        yield replace(part, mean=part.mean / (1 + twice(law.MEAN)))
    else:  # E[X] = 0 makes E[X + k|X|] positive
        yield replace(part, lhs=part.lhs + 2 * twice(law.CENTRE) * abs(part.lhs))


def _holds(part: Part, settings: Settings) -> bool:
    return judge(part, settings).verdict == Verdict.HOLDS


def _rounded(power: float) -> Expr:
    return sp.Rational(round(power * 1000), 1000)
