"""Serve one lesson to this machine alone."""

import runpy
import socket
import sys
import tempfile
from pathlib import Path

import click

from bigtheta.lessons.catalogue import Lesson
from bigtheta.numeric.extras import missing

_LOOPBACK = "127.0.0.1"


def serve(lesson: Lesson, *, port: int | None, browser: bool) -> None:
    """Become `marimo run`, which shows no code, runs none from the page, and does not look for updates.

    It gets a copy of the notebook, since marimo may write beside one.
    """
    if reason := missing(["lessons"]):
        raise ValueError(f"a lesson {reason}")
    if port:
        try:
            socket.create_server((_LOOPBACK, port)).close()
        except OSError as error:
            raise ValueError(f"port {port} is in use or not allowed; leave --port out to take a free one") from error
    click.echo(f"Lesson {lesson.number}: {lesson.title}. Ctrl-C ends it.")
    with tempfile.TemporaryDirectory(prefix="bigtheta-") as folder:
        options = [
            "--host",
            _LOOPBACK,
            "--no-sandbox",
            *["--port", str(port)] * bool(port),
            *["--headless"] * (not browser),
        ]
        sys.argv = ["marimo", "run", str(lesson.copy_to(Path(folder))), *options]
        runpy.run_module("marimo", run_name="__main__")
