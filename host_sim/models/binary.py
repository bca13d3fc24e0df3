"""A SAMD51's flash below the ROMFS partition: MicroPython, and the spare flash above it.

Only what shows where MicroPython ends is modelled (ports/samd/sections.ld and main.c): the vector
table, the reset handler's literal pool, and the initial contents of `.data`, which come last.
"""

from struct import pack_into, unpack_from

START, PARTITION = 0x4000, 0x60000
RAM = 0x20000000
VTOR = 0xE000ED08
_HANDLER = 0x9000
_DATA = bytes(range(1, 97))


class Binary:
    """`end` is the first address past MicroPython, and `modules_address` is `id(sys.modules)`."""

    def __init__(self, end: int = 0x47B00, has_literal_pool: bool = True) -> None:
        self.end = end
        self.ram = _DATA
        self.modules_address = RAM + len(_DATA) + 64
        self.data = bytearray(b"\x70\x47" * (end // 2) + b"\xff" * (PARTITION - end))
        self.data[end - len(_DATA) : end] = _DATA
        pack_into("<I", self.data, START + 4, _HANDLER | 1)
        if has_literal_pool:
            pack_into("<I", self.data, _HANDLER + 120, end - len(_DATA))

    def word(self, address: int) -> int:
        return START if address == VTOR else int(unpack_from("<I", self.data, address)[0])
