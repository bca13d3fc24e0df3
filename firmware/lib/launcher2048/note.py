"""A note to the next interpreter, in four words of memory that outlive a soft reset.

They outlive a press of reset too, and hold noise at power-on. So a note bears a mark and its time.
Any reset but a soft one starts the ticks again, which puts that time in the future.
"""

import sys

from umachine import mem32
from utime import ticks_diff, ticks_ms

# What a note may say. `_MARK` is added to it.
RUN = const(0)
FINISHED = const(1)
PICTURE = const(2)  # The program has finished, and its picture is on the panel.
ASLEEP = const(3)  # The program has finished, and has put the panel to sleep.
FAILED = const(4)

_MARK = const(0x20482048)
_LONGEST_WAIT_MS = const(10_000)  # This leaves time for a slow boot.py.

# The RP2040 watchdog's scratch registers, or the SAMD51's backup RAM. MicroPython 1.29 offers the
# same memory as `machine.mem_backup`. The sums are done here, since each one allocates.
_START = 0x4005800C if sys.platform == "rp2" else 0x47000000
_KIND, _TIME, _PLACES, _REPORT_SIZE, END = [_START + 4 * word for word in range(5)]


def leave(kind: int, language: int, program: int, report_size: int = 0) -> None:
    """Leave a note, and soft-reset. It has a place in `languages.CODES`, and one in the list."""
    mem32[_PLACES], mem32[_REPORT_SIZE] = program << 8 | language, report_size
    mem32[_TIME] = ticks_ms()
    mem32[_KIND] = _MARK + kind
    sys.exit()


class Note:
    """What `leave` was given."""

    def __init__(self, kind: int) -> None:
        self.kind = kind
        self.has_picture = kind == PICTURE
        self.program, self.language = divmod(mem32[_PLACES], 256)
        self.report_size: int = mem32[_REPORT_SIZE]


def take() -> Note | None:
    """Return the note that was left just before this start, if there is one. It counts once."""
    kind = mem32[_KIND] - _MARK
    if not RUN <= kind <= FAILED:
        return None
    mem32[_KIND] = 0
    age_ms = ticks_diff(ticks_ms(), mem32[_TIME] & 0x3FFFFFFF)
    return Note(kind) if 0 <= age_ms < _LONGEST_WAIT_MS else None
