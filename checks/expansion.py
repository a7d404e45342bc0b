"""`expand`: the leading terms of a formula in text, found in a worker process under a time limit."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from bigtheta.checks.results import Evidence
from bigtheta.checks.verification import SECONDS
from bigtheta.checks.worker import OutOfTime, Stopped, limited, usable_seconds

MAX_TERMS = 12
_SOFT = 0.6
"""The share of the time limit after which no further regime is begun."""


@dataclass(frozen=True)
class Regime:
    """The answer for some values of the parameters. Formulas are text that `verify` reads."""

    conditions: tuple[str, ...]
    """Alternatives, each of which can be given to `assume`; none if the answer holds throughout."""
    terms: tuple[str, ...] = ()
    remainder: str | None = None
    """What is left is O of this, and "0" if nothing is; None if there is no expansion."""
    evidence: Evidence | None = None
    diverges: bool = False
    reason: str = ""
    """Why it diverges, or why there is no answer."""
    argument: tuple[str, ...] = ()
    tested: str = ""
    """Where numbers agree with the expansion."""
    latex: str = ""

    @property
    def formula(self) -> str:
        rest = [f"O({self.remainder})"] if self.remainder not in (None, "0") else []
        return " + ".join([*self.terms, *rest]).replace(" + -", " - ") or "0"

    def rows(self) -> list[tuple[str, str]]:
        rows = [("if", "; or if ".join(self.conditions))]
        if self.remainder is None:
            return [*rows, ("diverges" if self.diverges else "unknown", self.reason)]
        caveat = ": a remainder is not bounded, and numbers confirm it" if self.evidence == Evidence.FORMAL else ""
        rows += [("equals", self.formula), ("evidence", f"{self.evidence}{caveat}")]
        return [
            *rows,
            *(("" if k else "because", step) for k, step in enumerate(self.argument)),
            ("tested", self.tested),
        ]


@dataclass(frozen=True)
class Expansion:
    """The answer on a formula in text."""

    text: str
    reading: str
    """How the text was understood."""
    regimes: tuple[Regime, ...]
    advice: str = ""
    latex: str = ""

    @property
    def answered(self) -> bool:
        """Whether some regime has an expansion, or every one is known to diverge."""
        return any(r.remainder is not None for r in self.regimes) or all(r.diverges for r in self.regimes)

    def __str__(self) -> str:
        blocks = [[("read as", self.reading)], *(regime.rows() for regime in self.regimes), [("", self.advice)]]
        texts = (
            "\n".join(f"{head:<9}{text}" if any(h for h, _ in rows) else text for head, text in rows if text)
            for rows in blocks
        )
        return ("\n\n" if len(self.regimes) > 1 else "\n").join(filter(None, texts))

    def _repr_latex_(self) -> str | None:
        return f"$${self.latex}$$" if self.latex else None


def expand(text: str, assume: str | Sequence[str] = (), *, terms: int = 1, timeout: float = SECONDS) -> Expansion:
    """Expand a formula such as "harmonic(n) as n -> oo". Text that cannot be read is a ValueError.

    `assume` holds conditions such as "alpha > 1". Where they leave the answer open, there is one regime for each case.
    """
    if not isinstance(text, str):
        raise ValueError(f"a formula must be text, not {type(text).__name__}")
    if not (isinstance(terms, int) and 1 <= terms <= MAX_TERMS):
        raise ValueError(f"terms = {terms!r}: must be a whole number from 1 to {MAX_TERMS}")
    assume, seconds = (assume,) if isinstance(assume, str) else tuple(assume), usable_seconds(timeout)
    try:
        return limited(_expand, text, assume, terms, time.time() + _SOFT * seconds, seconds=seconds)
    except Stopped as stop:
        late = f"no answer within {timeout:g} s; fewer terms, more assumptions or a longer time limit may give one"
        return Expansion(text, "", (Regime((), reason=late if isinstance(stop, OutOfTime) else str(stop)),))


def _expand(text: str, assume: tuple[str, ...], terms: int, deadline: float) -> Expansion:
    from bigtheta.checks.expansion_regimes import Expander

    return Expander(text, assume, terms).expansion(deadline)
