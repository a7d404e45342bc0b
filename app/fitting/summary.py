"""A fit in words, and as the fields of a JSON document."""

import math
import textwrap
from dataclasses import asdict
from typing import Any

from bigtheta.fitting.measurements import Measurements
from bigtheta.numeric.fit import RateFit
from bigtheta.numeric.fitting.ambiguity import Ambiguity

_TERMS = {"power": "p", "log_power": "q", "constant": "C", "floor": "floor"}
_OF_CLAIM = ("outcome", "reason", "drift", "drift_interval")


def form(fit: RateFit, data: Measurements) -> str:
    x = _variable(data)
    return f"{data.y_name} ≈ {'floor + ' * (fit.floor is not None)}C {x}^p{f' log^q {x}' * (fit.log_power is not None)}"


def lines(fit: RateFit, data: Measurements, claim: str | None) -> list[str]:
    extent = f"{len(data.x):,} rows with {data.x_name} from {data.x.min():.6g} to {data.x.max():.6g}"
    table = [f"{form(fit, data)}, from {extent}", "", f"{'':7}{'estimate':14}95% interval"]
    for name, letter in _TERMS.items():
        if (value := getattr(fit, name)) is not None:
            low, high = getattr(fit, f"{name}_interval")
            digits = _digits(value, high - low)
            table.append(f"{letter:7}{value:<14.{digits}g}{low:.{digits}g} to {high:.{digits}g}")
    said = []
    if fit.claim:
        low, high = fit.claim.drift_interval
        said.append(
            f"Claimed rate {claim}: {fit.claim.outcome}. {fit.claim.reason.capitalize()}. The ratio goes like "
            f"{_variable(data)} to a power between {low:.2g} and {high:.2g}."
            + " That is evidence on this range, and no proof."
            * (fit.claim.outcome == "consistent")
        )
    if fit.ambiguity:
        said.append(doubt(fit.ambiguity, _variable(data), float(data.x.max())))
    said += [*fit.notes, *left_out(data)]
    return table + [line for text in said for line in ("", textwrap.fill(text, 100))]


def left_out(data: Measurements) -> list[str]:
    return [
        f"Left out {f'{rows.count:,} rows, from ' * (rows.count > 1)}row {rows.first_row}: {rows.reason}."
        for rows in data.left_out
    ]


def doubt(ambiguity: Ambiguity, x: str, largest: float) -> str:
    """That the range cannot tell these rates apart, and what would."""
    first, *others = (_rate(x, p, q) for p, q in ambiguity.rates)
    text = f"This range cannot tell {first} from {' or '.join(others)}."
    cures = []
    if (more := ambiguity.more_decades) is not None:
        reach = math.ceil(math.log10(largest) + more)
        cures.append(f"about {more:g} more decade{'s' * (more != 1)} of {x} (up to 1e{reach})")
    if ambiguity.times_the_rows < 1e6:
        times = float(f"{max(ambiguity.times_the_rows, 1.1):.2g}")
        cures.append(f"about {times:,g} times as many independent rows on this range")
    return (
        f"{text} At this scatter that takes {', or '.join(cures)}." if cures else f"{text} Nor would 100 more decades."
    )


def fields(fit: RateFit, data: Measurements, claim: str | None) -> dict[str, Any]:
    found = {
        "x": data.x_name,
        "y": data.y_name,
        "rows": len(data.x),
        "range": [float(data.x.min()), float(data.x.max())],
        "left_out": [*map(asdict, data.left_out)],
        **{key: getattr(fit, key) for name in _TERMS for key in (name, f"{name}_interval")},
        "lack_of_fit": fit.lack_of_fit,
        "ambiguity": fit.ambiguity and asdict(fit.ambiguity),
        "claim": fit.claim and {"rate": claim, **{key: getattr(fit.claim, key) for key in _OF_CLAIM}},
        "notes": fit.notes,
    }
    return {key: _finite(value) for key, value in found.items()}


def _finite(value: Any) -> Any:
    """JSON has no infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_finite, value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _variable(data: Measurements) -> str:
    return data.x_name if data.x_name.isidentifier() else f"({data.x_name})"


def _rate(x: str, p: float, q: int) -> str:
    logarithm = f"log{f'^{abs(q)}' * (abs(q) > 1)} {x}"
    return f"{x}^{p:.2f}" + (f" {logarithm}" if q > 0 else f"/{logarithm}" if q else "")


def _digits(value: float, width: float) -> int:
    """Enough to show two of the interval's width."""
    return min(10, 3 + int(math.log10(abs(value) / width))) if 0 < width < abs(value) < math.inf else 3
