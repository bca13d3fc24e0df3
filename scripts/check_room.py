"""Fail unless the stock game fits each way of installing. The tests do not ask that of a maker."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from host_sim.tools.build import Firmware, shedding

LARGEST_COPY = 88 * 1024  # This fits beside a MicroPython that has grown by an erase block.


def faults() -> Iterator[str]:
    """Print the room that is left, and yield what is too large."""
    whole = Firmware.compile("samd")
    copied = replace(whole, shed=shedding.ORDER.index(shedding.LANGUAGES))
    print(f"The whole image takes {len(whole.image)} bytes, and has {whole.room_in_flash} spare.")
    print(f"A copy's takes {len(copied.image)}, and has {copied.room_to_copy} spare, compressed.")
    if whole.room_in_flash < 0:
        yield "The whole image does not fit beside stock MicroPython."
    if copied.room_to_copy < 0:
        yield "A copy lacks room for every language and the hints."
    if len(copied.image) > LARGEST_COPY:
        yield f"A copy's image is over {LARGEST_COPY} bytes."


if __name__ == "__main__":
    sys.exit(" ".join(faults()) or None)
