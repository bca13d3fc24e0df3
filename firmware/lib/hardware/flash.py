"""The flash that holds the saves: the unused part of the samd port's ROMFS partition.

The port's filesystem erases 8 KiB for every write and is not safe against a power cut, so
saves go here.
"""

import vfs
from uctypes import addressof, bytearray_at

from hardware import nvmctrl
from hardware.nvmctrl import BLOCK, QUAD_WORD

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

_GET_SEGMENT = const(2)  # The call of `vfs.rom_ioctl` that returns a ROMFS partition.
_ROMFS_MARK = const(b"\xd2\xcd\x31")
_MARK_BYTES = const(3)
_MOST_SIZE_BYTES = const(5)  # The image's size follows its mark, seven bits to a byte.


def _romfs_bytes(memory: memoryview) -> int:
    """Return how much of the partition a user's ROMFS image takes (extmod/vfs_rom.c)."""
    if bytes(memory[:_MARK_BYTES]) != _ROMFS_MARK:
        return 0
    size = 0
    for index in range(_MARK_BYTES, _MARK_BYTES + _MOST_SIZE_BYTES):
        size = size << 7 | memory[index] & 0x7F
        if memory[index] < 0x80:
            return index + 1 + size
    return len(memory)


class Flash:
    """`blocks` erase blocks of 8 KiB, numbered from 0. There are none if the port offers none."""

    def __init__(self, poll: "Callable[[], None]", before_writing: "Callable[[], None]") -> None:
        """`poll` is called during a long write, so that no tap is missed."""
        self._poll = poll
        self._before_writing = before_writing
        self.blocks = 0
        self._stuck = False
        try:
            partition = vfs.rom_ioctl(_GET_SEGMENT, 0)
            memory = memoryview(partition)
        except (AttributeError, TypeError):  # No such call, or an error number for an answer.
            return
        base = addressof(partition)
        self._start = (base + _romfs_bytes(memory) + BLOCK - 1) // BLOCK * BLOCK
        self.blocks = max(0, base + len(memory) - self._start) // BLOCK

    def _address(self, block: int, offset: int, size: int) -> int:
        """Every access passes through here, so none can leave its block or the partition."""
        inside = 0 <= block < self.blocks and 0 <= offset < offset + size <= BLOCK
        if not inside or (offset | size) % QUAD_WORD:
            raise ValueError("bad flash address")
        return self._start + block * BLOCK + offset

    def read(self, block: int, size: int, offset: int = 0) -> bytearray:
        """Return a window onto the flash itself, which must not be assigned to."""
        return bytearray_at(self._address(block, offset, size), size)

    def filled(self, block: int) -> int:
        """Return the offset from which a block is blank."""
        return nvmctrl.filled(self._address(block, 0, BLOCK))

    def erase(self, block: int) -> bool:
        """Erase a block, and return whether it reads blank."""
        return self._change(block, 0, BLOCK, None)

    def write(self, block: int, offset: int, data: bytes) -> bool:
        """Program whole quad-words, if they are blank, and return whether they read back."""
        return self._change(block, offset, len(data), data)

    def _change(self, block: int, offset: int, size: int, data: bytes | None) -> bool:
        address = self._address(block, offset, size)
        if self._stuck or (data and bytearray_at(address, size) != b"\xff" * size):
            return False  # Programming a quad-word twice would spoil its ECC.
        self._before_writing()
        try:
            if data is None:
                return nvmctrl.erase(address)
            return nvmctrl.write(address, data, QUAD_WORD, self._poll)
        except OSError:
            self._stuck = True
            return False
