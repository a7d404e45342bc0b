"""Two workers against one, as whole commands. It needs two idle cores."""

import tempfile

from timing import BIGTHETA, Row, process


def run(line, jobs):
    with tempfile.TemporaryDirectory() as out:
        return process(*BIGTHETA, *line.split(), "--jobs", jobs, *["--out", out] * line.startswith("experiment"))


def rows():
    for line, goal, remark in (
        ("check", 1.7, ""),
        ("experiment continual/fig2 --full", 1.7, ""),
        ("experiment continual/fig2", None, "a short sweep: starting and drawing are not shared"),
    ):
        (one, _), (two, peak) = run(line, 1), run(line, 2)
        yield Row(f"`bigtheta {line}`, two workers", two, "one worker", one, goal, remark, peak)
