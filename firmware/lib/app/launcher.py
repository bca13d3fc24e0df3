"""Runs one of the owner's programs in place of the game."""

import gc
import sys

from micropython import const

import hardware
from app.error import show_error

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_PACKAGES = ("app", "game", "hint", "languages", "saves", "view")
_BYTE_ORDER_MARK = const(b"\xef\xbb\xbf")  # Some editors begin a file with it.


def run_program(path: str) -> None:
    """Run a program, and show any error that it ends in."""
    _unload()
    sys.path[:0] = [path.rpartition("/")[0], "", "/lib"]
    try:
        exec(_compile(path), {"__name__": "__main__", "__file__": path})
    except Exception as error:  # noqa: BLE001
        sys.print_exception(error)
        gc.collect()
        if handheld := hardware.build():  # The program may have left the panel in any state.
            show_error(handheld, error)
            sys.exit()
    finally:
        hardware.close()


def _compile(path: str) -> "Any":
    with open(path, "rb") as file:
        source = file.read()
    return compile(source[3:] if source.startswith(_BYTE_ORDER_MARK) else source, path, "exec")


def _unload() -> None:
    """Free the game's memory, and its modules' names, for a program."""
    for name in list(sys.modules):
        package, _, module = name.partition(".")
        if module and package in _PACKAGES:
            delattr(sys.modules[package], module)  # main.py, for one, still holds its package.
    for name in list(sys.modules):
        if name.partition(".")[0] in _PACKAGES:
            del sys.modules[name]
    gc.collect()
