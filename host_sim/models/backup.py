"""Memory that outlives every reset (the ports' machine_mem_backup.c).

It is the SAMD51's 8 KiB of backup RAM, or four scratch registers of the RP2040's watchdog.
"""

from struct import pack_into, unpack_from

_PLACES = {"samd": (0x47000000, 8192), "rp2": (0x4005800C, 16)}


class BackupMemory:
    def __init__(self, chip: str) -> None:
        self._start, size = _PLACES[chip]
        self.data = bytearray(b"\xa5\x3c\x69\xf0" * (size // 4))  # It does not start blank.
        self.addresses = range(self._start, self._start + 16, 4)  # The words that are modelled.

    def load(self, address: int) -> int:
        return int(unpack_from("<i", self.data, address - self._start)[0])

    def store(self, address: int, value: int) -> None:
        pack_into("<I", self.data, address - self._start, value & 0xFFFFFFFF)

    def holds(self, address: int, size: int) -> bool:
        return self._start <= address <= self._start + len(self.data) - size

    def window(self, address: int, size: int) -> memoryview:
        return memoryview(self.data)[address - self._start :][:size]
