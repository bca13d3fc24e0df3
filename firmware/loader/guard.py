"""Keeps the image out of MicroPython's own flash, by finding where that ends.

`arcade2048 flash` and `doctor` send this source to the board too, so that there is one guard.
"""

import sys

from machine import mem32
from uctypes import bytearray_at

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from typing import Any

_VTOR = const(0xE000ED08)  # Points to the vector table, whose second word is the reset handler.
_RAM = const(0x20000000)
_HANDLER_WORDS = const(64)  # Enough to include the reset handler's literal pool.
_MARGIN = const(512)  # `firmware_end` is an upper bound already, so this is only a precaution.
_SAMPLE_BYTES = const(16)  # How much of `.data` is searched for.
_WORD_BYTES = const(4)


def firmware_end(limit: int) -> int | None:
    """Return an address at or a little past MicroPython's end. None if it is not below `limit`.

    The last thing in its flash is the initial contents of `.data` (samd/sections.ld), which the
    reset handler copies to the start of RAM. Blank flash proves nothing, and an older program's
    leftovers could mislead a search, so the handler must also name the address that is found.
    """
    handler: int = mem32[mem32[_VTOR] + _WORD_BYTES] & ~(_WORD_BYTES - 1)
    if not 0 < handler < limit:
        return None
    found = bytearray_at(handler, limit - handler).find(bytes(bytearray_at(_RAM, _SAMPLE_BYTES)))
    words = [mem32[handler + _WORD_BYTES * index] for index in range(_HANDLER_WORDS)]
    if found < 0 or handler + found not in words:
        return None
    return handler + found + id(sys.modules) - _RAM  # `sys.modules` lies in RAM after `.data`.


def obstacle(address: int) -> str | None:
    """Return why an image must not be written from `address` up, or None if it may be."""
    end = firmware_end(address)
    if end is None:
        return "MicroPython is too large, or where it ends is in doubt"
    if end + _MARGIN > address:
        return "MicroPython leaves too little spare flash"
    return None


def write_block(nvmctrl: "Any", address: int, data: bytes) -> bool:
    """Erase a block and write `data` at its start. Returns whether that worked."""
    data += b"\xff" * (-len(data) % nvmctrl.PAGE)
    try:
        return bool(nvmctrl.erase(address) and nvmctrl.write(address, data, nvmctrl.PAGE))
    except OSError:
        return False
