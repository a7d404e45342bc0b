"""What a report shows of a claim besides its verdict, as plain data."""

from collections.abc import Callable, Iterable, Iterator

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
    return WriteUp(claim.hypotheses, tuple(definitions), tuple(dict.fromkeys(_derivations(claim.derivations))), source)


def _derivations(functions: Iterable[Callable[[], Derivation]]) -> Iterator[WrittenDerivation]:
    for derive in functions:
        try:
            derivation = derive()
            steps = tuple(WrittenStep(step.why, step.latex(), step.status) for step in derivation.steps)
        except Exception as error:  # a user's derivation that breaks must not cost the verdict
            yield WrittenDerivation("A derivation that could not be built", f"{type(error).__name__}: {error}", ())
            continue
        yield from _derivations(derivation.needs)
        yield WrittenDerivation(derivation.title, derivation.setting, steps)
