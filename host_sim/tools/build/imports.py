"""Tries a source's import statements without running the rest of it."""

import ast
import contextlib
import re
from collections.abc import Iterator

from host_sim.models import NotSimulated
from host_sim.models.seam import Seam

# An import under such a condition may be meant for another chip, or for another Python.
_OPTIONAL = re.compile(r"\bsys\.|TYPE_CHECKING")


def statements(source: bytes) -> Iterator[tuple[int, str, str]]:
    """Yield the line, the top-level module and the code of each import that has to succeed."""
    with contextlib.suppress(SyntaxError, ValueError):  # Only MicroPython can parse this source.
        for node in _needed_imports(ast.parse(source)):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield node.lineno, alias.name.partition(".")[0], f"import {alias.name}"
            elif node.module and not node.level:
                yield node.lineno, node.module.partition(".")[0], ast.unparse(node)


def _needed_imports(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    is_caught = isinstance(node, ast.Try) and node.handlers
    is_optional = isinstance(node, ast.If) and _OPTIONAL.search(ast.unparse(node.test))
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    elif not (is_caught or is_optional or isinstance(node, ast.expr)):
        for child in ast.iter_child_nodes(node):
            yield from _needed_imports(child)


def failure(seam: Seam, statement: str) -> str | None:
    """Return the error that an import statement would raise on a board, if any."""
    try:
        with contextlib.suppress(NotSimulated):
            seam.run(statement)
    except ImportError as error:
        return f"ImportError: {str(error).partition(' (')[0]}"  # CPython adds the module's path.
    return None
