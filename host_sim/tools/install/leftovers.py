"""Knows the files that reach a board by mistake, and can fill it."""

from collections.abc import Set

from host_sim.tools import build

DRAFT = ".arcade2048.part"  # A file of the owner's has this name until all of it is there.


def litter(paths: Set[str]) -> set[str]:
    """Return what macOS, CPython and a cut install leave about, which no board can use."""
    return {
        path
        for path in paths
        for name in path.split("/")
        if name in (".DS_Store", "__pycache__", DRAFT) or name.startswith("._")
    }


def sources(paths: Set[str], tree: build.Tree) -> set[str]:
    """Return what copying firmware/ leaves. `import` takes a source or a folder before a .mpy."""
    modules = {f"lib/{name}" for name in build.module_names()}
    files = {f"{module}.py" for module in modules}
    # The first release's other modules have names that anyone might use, so they need company.
    if {"lib/app.py", "lib/board2048.py"} <= paths:
        files |= {path.removesuffix("mpy") + "py" for path in tree if path.endswith(".mpy")}
    return {path for path in paths if path in files or "/".join(path.split("/")[:2]) in modules}
