"""Streams written in Python. On a board, `print` gives their `write` bytes and not text."""

from types import SimpleNamespace
from typing import Any


class IOBase:
    """`io.IOBase`."""


def for_text(file: Any) -> Any:
    """Return what CPython's own code can write text to, in a stream's place."""
    if not isinstance(file, IOBase):
        return file
    stream: Any = file
    return SimpleNamespace(write=lambda text: stream.write(text.encode()))


def print_(*values: object, file: Any = None, **options: Any) -> None:
    print(*values, file=for_text(file), **options)
