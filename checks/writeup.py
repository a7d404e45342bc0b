"""What a report shows of a claim besides its verdict, as plain data."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain

from bigtheta.checks.claim import Claim
from bigtheta.checks.quantities import Quantity
from bigtheta.checks.results import Definition, WriteUp, WrittenDerivation, WrittenStep
from bigtheta.symbolic.derivation import Derivation
from bigtheta.symbolic.typeset import latex


def write_up(claim: Claim, source: str = "") -> WriteUp:
    """Its hypotheses, the quantities that it names, and its derivations after those that they need."""
    leaves = (leaf for part in claim.parts for side in part.sides for leaf in side.atoms(Quantity))
    named = {Definition(latex(leaf(*leaf.binding.arguments)), leaf.binding.meaning) for leaf in leaves}
    definitions = sorted((item for item in named if item.meaning), key=lambda item: item.latex.lstrip("\\").lower())
    derivations = dict.fromkeys(chain.from_iterable(map(_derivations, claim.derivations)))
    return WriteUp(claim.hypotheses, tuple(definitions), tuple(derivations), source)


@lru_cache(maxsize=256)
def _derivations(derive: Callable[[], Derivation]) -> tuple[WrittenDerivation, ...]:
    try:
        derivation = derive()
        steps = tuple(WrittenStep(step.why, step.latex(), step.status) for step in derivation.steps)
    except Exception as error:  # a user's derivation that breaks must not cost the verdict
        return (WrittenDerivation("A derivation that could not be built", f"{type(error).__name__}: {error}", ()),)
    needed = chain.from_iterable(map(_derivations, derivation.needs))
    return (*needed, WrittenDerivation(derivation.title, derivation.setting, steps))
