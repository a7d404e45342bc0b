import signal
import subprocess
import sys

import pytest

from bigtheta.cli import main


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def claims_file(tmp_path, monkeypatch):
    """Write a user's claims file, with the usual imports."""
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(text):
        path = tmp_path / "claims.py"
        header = (
            "import os, time\nimport sympy as sp\nfrom bigtheta.checks import *\nx = sp.Symbol('x', positive=True)\n"
        )
        path.write_text(header + text, encoding="utf-8")
        return path

    return write


@pytest.fixture(autouse=True)
def children_hear_ctrl_c():
    """A background job ignores SIGINT and its children inherit that; a handler goes back to the default in them."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)
