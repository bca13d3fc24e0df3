"""Paths on a board, which may hold any bytes. Here they are text, with surrogates for the rest."""

import re
from collections.abc import Iterable

_MOST_LISTED = 8


def from_board(name: bytes) -> str:
    return name.decode("utf-8", "surrogateescape")


def to_board(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def shown(path: str) -> str:
    """Return a path with an escape for each byte or character that cannot be printed."""
    text = to_board(path).decode("utf-8", "backslashreplace")
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def listed(paths: Iterable[str]) -> str:
    every = [shown(path) for path in paths]
    more = f" and {len(every) - _MOST_LISTED} more" if len(every) > _MOST_LISTED else ""
    return ", ".join(every[:_MOST_LISTED]) + more


def portable(path: str) -> str:
    """Return a path with %XX for each byte that some computer's files cannot have in a name."""
    return re.sub(
        r'[\x00-\x1f\x7f%\\:*?"<>|\udc80-\udcff]',
        lambda found: f"%{to_board(found[0])[0]:02X}",
        path,
    )


def parents(path: str) -> set[str]:
    """Return the folders that hold a path."""
    return {path[:at] for at, letter in enumerate(path) if letter == "/"}


def all_parents(paths: Iterable[str]) -> set[str]:
    """Return the folders that hold any of the paths."""
    return {folder for path in paths for folder in parents(path)}
