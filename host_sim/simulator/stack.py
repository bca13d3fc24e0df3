"""Makes a program's recursion fail at about the depth at which a board's stack is full."""

import ast
import sys
from types import FrameType

# On the emulators, with the launcher's own. A call with many variables takes a little more stack.
_MOST_CALLS = {"samd": 64, "rp2": 27}


def add_checks(tree: ast.AST) -> None:
    """Begin each function with a call of the built-in `__check_depth__`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            call = ast.Expr(ast.Call(ast.Name("__check_depth__", ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))


def check_depth(chip: str) -> None:
    """Raise RuntimeError, as a board does, if the caller is too many of the board's calls deep."""
    caller = sys._getframe(1)
    frame: FrameType | None = caller
    depth = 0
    while frame:
        depth += frame.f_builtins is caller.f_builtins
        frame = frame.f_back
    if depth > _MOST_CALLS[chip]:
        raise RuntimeError(
            f"maximum recursion depth exceeded. This board's stack holds about {_MOST_CALLS[chip]}"
            " calls, so use a loop and a list"
        )
