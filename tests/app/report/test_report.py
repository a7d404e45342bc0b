"""`bigtheta report` and `explain`, as people use them."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from bigtheta.checks import ledger
from bigtheta.report import build, render
from bigtheta.report.saved import read_run

RELEASED = Path(__file__).with_name("released.json")
AWKWARD = r"a<b & c_d \input{x} 100% $y$ #1 ~^ </script><img src=x> *z* [l](u) é λ≤x² 名"


@pytest.fixture(scope="module")
def document(everything):
    return build.build([read_run(everything)])


@pytest.fixture
def report(cli, tmp_path):
    def write(suffix, *claims):
        path = tmp_path / f"my report.{suffix}"
        done = cli("report", *claims, "--out", path)
        assert done.returncode == 0, done.stderr
        return path

    return write


@pytest.fixture
def awkward(saved):
    derivation = {"title": AWKWARD, "setting": AWKWARD, "steps": [{"why": AWKWARD, "latex": "x", "status": AWKWARD}]}
    part = dict.fromkeys(("label", "statement", "latex", "detail", "tested"), AWKWARD) | {
        "argument": [AWKWARD],
        "ratios": [{"params": {AWKWARD: AWKWARD}, "x": [1, 2], "y": [0, 1], "variable": AWKWARD}],
        "fits": [{"name": AWKWARD, "params": {}, "claimed": None, "fitted": 1, "error": 0}],
    }
    write_up = {"hypotheses": AWKWARD, "derivations": [derivation], "source": AWKWARD}
    return saved(part, id=AWKWARD, title=AWKWARD, rests_on=[f"{AWKWARD}!"], write_up=write_up)


def pdf_text(program, path):
    return " ".join(subprocess.check_output([program("pdftotext"), path, "-"], text=True).split())


def test_the_whole_report_works_in_a_browser(document, page, tmp_path):
    path = tmp_path / "all.html"
    render.write(document, path)
    page.goto(path.as_uri())
    assert path.stat().st_size < 10**7
    assert page.locator(".claim").count() == len(ledger.builtin())
    assert page.locator(".formula code").count() == 0, "every formula is typeset"
    assert not re.search(r"\\[A-Za-z]|\*\*|\^", page.evaluate("document.querySelector('main').textContent"))
    dangling = "[...document.querySelectorAll('a[href]')].map(a => a.getAttribute('href').slice(1))"
    assert page.evaluate(f"{dangling}.filter(id => !document.getElementById(id))") == []
    top, bottom = (page.locator(".formula mfrac").first.locator("> *").nth(k).bounding_box() for k in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"], "the browser stacks a fraction"
    assert page.locator('[id="transfer/cor12"] .plot, [id="transfer/eq14"] .plot').count() == 2

    for verdict in ("holds", "undecided", "unchecked"):
        page.uncheck(f"input[value={verdict}]")
    shown = page.evaluate("[...document.querySelectorAll('.claim')].filter(s => s.checkVisibility()).map(s => s.id)")
    assert shown == ["continual/cor4", "transfer/cor12.proof"]
    page.click('.graph a[data-id="transfer/cor12"]')
    assert page.locator('[id="transfer/cor12"]').is_visible(), "a link clears the filter"

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    assert not page.locator("nav").is_visible()
    assert (page.requests, page.errors) == ([path.as_uri()], [])


def test_the_whole_report_compiles_and_stays_in_its_margins(document, program, tmp_path):
    render.write(document, tmp_path / "all.tex")
    command = [program("pdflatex"), "-no-shell-escape", "-halt-on-error", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
    assert not [size for size in re.findall(r"Overfull \\hbox \((\d+)", done.stdout) if int(size) > 10]
    assert "U+" not in (tmp_path / "all.tex").read_text(encoding="ascii")


def test_a_section_can_be_pasted_into_a_paper(everything, report, program, tmp_path):
    source = report("tex", everything, "transfer/cor12").read_text()
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,graphicx,xcolor,tikz,hyperref}\begin{document}"
    (tmp_path / "paper.tex").write_text(preamble + source[source.index("\\subsection{") :])
    subprocess.run([program("pdflatex"), "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert "Corollary 12: The tuned loss decays" in pdf_text(program, tmp_path / "paper.pdf")


def test_the_summary_comes_first_with_the_gravest_errors(everything, report):
    text = report("md", everything, "*cor4", "transfer/cor12*", "transfer/sharp.loss").read_text()
    order = [
        "| holds |",
        "## Errors that change a result",
        "[Corollary 4]",
        "## Slips",
        "## Sharper",
        "```mermaid",
        "###",
    ]
    assert [text.index(item) for item in order] == sorted(text.index(item) for item in order)
    assert r"\frac{b^{T} - 1}{T}" in text[: text.index("## Slips")], "the corrected formula"


def test_markdown_keeps_its_plots_beside_it_and_spares_other_files(everything, report, tmp_path):
    (tmp_path / "my report_plots").mkdir()
    (tmp_path / "my report_plots" / "1.svg").write_text("mine")
    (image,) = re.findall(r"!\[.*\]\(my%20report_plots/(.*)\)", report("md", everything, "transfer/cor12").read_text())
    assert "α = 2, β = 5/4" in (tmp_path / "my report_plots" / image).read_text()
    assert (tmp_path / "my report_plots" / "1.svg").read_text() == "mine"


def test_text_stays_text_in_html(awkward, report, page):
    page.goto(report("html", awkward).as_uri())
    assert page.locator(".claim h3").text_content() == f"{AWKWARD}: {AWKWARD}"
    assert (page.locator("img").count(), page.locator("script").count(), page.errors) == (0, 1, [])


def test_text_stays_text_in_a_pdf(awkward, report, program):
    program("pdflatex")
    text = pdf_text(program, report("pdf", awkward))
    assert r"a<b & c_d \input{x} 100% $y$ #1 ~^ </script><img src=x> *z* [l](u) é" in text
    assert "[U+540D]" in text


def test_text_stays_text_in_markdown(awkward, report):
    page = MarkdownIt().enable("table").render(report("md", awkward).read_text())
    assert "<img src=x" not in page
    assert not re.search('</script|<em>z|href="u"', page)
    assert r"a&lt;b &amp; c_d \input{x} 100% <span>$</span>y<span>$</span> #1" in page


def test_what_the_released_version_saved_opens_whole(cli, report):
    shown = cli("explain", RELEASED).stdout
    for result in json.loads(RELEASED.read_text())["results"]:
        assert result["id"] in shown
    assert "Laurent expansions at large λ" in shown
    assert "the left side is 1.431553699" in " ".join(shown.split())
    assert "(x + 1)**2 = x**2 + 1" in shown
    assert report("html", RELEASED).read_text().count('class="formula"><code>') == 2, "the user's claim alone"


def test_a_claim_that_has_changed_is_shown_as_it_was_saved(cli, saved):
    shown = cli("explain", saved(id="transfer/cor12")).stdout
    assert "saved text" in shown
    assert "Derivation" not in shown


def test_saved_results_of_a_users_claims_need_not_their_file(cli, claims_file, tmp_path):
    path = claims_file(
        "from bigtheta.symbolic.derivation import Derivation, Step\n"
        "f = quantity('f', x, exact=lambda x: x + 9, latex=r'\\phi(<x>)', meaning='my_own function')\n"
        "steps = lambda: Derivation('Mine', (Step('Divide.', (x + 9) / x, 1 + 9 / x),), {})\n"
        "broken = lambda: Step('Wrong.', x, 1)\n"
        "c = Claim('mine/f', 'f', [Rate(f, '~', x, x)], hypotheses='x_large', derivations=[steps, broken])"
    )
    (tmp_path / "mine.json").write_text(cli("check", path, "--json").stdout)
    path.unlink()
    assert cli("report", tmp_path / "mine.json", "--out", tmp_path / "mine.md").returncode == 0
    text = (tmp_path / "mine.md").read_text()
    for item in (r"\phi(x) \sim x", r"my\_own function", r"x\_large", "Divide.", "UnprovedStep", ".svg", "claims.py"):
        assert item in text


def test_a_fresh_report_of_claims_in_text_shows_the_argument(report, tmp_path):
    (tmp_path / "mine.txt").write_text("harmonic(n) ~ log(n) as n -> oo\n")
    text = report("html", tmp_path / "mine.txt").read_text()
    assert re.search('<h4>Evidence</h4>.*<ol><li>.*class="plot"', text, re.DOTALL)


def test_explain_gives_the_derivation_with_all_that_it_needs(cli, everything):
    shown = cli("explain", everything, "transfer/prop24").stdout
    titles = re.findall("Derivation: (.*)", shown)
    assert (titles[0], titles[-1], len(titles)) == ("The kernels Φ_M and B_M", "Q_T at large T", 5)
    assert "Φ_M(x, y) = (x^(M+1) − y^(M+1))/(x − y)" in shown
    assert "\\" not in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "a.doc"], "must end in .html"),
        (["--out", "no/such/a.html"], "no such folder"),
        (["--out", "a.pdf"], "needs pdflatex"),
        (["transfer/lem88", "--out", "a.md"], "no claim matches"),
        (["none.json", "--out", "a.md"], "No such file"),
        ([RELEASED, "transfer/lem8", "--out", "a.md"], "no saved result matches"),
        ([RELEASED, "--thorough", "--out", "a.md"], "no effect"),
    ],
)
def test_bad_arguments_get_one_line(cli, monkeypatch, tmp_path, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    done = cli("report", *arguments)
    assert (done.returncode, done.stderr.count("\n"), [*tmp_path.iterdir()]) == (2, 1, [])
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "Expecting value"),
        (b"\xff\x00\xff", "is not the output"),
        (b"[" * 10**5, "recursion"),
        (b'{"format": 1, "claims": []}', "no results"),
        (b'{"format": 1, "results": []}', "no results"),
        (b'{"format": 2, "results": []}', "format is not 1"),
        (b'{"format": 1, "results": [{"id": "a"}]}', "results[0].title is missing"),
        (b'{"format": 1, "results": [{"id": "a", "title": "", "verdict": "true"}]}', "verdict cannot be 'true'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_foreign_file_gets_one_line(cli, tmp_path, content, cause):
    (tmp_path / "a.json").write_bytes(content)
    done = cli("explain", tmp_path / "a.json")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


@pytest.mark.parametrize("y", [[1], [0, float("nan")], "ab"])
def test_a_broken_curve_is_refused(cli, saved, y):
    done = cli("explain", saved({"ratios": [{"params": {}, "x": [1, 2], "y": y}]}))
    assert done.returncode == 2
    assert "parts[0].ratios[0]" in done.stderr
