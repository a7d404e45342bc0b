import importlib
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bigtheta.lessons import catalogue
from bigtheta.numeric import extras

needs_marimo = pytest.mark.skipif(bool(extras.missing(["lessons"])), reason=f"it {extras.missing(['lessons'])}")
PATIENCE = 90_000
DRAWN_TEXT = """function drawn(node) {
    if (node.nodeType !== Node.TEXT_NODE) {
        if (node.matches?.("annotation")) return "";
        return [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].map(drawn).join("");
    }
    const range = document.createRange();
    range.selectNode(node);
    return range.getClientRects().length ? node.data : "";
}"""


@pytest.fixture
def served():
    """Start `bigtheta lessons N` on a free port of the loopback, and end it with Ctrl-C."""
    servers = []

    def start(number):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [sys.executable, "-m", "bigtheta", "lessons", str(number), "--no-browser", "--port", str(port)]
        servers.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL))
        for _ in range(PATIENCE // 100):
            with socket.socket() as probe:
                if servers[-1].poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.1)
        return f"http://127.0.0.1:{port}/"

    yield start
    for server in servers:
        server.send_signal(signal.SIGINT)
        try:
            server.wait(20)
        finally:
            server.kill()


def opened(page, address):
    """Nothing is given away before the prediction, and all is typeset after it."""
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.get_by_text("Choose an answer to go on").wait_for()
    assert page.get_by_role("slider").count() == 0
    page.get_by_role("radio").first.click()
    expect(page.locator("img[src^='data:image/png']")).to_have_count(2, timeout=PATIENCE)
    page.get_by_role("heading", name="Go further").wait_for()
    expect(page.locator("marimo-tex:visible:not(:has(.katex))")).to_have_count(0, timeout=PATIENCE)
    assert page.locator(".katex:visible").count() > 10
    assert page.locator(".katex-error").count() == 0
    text = page.locator("body").evaluate(DRAWN_TEXT)
    assert "Exercises" in text
    assert not re.search(r"[$\\]|\|\|[(\[]", text)


def stayed_at_home(page, address):
    return not [url for url in page.requests if not url.startswith((address, "data:", f"blob:{address}"))]


@needs_marimo
def test_a_student_works_through_a_lesson(page, served):
    package = Path(catalogue.__file__).parent

    def files():
        return {path for path in package.rglob("*") if "__pycache__" not in path.parts}

    before, address = files(), served(2)
    opened(page, address)
    expect(page.get_by_text("The answer is: A hair below the edge")).to_be_visible()

    picture = page.locator("img[src^='data:image/png']").first
    old = picture.get_attribute("src")
    page.get_by_role("slider").first.press("End")
    expect(picture).not_to_have_attribute("src", old, timeout=PATIENCE)

    box, said = page.get_by_placeholder("Type a formula").first, page.locator("p[role=status]")
    for text, reply in (("1/lambda", "Not yet"), ("<img src=x> $a$ **b**", "'<'|'\\$'"), ("4/(λ + λ)", "Right")):
        box.fill(text)
        box.press("Enter")
        expect(said).to_contain_text(re.compile(reply), timeout=PATIENCE)
    assert stayed_at_home(page, address)
    assert page.errors == []
    assert files() == before


@needs_marimo
@pytest.mark.slow
@pytest.mark.parametrize("lesson", catalogue.LESSONS, ids=lambda lesson: lesson.name)
def test_every_lesson_in_a_browser(page, served, lesson):
    opened(page, address := served(lesson.number))
    assert stayed_at_home(page, address)
    assert page.errors == []


@needs_marimo
@pytest.mark.parametrize("lesson", catalogue.LESSONS, ids=lambda lesson: lesson.name)
def test_every_cell_runs(lesson):
    import marimo as mo

    notebook = importlib.import_module(f"bigtheta.lessons.notebooks.{Path(lesson.file_name).stem}")
    outputs, _ = notebook.app.run(defs={"guess": mo.ui.radio(["a guess"], value="a guess")})
    shown = "".join(output.text for output in outputs if output is not None)
    assert shown.count("data:image/png") == 2
    assert "The answer is" in shown
    assert "Exercises" in shown
    assert "$" not in shown, "some mathematics was not recognised"
    assert lesson.title in notebook.question.run()[0].text


def test_the_list_has_every_notebook(cli):
    notebooks = {path.name for path in Path(catalogue.__file__).with_name("notebooks").glob("lesson*.py")}
    assert notebooks == {lesson.file_name for lesson in catalogue.LESSONS}
    assert [line[0] for line in cli("lessons").stdout.splitlines()[:7]] == list("1234567")


def test_a_copy_never_replaces_a_file(cli, tmp_path):
    copy = Path(cli("lessons", "edge", "--copy", tmp_path / "class").stdout.strip())
    assert "marimo.App" in copy.read_text(encoding="utf-8")
    copy.write_text("edited")
    assert cli("lessons", 2, "--copy", tmp_path / "class").returncode == 2
    assert copy.read_text() == "edited"


def test_what_is_missing_is_named(cli, monkeypatch):
    assert "no lesson '8'" in cli("lessons", 8).stderr
    monkeypatch.setitem(extras.PACKAGES, "lessons", ("not_installed_anywhere",))
    assert "needs the extra lessons" in cli("lessons", 1).stderr


@needs_marimo
def test_a_port_in_use_gets_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("lessons", 1, "--port", taken.getsockname()[1])
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
