"""`machine.mem16` and `machine.mem32`, and the CF2 table that a bootloader leaves there."""

from host_sim.models import require
from host_sim.models.binary import PARTITION, START, VTOR
from host_sim.models.flash import Flash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from host_sim.models.backup import BackupMemory
    from host_sim.models.cache import Cache
    from host_sim.models.supply import Supply

_MAGIC = [0x1E9E10F1, 0x20227A79]
_SAMD_POINTER, _SAMD_TABLE, _SAMD_BOOTLOADER_END = 0x3FF0, 0x3400, 0x4000
_RP2_FLASH, _RP2_FLASH_END, _RP2_TABLE = 0x10000000, 0x11000000, 0x101FF000


def table_words(chip: str, table: dict[int, int] | None) -> dict[int, int]:
    """Return the words, by address, that publish a table."""
    if table is None:
        return {_SAMD_POINTER: 0}
    words = _MAGIC + [len(table), 100]
    for key in sorted(table):
        words += [key, table[key] & 0xFFFFFFFF]
    start = _SAMD_TABLE if chip == "samd" else _RP2_TABLE
    placed = {start + 4 * index: word for index, word in enumerate(words + [0, 0])}
    placed[_SAMD_POINTER] = start
    return placed


class Memory:
    """Accesses of one width. `flash` is None where there is no controller to reach."""

    def __init__(
        self,
        chip: str,
        size: int,
        words: dict[int, int],
        flash: Flash | None,
        parts: "tuple[BackupMemory | Cache | Supply, ...]" = (),
    ) -> None:
        """`parts` are peripherals with 32-bit registers."""
        self._parts = {at: part for part in parts for at in part.addresses}
        self._size, self._words, self._flash = size, words, flash
        samd = chip == "samd"
        self._range = (0, _SAMD_BOOTLOADER_END) if samd else (_RP2_FLASH, _RP2_FLASH_END)

    def __getitem__(self, address: int) -> int:
        if address % self._size:
            raise ValueError("address is not aligned")
        if address in self._parts:
            return self._parts[address].load(address)
        if self._size == 2 and self._flash:
            return self._flash.load(address)
        binary = self._flash and self._flash.binary
        if binary and (address == VTOR or START <= address < PARTITION):
            word = binary.word(address)
        else:
            require(self._range[0] <= address < self._range[1], f"a read of {address:#x} may fault")
            word = self._words.get(address, 0xFFFFFFFF)
        return word - (word >> 31 << 32)  # The boards read signed words.

    def __setitem__(self, address: int, value: int) -> None:
        if address in self._parts:
            self._parts[address].store(address, value)
            return
        require(self._flash, f"a store to {address:#x}")
        if self._flash:
            self._flash.store(address, value, self._size)
