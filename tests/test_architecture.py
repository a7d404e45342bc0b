"""Imports run app → checks → symbolic, numeric, and only app prints or draws."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = {"checks": {"checks", "symbolic", "numeric"}, "symbolic": {"symbolic"}, "numeric": {"numeric"}}
DISPLAY = {"click", "jinja2", "marimo", "matplotlib", "rich", "print"}


def uses(source):
    """The modules that the source imports, at any depth, and "print" if it calls that."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'bigtheta.?' if node.level else node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
            yield "print"


def breaches(layer, source):
    banned = DISPLAY | ({"sympy"} if layer == "numeric" else set())
    names = [[*name.split("."), ""] for name in uses(source)]
    return [n[:-1] for n in names if n[0] in banned or (n[0] == "bigtheta" and n[1] not in LAYERS[layer])]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    found = {str(path): breaches(layer, path.read_text("utf-8")) for path in (ROOT / layer).rglob("*.py")}
    assert len(found) > 1
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    ["import sympy", "from bigtheta import verify", "def f():\n import bigtheta.symbolic.text", "from .. import cli"],
)
def test_a_breach_is_seen(source):
    assert breaches("numeric", source)
