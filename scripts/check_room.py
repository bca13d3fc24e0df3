"""Fail unless the stock game fits each way of installing. The tests do not ask that of a maker."""

import sys

from host_sim.tools.build import Firmware, fit, image

# This fits beside a MicroPython that has grown by an erase block.
LARGEST_IMAGE = fit.STOCK_ROOM - image.ERASE_BYTES


def main() -> str | None:
    whole = Firmware.compile("samd")
    in_flash, in_a_copy = LARGEST_IMAGE - len(whole.image), fit.spare_in_a_copy(whole)
    print(f"The whole image has {in_flash} bytes spare, of {LARGEST_IMAGE}.")
    print(f"A copy has {in_a_copy} bytes spare, compressed.")
    return "The stock game is too large." if min(in_flash, in_a_copy) < 0 else None


if __name__ == "__main__":
    sys.exit(main())
