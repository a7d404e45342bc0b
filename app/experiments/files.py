"""A sweep's results as the bytes of its figure and of its table."""

import csv
import io
from collections.abc import Sequence

from bigtheta.experiments.record import Row
from bigtheta.experiments.sweep import Sweep


def pictures(sweep: Sweep, summary: Sequence[Row]) -> dict[str, bytes]:
    """PNG and PDF. Neither holds a date, so equal results give equal files."""
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained")
    sweep.experiment.draw(sweep.values, summary, figure)
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=150)
    figure.set_layout_engine("none")  # the PNG has paid for the layout
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def table(summary: Sequence[Row]) -> bytes:
    """CSV with every column that any row has. Excel takes more than ASCII for UTF-8 only after a byte-order mark."""
    columns = list(dict.fromkeys(column for row in summary for column in row))
    text = io.StringIO()
    lines: list[Sequence[object]] = [columns, *([row.get(column) for column in columns] for row in summary)]
    csv.writer(text).writerows(map(_inert, line) for line in lines)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _inert(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
