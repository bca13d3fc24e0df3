"""What each chip's bootloader does with the blocks of a file that is copied to its drive."""

import struct

ROW = 256
MAGICS = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
NOT_FOR_FLASH, HAS_FAMILY = 0x0001, 0x2000


class Bootloader:
    """`flash` starts as it is given. `restarted` is set once a whole file has arrived."""

    def __init__(self, flash):
        self.flash = bytearray(flash)
        self.restarted = False
        self._count, self._seen, self._erased = 0, set(), set()

    def copy(self, file):
        for start in range(0, len(file), 512):
            assert not self.restarted, "the board restarted before the file's end"
            *magics, flags, address, size, number, count, family = struct.unpack_from(
                "<8I", file, start
            )
            if (*magics, *struct.unpack_from("<I", file, start + 508)) == MAGICS:
                data = file[start + 32 : start + 32 + ROW]
                is_row = size == ROW and not address % ROW and not flags & NOT_FOR_FLASH
                named = family if flags & HAS_FAMILY else None
                self._take(named, address if is_row else None, data, number, count)
        return self

    def _erase(self, offset, size):
        start = offset - offset % size
        self.flash[start : start + size] = b"\xff" * size

    def _program(self, offset, data):
        """Programming can only clear bits."""
        old = int.from_bytes(self.flash[offset : offset + ROW])
        self.flash[offset : offset + ROW] = (old & int.from_bytes(data)).to_bytes(ROW)


class Samd51(Bootloader):
    """microsoft/uf2-samdx1: write_block in src/fat.c, and src/flash_samd51.c."""

    ERASE_BLOCK = 8192

    def __init__(self, flash):
        super().__init__(flash)
        self._unchanged = {}

    def _take(self, family, address, data, number, count):
        if family not in (None, 0x55114460):
            return
        if address is not None and 0x4000 <= address < len(self.flash):
            self._write(address, data)
        if count != self._count:  # A second count, or one that is too large, is never reached.
            too_large = count >= len(self.flash) // ROW + 100
            self._count = float("inf") if self._count or too_large else count
        self._seen.add(number)
        self.restarted = len(self._seen) >= self._count

    def _write(self, address, data):
        block = address // self.ERASE_BLOCK
        kept = self._unchanged.setdefault(block, {})
        if self.flash[address : address + ROW] == data:
            kept[address] = data
            return
        if block not in self._erased:
            self._erased.add(block)
            self._erase(address, self.ERASE_BLOCK)
            for row in kept.items():
                self._program(*row)
        self._program(address, data)


class Rp2040(Bootloader):
    """raspberrypi/pico-bootrom-rp2040: bootrom/virtual_disk.c."""

    FLASH, SECTOR = 0x10000000, 4096

    def _take(self, family, address, data, number, count):
        if family != 0xE48BFF56 or address is None:
            return
        if count != self._count:  # It takes this for a new file.
            self._count, self._seen, self._erased = count, set(), set()
        if number >= count or number in self._seen:
            return
        self._seen.add(number)
        # Erratum RP2040-E14: whether to erase goes by the block's number, not by its address.
        sector = number * ROW // self.SECTOR
        if sector not in self._erased:
            self._erased.add(sector)
            self._erase(address - self.FLASH, self.SECTOR)
        self._program(address - self.FLASH, data)
        self.restarted = len(self._seen) == count
