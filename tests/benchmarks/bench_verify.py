"""`verify` on the labelled claims, as a user calls it, and the judge beside `sympy.limit`."""

import statistics
import time
from pathlib import Path

import sympy as sp
from sympy.core.cache import clear_cache
from timing import Row

from bigtheta import verify
from bigtheta.checks.judges import judge
from bigtheta.checks.verification import Line
from bigtheta.symbolic.patience import patience

CLAIMS = Path(__file__).parents[1] / "reference" / "own_claims"
VERDICTS = {"true": "holds", "false": "fails"}


def labelled(*names):
    rows = [row.split("  # ") for name in names for row in (CLAIMS / f"{name}.txt").read_text("utf-8").splitlines()]
    return [(row[0], VERDICTS.get(row[1].split(":")[0])) for row in rows if len(row) == 2]


def timed(function, argument):
    start = time.perf_counter()
    return function(argument), time.perf_counter() - start


def by_sympy(part):
    try:
        with patience(2, TimeoutError()):
            limit = sp.limit(part.lhs / part.rate, part.variable, part.to)
            zero, infinite = limit == 0, limit in (sp.oo, -sp.oo)
            if not (infinite or limit.is_comparable):
                return "undecided"
    except Exception:
        return "undecided"
    true = {"~": limit == 1, "O": not infinite, "o": zero, "Omega": not zero, "Theta": not (zero or infinite)}
    return "holds" if true[part.relation] else "fails"


def rows():
    families = sorted({path.stem for path in CLAIMS.glob("*.txt")} - {"parametric", "hard"})
    verify("n ~ n + 1 as n -> oo")
    runs = [(truth, *timed(verify, text)) for text, truth in labelled(*families)]
    right = sum(answer.verdict == truth for truth, answer, _ in runs)
    undecided = sum(answer.verdict == "undecided" for _, answer, _ in runs)
    seconds = [each for *_, each in runs]
    remark = (
        f"{right} right, {len(runs) - right - undecided} wrong, {undecided} undecided; slowest {max(seconds):.1f} s"
    )
    yield Row(f"`verify()`, median of {len(runs)} claims, worker started", statistics.median(seconds), remark=remark)

    claims, both, ours_right = labelled("gruntz", "special_function"), [], 0
    for text, truth in claims:
        part, found = Line(text).claim().statement[0], []
        for route in (lambda part: judge(part).verdict, by_sympy):
            clear_cache()
            found.append(timed(route, part))
        ours_right += found[0][0] == truth
        if all(verdict == truth for verdict, _ in found):
            both.append([each for _, each in found])
    ours, theirs = (statistics.geometric_mean(column) for column in zip(*both, strict=True))
    remark = f"geometric mean on the {len(both)} of {len(claims)} that both get right; we get {ours_right}"
    yield Row("the judge on closed formulas, with its cross-check", ours, "`sympy.limit`", theirs, remark=remark)
