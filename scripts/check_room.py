"""Fail unless the stock game leaves room to spare. The tests do not ask that of a maker's game."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from host_sim.tools.build import Firmware, shedding

LARGEST_IMAGE = 88 * 1024  # This fits beside a MicroPython that has grown by an erase block.
SPARE_IN_A_COPY = 1024


def faults() -> Iterator[str]:
    """Print the room that is left, and yield what is too large."""
    whole = Firmware.compile("samd")
    lean = replace(whole, shed=shedding.ORDER.index(shedding.LINE_NUMBERS) + 1)
    print(f"The image takes {len(whole.image)} bytes, or {len(lean.image)} without line numbers.")
    if whole.room_in_flash < 0:
        yield "The whole image does not fit beside stock MicroPython."
    if len(lean.image) > LARGEST_IMAGE:
        yield f"Even without line numbers, the image is over {LARGEST_IMAGE} bytes."
    for code in ("en", "zh"):
        copied = replace(whole, language=code).fitted(
            lambda form: form.room_to_copy >= SPARE_IN_A_COPY
        )
        if not copied or shedding.HINTS in copied.left_out:
            yield f"A copy in {code} lacks room for the hints and {SPARE_IN_A_COPY} bytes."
        else:
            without = shedding.listed(copied.left_out) or "loss"
            print(f"A copy in {code} has {copied.room_to_copy} bytes spare, without {without}.")


if __name__ == "__main__":
    sys.exit(" ".join(faults()) or None)
