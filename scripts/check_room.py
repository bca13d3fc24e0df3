"""Fail unless the stock game fits each way of installing. The tests do not ask that of a maker."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from host_sim.tools.build import Firmware, shedding

LARGEST_IMAGE = 88 * 1024  # This fits beside a MicroPython that has grown by an erase block.


def faults() -> Iterator[str]:
    """Print the room that is left, and yield what is too large."""
    whole = Firmware.compile("samd")
    lean = replace(whole, shed=shedding.ORDER.index(shedding.LINE_NUMBERS) + 1)
    print(f"The image takes {len(whole.image)} bytes, or {len(lean.image)} without line numbers.")
    if whole.room_in_flash < 0:
        yield "The whole image does not fit beside stock MicroPython."
    if len(lean.image) > LARGEST_IMAGE:
        yield f"Even without line numbers, the image is over {LARGEST_IMAGE} bytes."
    copied = replace(whole, shed=shedding.ORDER.index(shedding.LANGUAGES))
    print(f"A copy with every language and the hints has {copied.room_to_copy} bytes spare.")
    if copied.room_to_copy < 0:
        yield "A copy lacks room for every language and the hints."


if __name__ == "__main__":
    sys.exit(" ".join(faults()) or None)
