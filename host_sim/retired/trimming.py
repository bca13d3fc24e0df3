"""Leaves out of compiled modules the names that the board has no use for.

MicroPython looks each name of a module up among all those before it, so at start-up a name costs
a tenth of a millisecond as well as its bytes. Files, lines and functions keep their names.
"""

import ast
import re
from collections.abc import Iterable

_HEADER_BYTES = 4
# Some names are in every MicroPython, and a .mpy gives those by number (py/makeqstrdata.py).
_UNDERSCORE = 8
_EXCEPTIONS = range(
    30, 57
)  # ArithmeticError to ZeroDivisionError, which nobody uses for an attribute.


def without_idle_imports(source: bytes, tree: ast.Module) -> bytes:
    """Drop `const` and `TYPE_CHECKING`, which only the compiler and mypy read."""
    nodes = list(ast.walk(tree))
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == "const"]
    folded = [getattr(node.value, "func", None) for node in nodes if isinstance(node, ast.Assign)]
    if all(use in folded for use in uses):
        source = re.sub(rb"(?m)^from micropython import const(?=\r?$)", b"", source)
    if b"TYPE_CHECKING = const(False)" in source:  # A private constant leaves no trace.
        source = re.sub(rb"\bTYPE_CHECKING\b", b"_TYPE_CHECKING", source)
    return source


def keywords(trees: Iterable[ast.Module]) -> set[str]:
    """Return every name by which some call passes an argument."""
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}


def unnamed_parameters(tree: ast.Module, keep_public: bool) -> set[str]:
    """Return the names that a module has only as parameters that must be given.

    A compiled function keeps them only so that a call can pass them by keyword.
    """
    parameters, others = set(), set()

    def visit(node: ast.AST, local: frozenset[str]) -> None:
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            names = [argument.arg for argument in node.args.args]
            name = getattr(node, "name", "_")
            public = keep_public and (name == "__init__" or not name.startswith("_"))
            required = [] if public else names[: len(names) - len(node.args.defaults)]
            parameters.update(required)
            others.update({*names, name} - {*required})
            others.update(argument.arg for argument in node.args.kwonlyargs)
            for outside in (node.args, *getattr(node, "decorator_list", [])):
                visit(outside, local)
            for statement in node.body if isinstance(node.body, list) else [node.body]:
                visit(statement, local | {*names} | _assigned(node))
            return
        if isinstance(node, ast.Name):
            others.update({node.id} - local)
        elif not isinstance(node, ast.arg):  # An attribute, a string, an import, and so on.
            for _, value in ast.iter_fields(node):
                values = value if isinstance(value, list) else [value]
                others.update(text.partition(".")[0] for text in values if isinstance(text, str))
        inner = frozenset() if isinstance(node, ast.ClassDef) else local
        for child in ast.iter_child_nodes(node):
            visit(child, inner)

    visit(tree, frozenset())
    return parameters - others


def _assigned(function: ast.AST) -> set[str]:
    """Return a function's own local variables, leaving out those of what is nested in it."""
    names = set()
    for child in ast.iter_child_nodes(function):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            names.add(child.id)
        elif isinstance(child, ast.Tuple | ast.stmt) and not hasattr(child, "decorator_list"):
            names |= _assigned(child)
    return names


def private_attributes(tree: ast.Module) -> set[str]:
    """Return the private names that a module has only as data on `self`."""
    mine: set[str] = set()
    others: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
            mine.add(node.attr)
        else:
            others.update(value for _, value in ast.iter_fields(node) if isinstance(value, str))
    return {name for name in mine - others if name.startswith("_") and not name.endswith("__")}


def reaches_into_others(trees: Iterable[ast.Module]) -> bool:
    """Return whether any class may share private attributes with code outside its module."""
    for node in (node for tree in trees for node in ast.walk(tree)):
        is_private = isinstance(node, ast.Attribute) and re.fullmatch("_[a-z].*", node.attr)
        if is_private and ast.unparse(node.value) != "self":  # type: ignore[attr-defined]
            return True
        if isinstance(node, ast.ClassDef) and {*map(ast.unparse, node.bases)} - {"Protocol"}:
            return True
    return False


def without_names(module: bytes, parameters: set[str], attributes: set[str]) -> bytes:
    """Put built-in names for these in the table at the head of a .mpy (py/persistentcode.c)."""
    numbers = dict.fromkeys(parameters, _UNDERSCORE)
    numbers |= zip(sorted(attributes), _EXCEPTIONS, strict=False)
    count, at = _read_number(module, _HEADER_BYTES)
    _, at = _read_number(module, at)
    trimmed = module[:at]
    for _ in range(count):
        start, (number, at) = at, _read_number(module, at)
        is_built_in, length = number & 1, number >> 1
        name = "" if is_built_in else module[at : at + length].decode()
        at += 0 if is_built_in else length + 1
        trimmed += bytes([numbers[name] << 1 | 1]) if name in numbers else module[start:at]
    return trimmed + module[at:]


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """Return a number that is stored seven bits a byte, and where it ends."""
    number = data[at] & 0x7F
    while data[at] & 0x80:
        at += 1
        number = number << 7 | data[at] & 0x7F
    return number, at + 1
