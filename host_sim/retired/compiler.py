"""`host_sim.tools.compiler` as it was released, when the build trimmed and ordered modules."""

import ast
import functools
from collections.abc import Iterator

from host_sim.retired import trimming
from host_sim.tools.build.compiler import compile_module as compile_module, sources as sources

# An import inside a function waits until after start-up, except in these, which main.py calls.
_CALLED_AT_START_UP = ("hardware/__init__", "app/__init__")
_INTERNAL = ("app", "game", "hardware", "hint", "saves", "view")
_DRIVERS = ("hardware/buzzer", "hardware/dpad", "hardware/lcd")  # Their methods are public.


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
