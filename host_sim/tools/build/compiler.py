"""Finds the firmware's modules, and compiles them with mpy-cross."""

import ast
import codecs
import functools
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import mpy_cross

from host_sim.models.seam import firmware_folder
from host_sim.problem import Problem
from host_sim.tools.build import trimming

# An import inside a function waits until after start-up, except in these, which main.py calls.
_CALLED_AT_START_UP = ("hardware/__init__", "app/__init__")
_INTERNAL = ("app", "game", "hardware", "hint", "saves", "view")
_DRIVERS = ("hardware/buzzer", "hardware/dpad", "hardware/lcd")  # Their methods are public.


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
            trimming.without_idle_imports(source.removeprefix(codecs.BOM_UTF8), _parse(source))
        )
        options = [f"-march={architecture}", "-s", name, "-o", "module.mpy", "module.py"]
        compiler = mpy_cross.run(*options, cwd=scratch, stderr=subprocess.PIPE, text=True)
        _, complaint = compiler.communicate()
        if compiler.returncode:
            complaint = complaint.strip().replace("module.py", name)
            raise Problem(f"mpy-cross cannot compile {name}:\n{complaint}")
        return Path(scratch, "module.mpy").read_bytes()


def compile_all(modules: dict[str, bytes], architecture: str) -> dict[str, bytes]:
    """Compile modules by their paths. The game's own lose the names that only they use."""
    trees = {name: _parse(source) for name, source in modules.items()}
    used = trimming.keywords(trees.values())
    sealed = not trimming.reaches_into_others(trees.values())
    compiled = {}
    for name, source in modules.items():
        compiled[name] = compile_module(f"{name}.py", source, architecture)
        if name.partition("/")[0] in _INTERNAL:
            unused = trimming.unnamed_parameters(trees[name], name in _DRIVERS) - used
            private = trimming.private_attributes(trees[name]) if sealed else set()
            compiled[name] = trimming.without_names(compiled[name], unused, private)
    return compiled


@functools.cache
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
