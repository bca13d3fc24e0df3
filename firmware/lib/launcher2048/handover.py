"""What one interpreter tells the next, in four words of memory that outlive a soft reset.

That memory outlives a press of reset too, and holds noise at power-on. So a handover counts only if
it has our mark and was left in the last few seconds. Any reset but a soft one starts the ticks
again from 0, which makes an older handover's time lie in the future.
"""

import sys

from umachine import mem32
from utime import ticks_diff, ticks_ms

# The kinds of handover. The first asks for a program to be run, and the rest say how one ended.
RUN = const(0)
FINISHED = const(1)
PICTURE = const(2)  # It finished, and its picture is on the panel.
ASLEEP = const(3)  # It finished, and has put the panel to sleep.
FAILED = const(4)

_MARK = const(0x20482048)  # The kind is added to this.
_LONGEST_WAIT_MS = const(10_000)  # This leaves time for a slow boot.py.

# The RP2040 watchdog's scratch registers, or the SAMD51's backup RAM. MicroPython 1.29 offers the
# same memory as `machine.mem_backup`. The addresses are worked out now, since numbers this large
# are allocated, and a program may leave no memory.
_START = 0x4005800C if sys.platform == "rp2" else 0x47000000
_KIND, _TIME, _INDEXES, _REPORT_SIZE, END = [_START + 4 * word for word in range(5)]


class Handover:
    """`program` is an index in the list of programs, and `language` one in `languages.CODES`."""

    def __init__(self, kind: int) -> None:
        self.kind = kind
        self.has_picture = kind == PICTURE
        self.program, self.language = divmod(mem32[_INDEXES], 256)
        self.report_size: int = mem32[_REPORT_SIZE]


def leave(kind: int, language: int, program: int, report_size: int = 0) -> None:
    """Leave a `Handover` with these fields, and soft-reset."""
    mem32[_INDEXES], mem32[_REPORT_SIZE] = program << 8 | language, report_size
    mem32[_TIME] = ticks_ms()
    mem32[_KIND] = _MARK + kind
    sys.exit()


def take() -> Handover | None:
    """Return the handover that was left just before this start, if any, and erase it."""
    kind = mem32[_KIND] - _MARK
    if not RUN <= kind <= FAILED:
        return None
    mem32[_KIND] = 0
    age_ms = ticks_diff(ticks_ms(), mem32[_TIME] & 0x3FFFFFFF)
    return Handover(kind) if 0 <= age_ms < _LONGEST_WAIT_MS else None
