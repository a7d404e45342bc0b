"""Figure 1d: the best rate at infinite width approaches the stability edge. Nothing here is random."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from bigtheta.experiments.readers import count, several
from bigtheta.experiments.record import Experiment, Parameter, Row, Values
from bigtheta.experiments.transfer import settings
from bigtheta.experiments.transfer.plotting import column, style, unchanged
from bigtheta.numeric.inputs import show
from bigtheta.numeric.precision import context
from bigtheta.numeric.transfer.edge import leading_edge_gap, leading_log_loss
from bigtheta.numeric.transfer.power_law import PowerLaw

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _pair(name: str, text: str) -> tuple[Fraction, Fraction]:
    if text.count(":") != 1:
        raise ValueError(f"{name} = {show(text)}: must be alpha:beta, such as 2:1.25")
    alpha, beta = text.split(":")
    return settings.EXPONENT(name, alpha), settings.EXPONENT(name, beta)


def _compute(values: Values, cell: Row, seed: int) -> list[Row]:
    alpha, beta = values["pairs"][cell["pair"]]
    law, model = PowerLaw(alpha, beta), settings.model({**values, "alpha": alpha, "beta": beta})
    return [
        {
            **cell,
            "alpha": float(alpha),
            "beta": float(beta),
            "T": T,
            "eta": float(model.eta_opt(T)),
            "edge_gap": float(model.edge_gap(T)),
            "edge_gap_theory": leading_edge_gap(law, T),
            "log10_loss": float(context(15).log10(model.loss_opt(T))),
            "log10_loss_theory": leading_log_loss(law, T) / math.log(10),
        }
        for T in settings.ladder(values, "T")
    ]


def _label(alpha: Fraction, beta: Fraction) -> str:
    return f"α = {float(alpha):g}, β = {float(beta):g}"


def _draw(values: Values, rows: Sequence[Row], figure: "Figure") -> None:
    figure.set_size_inches(11, 4.2)
    rate, gap, loss = figure.subplots(1, 3, sharex=True)
    for pair, exponents in enumerate(values["pairs"]):
        T = [float(T) for T in column(rows, "T", pair=pair)]
        rate.plot(T, column(rows, "eta", pair=pair), label=_label(*exponents), **style(pair))
        for axes, name in ((gap, "edge_gap"), (loss, "log10_loss")):
            axes.plot(T, column(rows, name, pair=pair), **style(pair))
            axes.plot(T, column(rows, f"{name}_theory", pair=pair), color=style(pair)["color"], lw=1)
    rate.axhline(2, color="black", ls="--", lw=1, label="stability edge")
    rate.set(xscale="log", xlabel="horizon $T$", ylabel=r"best rate $\eta_{\infty,T}$", title="Infinite width")
    rate.legend(loc="lower right")
    gap.set(yscale="log", xlabel="horizon $T$", ylabel=r"$2 - \eta_{\infty,T}$", title="Lines: Eq. 3 with its constant")
    loss.set(xlabel="horizon $T$", ylabel=r"$\log_{10} L_{\infty,T}(\eta_{\infty,T})$")
    loss.set_title(r"Lines: $\Gamma(\rho)\,(4T)^{-\rho}/2\alpha$")


def _observe(values: Values, rows: Sequence[Row]) -> list[str]:
    def of(pair: int) -> str:
        T, gap, theory = (column(rows, name, pair=pair)[-1] for name in ("T", "edge_gap", "edge_gap_theory"))
        return (
            f"{_label(*values['pairs'][pair])}: at T = {T:g}, 2 − η is {gap:.5g}; its leading terms give {theory:.5g}."
        )

    below = sum(gap > 0 for gap in column(rows, "edge_gap"))
    return [f"η is below the edge at {below} of {len(rows)} points.", *map(of, range(len(values["pairs"])))]


fig1d = Experiment(
    "transfer/fig1d",
    "The best rate at infinite width against the horizon",
    parameters=[
        Parameter("pairs", several(_pair), "2:1.25,1.5:2,2:3,1.5:4", "α:β, between commas", chosen=True),
        settings.D,
        Parameter("T_min", count(1, 10**100), "1", "the least horizon", chosen=True),
        Parameter("T_max", count(1, 10**100), "1e5", "the greatest horizon", chosen=True),
        Parameter("T_count", count(2, 1000), "16", "horizons, evenly spaced in log T", chosen=True),
    ],
    cells=lambda values: [{"pair": pair} for pair in range(len(values["pairs"]))],
    compute=_compute,
    summarise=unchanged,
    draw=_draw,
    observe=_observe,
)
