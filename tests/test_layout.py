"""Imports point one way, and the docs keep up with the code."""

import ast
import re
import sys
from pathlib import Path

import pytest

from host_sim.wiring import boardfile, cf2

ROOT = Path(__file__).parent.parent
MODULES = {path.stem: ast.parse(path.read_text()) for path in ROOT.glob("firmware/lib/*.py")}
# A module may import those on earlier lines.
LAYERS = [
    "board2048 font weights pixels pinmap nvm saves dpad buzzer",
    "game hint lcd paint savefile",
    "progress view pages pico",
    "console hardware",
    "menu stage",
    "app",
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}
ONLY = {
    "umachine": {"hardware", "nvm", "pico"},
    "utime": {"console", "lcd", "dpad", "buzzer", "nvm", "pico", "savefile"},
}


def imports(node):
    """Yield what is imported at run time."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


@pytest.mark.parametrize("name", sorted(MODULES))
def test_imports_point_one_way(name):
    assert name not in sys.stdlib_module_names
    for imported in imports(MODULES[name]):
        assert RANK.get(imported, -1) < RANK[name] and not imported.startswith("host_sim")
        assert name in ONLY.get(imported, {name})
        assert imported not in ("machine", "time", "os", "struct", "array", "typing")


def test_the_core_imports_nothing():
    assert not [node for node in ast.walk(MODULES["board2048"]) if "Import" in type(node).__name__]


def test_the_docs_list_every_key_and_the_example_wiring():
    page = (ROOT / "docs" / "boards.md").read_text()
    assert [name for name in cf2.KEYS if f"`{name}`" not in page] == []
    for name, place in cf2.describe("rp2", boardfile.load("pico").table):
        assert not name.startswith("PIN_") or re.search(rf"\| {place} \|.*`{name}`", page)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
