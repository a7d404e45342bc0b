"""Figure 1b: the three gaps while the horizon grows with the width."""

import math
from collections.abc import Sequence

from bigtheta.experiments.record import Experiment, Row, Values
from bigtheta.experiments.transfer import gaps, settings
from bigtheta.experiments.transfer.plotting import column, described_horizon, unchanged
from bigtheta.numeric.transfer.power_law import PowerLaw
from bigtheta.numeric.transfer.widths import chi


def _observe(values: Values, rows: Sequence[Row]) -> list[str]:
    exponent = chi(PowerLaw(values["alpha"], values["beta"]).rho)
    power = exponent * values["gamma"] * 2 - 1
    ratios = [
        exponent * math.log10(T) - math.log10(n) / 2 for n, T in zip(column(rows, "n"), column(rows, "T"), strict=True)
    ]
    fate = "it does not tend to 0, so Theorem 4 does not apply"
    if power < 0:
        decades = 2 * exponent * math.log10(values["C"]) / -power
        fate = "it tends to 0" + (f", and passes 1 near n = 1e{decades:.0f}" if decades >= 1 else "")
    return [
        gaps.slopes(rows),
        "The paper says that the growing horizon alters c's exponent, which is −1 at a fixed one.",
        f"T^χ/√n of condition (4) lies between 10^{min(ratios):.2f} and 10^{max(ratios):.2f} here; {fate}.",
    ]


fig1b = Experiment(
    "transfer/fig1b",
    "The gaps a, b and c against the width, as the horizon grows with it",
    parameters=[
        *settings.MODEL,
        settings.C,
        settings.GAMMA,
        settings.ROUNDING,
        *settings.WIDTHS,
        settings.DRAWS,
        settings.EDGE_RATES,
    ],
    cells=lambda values: [{"n": n, "T": settings.horizon(values, n)} for n in settings.ladder(values, "n")],
    compute=gaps.compute,
    summarise=unchanged,
    draw=lambda values, rows, figure: gaps.draw(values, rows, figure, described_horizon(values)),
    observe=_observe,
)
