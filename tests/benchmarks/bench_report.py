"""The report on everything from saved results, each format in a fresh process. The goal is 30 s and 10 MB."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import best

COMMAND = [sys.executable, "-m", "bigtheta"]


def rows():
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "all.json")
        saved.write_bytes(subprocess.check_output([*COMMAND, "check", "--json"]))
        for suffix in ["html", "md", "tex"] + ["pdf"] * bool(shutil.which("pdflatex")):
            out = saved.with_suffix(f".{suffix}")
            seconds = best(lambda out=out: subprocess.check_output([*COMMAND, "report", saved, "--out", out]), 1)
            yield f"full report, {suffix}", seconds, None, None, None, f"{out.stat().st_size / 1e6:.1f} MB"
