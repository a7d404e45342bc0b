import signal
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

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


@pytest.fixture
def page(program):
    """A page in headless Chromium. `page.requests` has each address that it asked for, and `page.errors` its errors."""
    path = program("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=["--disable-quic"]).new_page()
        page.requests, page.errors = [], []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        yield page
