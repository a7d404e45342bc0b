"""Figure 1a: the three gaps at a fixed horizon."""

from bigtheta.experiments.record import Experiment
from bigtheta.experiments.transfer import gaps, settings
from bigtheta.experiments.transfer.plotting import unchanged

fig1a = Experiment(
    "transfer/fig1a",
    "The gaps a, b and c against the width, at a fixed horizon",
    parameters=[*settings.MODEL, settings.FIXED, *settings.WIDTHS, settings.DRAWS, settings.ALL_RATES],
    cells=lambda values: [{"n": n, "T": values["T"]} for n in settings.ladder(values, "n")],
    compute=gaps.compute,
    summarise=unchanged,
    draw=lambda values, rows, figure: gaps.draw(values, rows, figure, f"T = {values['T']}"),
    observe=lambda values, rows: [gaps.slopes(rows), "The paper has −1/2 for a and b, and −1 for c."],
)
