"""Carries a failed program's error across the soft reset, to the error screen.

The program may have used up the heap, so the report's memory is there before it starts. On a SAMD51
that is backup RAM. An RP2040 has too little such memory, but can safely write a file.
"""

import gc
import sys

from uctypes import bytearray_at
from uio import IOBase
from uos import remove

from launcher2048 import handover

_MOST_BYTES = const(2048)
_MOST_MESSAGE_BYTES = const(512)  # More than the screen can show.
_LONGEST_CHARACTER = const(4)
_FILE = const("/2048.err")
_RESERVE_BYTES = const(4096)  # Enough to open a file.


class Report(IOBase):
    """A stream that allocates nothing as it is written. What does not fit is dropped."""

    def __init__(self) -> None:
        self.size = 0
        self._limit = _MOST_MESSAGE_BYTES
        self._has_room = True
        self._reserve = None
        if sys.platform == "rp2":
            self._memory, self._reserve = bytearray(_MOST_BYTES), bytearray(_RESERVE_BYTES)
        else:
            self._memory = bytearray_at(handover.END, _MOST_BYTES)

    def write(self, data: bytes) -> int:
        for byte in data:
            if byte & 0xC0 != 0x80:  # A character of UTF-8 begins. It is kept whole or not at all.
                self._has_room = self.size + _LONGEST_CHARACTER <= self._limit
            if self._has_room:
                self._memory[self.size] = byte
                self.size += 1
        return len(data)

    def keep(self, error: BaseException, message: object) -> None:
        """Keep an error's name, the start of a message, and its traceback, for `fetch`."""
        print(type(error).__name__, message, sep="\n", end="", file=self)
        self._limit = _MOST_BYTES
        print("\0", file=self)
        sys.print_exception(error, self)
        if self._reserve:
            self._reserve = None
            gc.collect()
            with open(_FILE, "wb") as file:
                file.write(self._memory)


def fetch(size: int) -> tuple[str, str, str]:
    """Return the name, message and traceback that a report of this size has kept."""
    if sys.platform != "rp2":
        data = bytes(bytearray_at(handover.END, _MOST_BYTES))
    else:
        try:
            with open(_FILE, "rb") as file:
                data = file.read()
            remove(_FILE)
        except OSError:  # The filesystem had no room for it.
            data = b""
    # A long traceback may have been cut in the middle of a line.
    whole_lines = data[:size].rpartition(b"\n")[0]
    name, _, rest = whole_lines.decode().partition("\n")
    message, _, traceback = rest.partition("\0")
    return name, message, traceback
