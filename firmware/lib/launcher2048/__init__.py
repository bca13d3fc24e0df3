"""Runs each of the owner's programs in a fresh interpreter, between two soft resets.

It is loaded beside a program's own modules, so it has a name that none of those will have. It
imports built-in modules by their "u" names, such as `utime`, which no file of the owner's extends.
"""

import sys

# Those of MicroPython's modules that the drivers need, and that a file of the same name replaces.
_BUILT_IN = const("array binascii collections json machine os struct time")


def preload_built_ins(path: list[str], *others: str) -> None:
    """Import the built-in modules for good, so that only a file on `path` can replace one."""
    usual_path, sys.path = sys.path, path
    try:
        for name in _BUILT_IN.split() + list(others):
            sys.modules.setdefault(name, __import__(name))
    finally:
        sys.path = usual_path
