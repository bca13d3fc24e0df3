"""Chooses where this chip keeps its records."""

import sys

if sys.platform == "rp2":
    from saves.savefile import SaveFile
else:
    from saves.journal import Journal

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from saves.journal import Flash, Journal
    from saves.savefile import SaveFile


def open_store(flash: "Flash | None", before_writing: "Callable[[], None]") -> "Journal | SaveFile":
    """Return this chip's store: a journal in a SAMD51's flash, or an RP2040's file."""
    return Journal(flash) if flash else SaveFile(before_writing)
