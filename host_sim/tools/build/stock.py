"""Reads a stock MicroPython file's version and flash layout from the file itself."""

import re
import struct
from typing import NamedTuple

from host_sim.problem import Problem
from host_sim.wiring import uf2
from host_sim.wiring.ports import DOWNLOADS, OLDEST, SUPPORTED, SUPPORTED_NAME, is_silent
from host_sim.wiring.uf2 import Uf2


class Layout(NamedTuple):
    """Where a build keeps things. The regions are ranges of addresses."""

    build: str
    flash_start: int
    saves: range | None
    filesystem: range
    block_bytes: int  # The filesystem's.

    @property
    def program_end(self) -> int:
        return (self.saves or self.filesystem).start


LAYOUTS = {
    # MicroPython's ports/samd: boards/samd51x19a.ld, mcu/samd51/mpconfigmcu.mk and .h.
    "samd": Layout(
        "SAMD_GENERIC_D51X19", 0, range(0x60000, 0x70000), range(0x70000, 0x80000), 2048
    ),
    # MicroPython's ports/rp2: boards/RPI_PICO and rp2_flash.c.
    "rp2": Layout("RPI_PICO", 0x10000000, None, range(0x100A0000, 0x10200000), 4096),
}
SAMD_END = 0x47B00  # Where 1.29 ends, give or take the compiler. Only estimates use this.
_VERSION = re.compile(rb"MicroPython(?: v|-)(\d{1,3})\.(\d{1,3})(?:\.\d{1,3})?(?:-preview)?")
_MACHINE = re.compile(rb"(?<=\0)(?:; )?([ -~]{1,60} with (?:SAM|RP2)\w{1,12})\0")


class Description(NamedTuple):
    """What a MicroPython file says of itself."""

    chip: str
    description: str
    silent: bool  # Whether its DAC is too old to play the game's sounds.


def examine(image: Uf2) -> Description:
    """Raise `Problem` unless this is MicroPython alone, with its chip's layout in `LAYOUTS`."""
    chip = image.chip()
    try:
        return _examine(image, chip)
    except Problem as problem:
        raise Problem(f"{problem} Use version {SUPPORTED_NAME} from {DOWNLOADS[chip]}") from None


def check_version(image: Uf2) -> tuple[tuple[int, int], str]:
    """Return a MicroPython file's version, and words for it. Raises `Problem` if it will not do.

    An older one would format the saves. A newer one's block size and .mpy format are not known.
    """
    program = image.joined()
    banner = _VERSION.search(program)
    if not banner:
        raise Problem(f"{image.name} does not say which version of MicroPython it is.")
    version = (int(banner[1]), int(banner[2]))
    description = f"MicroPython {banner[0][len('MicroPython') :].decode().lstrip(' v-')}"
    if machine := _MACHINE.search(program):
        description += f" for {machine[1].decode()}"
    if version < OLDEST:
        raise Problem(f"{image.name} is {description}, which is too old.")
    if version > SUPPORTED:
        raise Problem(
            f"{image.name} is {description}, which is newer than any that this tool knows. To try"
            " it all the same, copy CURRENT.UF2 off the drive as a backup, and drag the file on by"
            " itself. Then `arcade2048 flash` may still install the game."
        )
    return version, description


def has_stock_layout(image: Uf2, chip: str) -> bool:
    """Return whether a file is MicroPython alone, and keeps things where `LAYOUTS` says."""
    layout = LAYOUTS[chip]
    return max(image.memory) < layout.program_end and _declares(image.joined(), layout)


def _examine(image: Uf2, chip: str) -> Description:
    layout, start = LAYOUTS[chip], uf2.PROGRAM_START[chip]
    if min(image.memory) < start and chip == "samd":
        raise Problem(f"{image.name} is a copy of a board's flash, as CURRENT.UF2 is.")
    image.check_is_micropython(chip, large_chip=True)
    version, description = check_version(image)
    if not _declares(image.joined(), layout):
        raise Problem(
            f"{image.name} is {description}, whose flash layout is not that of {layout.build}."
        )
    if max(image.memory) >= layout.program_end:
        raise Problem(f"{image.name} holds files as well as MicroPython, as a bundle does.")
    return Description(chip, description, is_silent(chip, version))


def _declares(program: bytes, layout: Layout) -> bool:
    """Return whether the program has a `Flash` object for each region.

    Each is three words: the address of its type, its offset in flash, and its length
    (samd_flash.c, rp2_flash.c). A build that keeps its files on a QSPI chip has none.
    """
    words = struct.unpack(f"<{len(program) // 4}I", program)
    objects = {
        (offset, length)
        for kind, offset, length in zip(words, words[1:], words[2:], strict=False)
        if layout.flash_start < kind < layout.program_end and not kind % 4
    }
    regions = filter(None, (layout.saves, layout.filesystem))
    return all((region.start - layout.flash_start, len(region)) in objects for region in regions)
