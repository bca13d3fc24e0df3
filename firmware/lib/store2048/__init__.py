"""Keeps records through the power switch, for the game and for `savedata`.

It is loaded beside a program's own modules, so it has a name that none of those will have.
"""

import sys

if sys.platform == "rp2":
    from store2048.savefile import SaveFile
else:
    from store2048.journal import Journal

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

    from store2048.journal import Flash, Journal
    from store2048.savefile import SaveFile


def open_store(flash: "Flash | None", before_writing: "Callable[[], None]") -> "Journal | SaveFile":
    """Return this chip's store: a journal in a SAMD51's flash, or an RP2040's file."""
    return Journal(flash) if flash else SaveFile(before_writing)
