"""Finds the firmware's modules, and compiles them with mpy-cross."""

import ast
import codecs
import functools
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import mpy_cross

from host_sim.models.seam import firmware_folder
from host_sim.problem import Problem

# An import inside a function waits until after start-up, except in these, which main.py calls.
_CALLED_AT_START_UP = ("hardware/__init__", "app/__init__")


def sources() -> dict[str, bytes]:
    """Return every module's source by its path in the pack, such as "hardware/lcd" or "main"."""
    firmware = Path(firmware_folder())
    found = {}
    for path in sorted((firmware / "lib").rglob("*.py")):
        name = path.relative_to(firmware / "lib").with_suffix("")
        if all(part.isidentifier() for part in name.parts):  # Not an editor's or macOS's litter.
            found[name.as_posix()] = path.read_bytes()
    return found | {"main": (firmware / "main.py").read_bytes()}


@functools.cache
def compile_module(name: str, source: bytes, architecture: str) -> bytes:
    """Return a module's .mpy. Tracebacks will give `name` as its file."""
    with tempfile.TemporaryDirectory() as scratch:
        # Relative names keep mpy-cross away from folder names outside Windows' code page.
        Path(scratch, "module.py").write_bytes(
            _without_idle_names(source.removeprefix(codecs.BOM_UTF8))
        )
        options = [f"-march={architecture}", "-s", name, "-o", "module.mpy", "module.py"]
        compiler = mpy_cross.run(*options, cwd=scratch, stderr=subprocess.PIPE, text=True)
        _, complaint = compiler.communicate()
        if compiler.returncode:
            complaint = complaint.strip().replace("module.py", name)
            raise Problem(f"mpy-cross cannot compile {name}:\n{complaint}")
        return Path(scratch, "module.mpy").read_bytes()


def _without_idle_names(source: bytes) -> bytes:
    """Drop two names that only the compiler and mypy read. Every line keeps its number.

    Nearly every module has them, and together they cost the board 1 KB and 12 ms at start-up.
    """
    nodes = list(ast.walk(_parse(source)))
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == "const"]
    folded = [getattr(node.value, "func", None) for node in nodes if isinstance(node, ast.Assign)]
    if all(use in folded for use in uses):
        source = re.sub(rb"(?m)^from micropython import const(?=\r?$)", b"", source)
    if b"TYPE_CHECKING = const(False)" in source:  # A private constant leaves no trace.
        source = re.sub(rb"\bTYPE_CHECKING\b", b"_TYPE_CHECKING", source)
    return source


def _parse(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):  # mpy-cross has the last word on what is valid.
        return ast.Module([ast.Pass()], [])


def is_only_a_docstring(source: bytes) -> bool:
    """Return whether a module does nothing. A package needs no such `__init__` on the board."""
    tree = _parse(source)
    return len(tree.body) == (ast.get_docstring(tree) is not None)


def _imported_at_once(node: ast.AST, in_functions: bool) -> Iterator[str]:
    """Yield the dotted names that a module imports, leaving out those that wait."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    elif in_functions or not isinstance(node, ast.FunctionDef | ast.ExceptHandler):
        for child in ast.iter_child_nodes(node):
            yield from _imported_at_once(child, in_functions)


def start_up_order(modules: dict[str, bytes]) -> list[str]:
    """Return the modules that load before the game is lit, in their order."""
    order: list[str] = []

    def follow(name: str, in_functions: bool) -> None:
        for dotted in _imported_at_once(_parse(modules.get(name, b"")), in_functions):
            parts = dotted.split(".")
            for count in range(1, len(parts) + 1):
                for found in ("/".join([*parts[:count], "__init__"]), "/".join(parts[:count])):
                    if found in modules and found not in order:
                        order.append(found)
                        follow(found, False)

    follow("main", False)
    for name in _CALLED_AT_START_UP:
        follow(name, True)
    return ["main", *order]
