"""Made-up UF2 files that have the features of real ones which the tools look for."""

import random
import struct

from support.fake_board import uf2

SAMD51, RP2040 = 0x55114460, 0xE48BFF56
# The family, the program's address, the machine's name, and each `Flash` object's offset and size.
_STOCK = {
    "samd": (
        SAMD51,
        0x4000,
        "Generic SAMD51P19 with SAMD51P19A",
        [(0x60000, 0x10000), (0x70000, 0x10000)],
    ),
    "rp2": (RP2040, 0x10000000, "Raspberry Pi Pico with RP2040", [(0xA0000, 0x160000)]),
}


def micropython(chip="samd", version="1.29.0", machine=None, regions=None, family=None):
    """Return a firmware file. Like a real one, it ends partway through an erase block."""
    usual_family, start, usual_machine, usual_regions = _STOCK[chip]
    program = struct.pack("<I", 0x2002FFF8) + random.Random(1).randbytes(9000)
    for offset, size in usual_regions if regions is None else regions:
        program += struct.pack("<3I", start + 0x100, offset, size)
    program += f"3.4.0; MicroPython v{version} on 2026-08-19\0".encode()
    program += f"; {machine or usual_machine}\0".encode()
    return uf2(program.ljust(37 * 256, b"\0"), start, family or usual_family)


def without_family(file):
    blocks = bytearray(file)
    for start in range(0, len(blocks), 512):
        blocks[start + 8 : start + 12] = blocks[start + 28 : start + 32] = bytes(4)
    return bytes(blocks)


def cf2_table(table):
    words = [word for entry in sorted(table.items()) for word in entry]
    return struct.pack(f"<{len(words) + 6}I", 0x1E9E10F1, 0x20227A79, len(table), 100, *words, 0, 0)


def samd_bootloader(table, text=b""):
    """Return a bootloader's 16 KiB. Its code has the table's magic words among its constants."""
    table_address = 0x2AA8  # So that the table spans two of a file's blocks.
    image = bytearray(random.Random(2).randbytes(0x4000))
    struct.pack_into("<4I", image, 0x500, 0x1E9E10F1, 0x20227A79, 0x3FF0, 0x41008000)
    for address, data in ((0x1000, text), (table_address, cf2_table(table))):
        image[address : address + len(data)] = data
    struct.pack_into("<I", image, 0x3FF0, table_address)
    return bytes(image)
