"""Fail unless the stock game leaves room to spare. The tests do not ask that of a maker's game."""

import sys

from host_sim.tools.build import Firmware, shedding

LARGEST_IMAGE = 88 * 1024  # This leaves MicroPython an erase block to grow by.
SPARE_IN_A_COPY = 1024


def main() -> None:
    size = len(Firmware.compile("samd").image)
    print(f"The image takes {size} of {LARGEST_IMAGE} bytes.")
    faults = ["The image is too large."] if size > LARGEST_IMAGE else []
    for code in ("en", "zh"):
        whole = Firmware.compile("samd", language=code)
        form = whole.fitted(lambda form: form.room_to_copy >= SPARE_IN_A_COPY)
        if not form or shedding.HINTS in form.left_out:
            faults.append(f"A copy in {code} lacks room for the hints and {SPARE_IN_A_COPY} bytes.")
        else:
            without = shedding.listed(form.left_out) or "nothing"
            print(f"A copy in {code} has {form.room_to_copy} bytes spare, less {without}.")
    sys.exit(" ".join(faults) or None)


if __name__ == "__main__":
    main()
