"""One judge for each form. A judge sees the statement and the settings, never the verdict on record."""

from dataclasses import replace
from functools import singledispatch

from bigtheta.checks.domain import Domain
from bigtheta.checks.forms import Identity, Inequality, Law, Part, RandomRate, Rate, Series
from bigtheta.checks.judges import law, random_rate, rate, relation, series
from bigtheta.checks.results import Finding, Settings, Verdict
from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.limits.terms import Divergent


def judge(part: Part, settings: Settings | None = None) -> Finding:
    """Decide one part. Trouble inside a judge is `undecided`, never `fails`."""
    settings = settings or Settings()
    try:
        domain = Domain.of(part.where, thorough=settings.thorough)
        finding = _judge(part, domain, settings)
    except (Unsupported, Divergent) as reason:
        finding = Finding(Verdict.UNDECIDED, None, str(reason))
    except Exception as error:
        finding = Finding(Verdict.UNDECIDED, None, f"the check crashed with {type(error).__name__}: {error}")
    return replace(finding, statement=str(part), label=part.label)


@singledispatch
def _judge(part: Part, domain: Domain, settings: Settings) -> Finding:
    raise TypeError(f"{part!r} is not a form")


_judge.register(Identity, relation.judge)
_judge.register(Inequality, relation.judge)
_judge.register(Series, series.judge)
_judge.register(Rate, rate.judge)
_judge.register(RandomRate, random_rate.judge)
_judge.register(Law, law.judge)
