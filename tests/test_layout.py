"""Imports point one way, those for types too, and the docs keep up with the code."""

import ast
import graphlib
import re
import sys

import pytest

from host_sim.wiring import boardfile, cf2
from support.paths import ROOT

# What each package, or module at the top, may import besides itself.
FIRMWARE = {
    "main": "app launcher2048",
    "launcher2048": "",
    "app": "launcher2048 languages view saves store2048 hint game board2048 hardware",
    "languages": "",
    "view": "languages game board2048",
    "saves": "game store2048",
    "store2048": "",
    "hint": "board2048",
    "game": "board2048",
    "board2048": "",
    "hardware": "",
    "loader": "",
    "savedata": "hardware launcher2048 store2048",
    "dpad": "hardware",
    "screen": "hardware",
}
HOST = {
    "__main__": "cli",
    "cli": "tools window terminal simulator wiring models checkout program userdata problem",
    "tools": "simulator wiring models program signals userdata problem",
    "window": "simulator models signals problem",
    "terminal": "simulator models signals problem",
    "simulator": "wiring models shims program userdata problem",
    "wiring": "models userdata problem",
    "bot": "models",
    "checkout": "models",
    "models": "shims",
    "program": "userdata problem",
    "userdata": "problem",
}
TOOLS = {"doctor": "install board build", "install": "board build", "board": "", "build": ""}
# The start is quicker without these.
IMPORTED_LATE = {
    "Doubler",
    "Flash",
    "arm_detector",
    "Listing",
    "Menu",
    "Pages",
    "TITLE",
    "catalogue",
    "celebrate",
    "show_game_end",
    "older",
    "run_demo",
    "runner",
}
PORT_MODULES = {"machine": {"hardware", "loader"}, "time": {"hardware", "app", "store2048"}}


def modules(folder, prefix=""):
    """Return the dotted names that each module in a folder imports, by its own."""
    found = {}
    for path in folder.rglob("*.py"):
        name = prefix + ".".join(path.relative_to(folder).with_suffix("").parts)
        found[name.removeprefix("lib.").removesuffix(".__init__")] = imports = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imports |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imports |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def resolve(dotted, known):
    """Return the module of ours that a dotted name is, or is in."""
    while dotted and dotted not in known:
        dotted = dotted.rpartition(".")[0]
    return dotted


ON_BOARD, ON_HOST = modules(ROOT / "firmware"), modules(ROOT / "host_sim", "host_sim.")


@pytest.mark.parametrize("name", sorted(ON_BOARD))
def test_firmware_imports_point_one_way(name):
    own = name.partition(".")[0]
    assert own not in sys.stdlib_module_names
    # A maker's own module may use anything, and be used by anything.
    forbidden = set(FIRMWARE) - {own, *FIRMWARE[own].split()} if own in FIRMWARE else set()
    for top in {dotted.partition(".")[0] for dotted in ON_BOARD[name]}:
        assert top not in forbidden | {"host_sim"}
        assert own not in FIRMWARE or own in PORT_MODULES.get(top, {own})


@pytest.mark.parametrize("name", sorted(set(ON_HOST) - {"host_sim"}))
def test_host_imports_point_one_way(name):
    own = name.split(".")[1]
    used = {dotted.split(".")[1] for dotted in ON_HOST[name] if dotted.startswith("host_sim.")}
    assert used <= {own, *HOST.get(own, "").split()}


@pytest.mark.parametrize("name", [name for name in sorted(ON_HOST) if ".tools." in name])
def test_the_tools_import_one_way(name):
    own = name.split(".")[2]
    used = {dotted.split(".")[2] for dotted in ON_HOST[name] if "_sim.tools." in dotted}
    assert used <= {own, *TOOLS[own].split()}


@pytest.mark.parametrize("known", [ON_BOARD, ON_HOST], ids=["firmware", "host"])
def test_no_modules_name_each_other(known):
    graph = {name: {resolve(dotted, known) for dotted in known[name]} for name in known}
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(known)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "firmware").rglob("*.py")), ids=lambda path: path.stem
)
def test_firmware_imports_are_at_the_top_of_their_files(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    inside = {
        alias.name
        for node in (node for function in functions for node in ast.walk(function))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    assert path.match("app/start.py") or inside <= IMPORTED_LATE


def attributes_set_in(nodes):
    return {
        node.attr
        for top in nodes
        for node in ast.walk(top)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if ast.unparse(node.value) == "self"
    }


@pytest.mark.parametrize("folder", ["firmware", "host_sim"])
def test_all_of_an_objects_state_is_in_its_init(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            body = node.body if isinstance(node, ast.ClassDef) else []
            if init := [each for each in body if getattr(each, "name", "") == "__init__"]:
                assert attributes_set_in(body) == attributes_set_in(init), node.name


def test_no_test_imports_another():
    for name, imports in modules(ROOT / "tests").items():
        assert not [dotted for dotted in imports if re.search(r"\btest_", dotted)], name


def test_the_core_imports_nothing():
    assert ON_BOARD["board2048"] == set()


def test_the_docs_list_every_key_and_the_example_wiring():
    page = (ROOT / "docs" / "boards.md").read_text("utf-8")
    assert [name for name in cf2.KEYS if f"`{name}`" not in page] == []
    for name, place in cf2.describe("rp2", boardfile.load("pico").table):
        assert not name.startswith("PIN_") or re.search(rf"\| {place} \|.*`{name}`", page)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            found = page.parent / target if target else page
            assert found.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", found.read_text("utf-8").lower())
                anchors = [re.sub(r"[^\w-]", "", words.replace(" ", "-")) for words in headings]
                assert anchor in anchors, (page.name, anchor)
