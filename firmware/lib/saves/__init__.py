"""Keeps the game through the power switch: records, the stores for them, and what they mean."""

import sys

from micropython import const

if sys.platform == "rp2":
    from saves.savefile import SaveFile
else:
    from saves.journal import Journal

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def open_store(flash: "Any", before_writing: "Callable[[], None]") -> "Any":
    """Return this chip's store: a `Journal` in a SAMD51's `flash`, or an RP2040's `SaveFile`."""
    if sys.platform == "rp2":
        return SaveFile(before_writing)
    else:
        return Journal(flash)
