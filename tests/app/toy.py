"""The command line with one small experiment. While the file $TOY_GATE exists, cells after the second wait."""

import os
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

from bigtheta.cli import main
from bigtheta.experiments import catalogue, readers
from bigtheta.experiments.record import Experiment, Parameter


def compute(values, cell, seed):
    while cell["k"] >= 2 and Path(os.environ.get("TOY_GATE", "no gate")).exists():
        time.sleep(0.02)
    x = np.random.default_rng([seed, cell["k"]]).standard_normal((200, 200))
    threads = max(pool["num_threads"] for pool in threadpool_info())
    return [{"k": np.int64(cell["k"]), "y": -float(values["T"]) * (x @ x.T).max(), "threads": threads}]


TOY = Experiment(
    "toy/sweep",
    "A toy",
    parameters=[
        Parameter("T", readers.number(above=0), "1", "A scale.", full="7", chosen=True),
        Parameter("the_label", lambda name, text: text, "λ", "Any text."),
        Parameter("data", readers.optional(readers.file), "none", "A file."),
    ],
    cells=lambda values: [{"k": k} for k in range(5)],
    compute=compute,
    summarise=lambda values, rows: [row | {"label": values["the_label"]} for row in rows],
    draw=lambda values, rows, figure: figure.text(0, 0, rows[0]["y"]),
    observe=lambda values, rows: [f"{len(rows)} rows"],
)

if __name__ == "__main__":
    catalogue.builtin = lambda: {TOY.name: TOY}
    main()
