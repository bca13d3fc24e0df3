"""The SAMD51's flash controller, confined to the unused part of the port's ROMFS partition.

The port's filesystem erases 8 KiB for every write and is not safe against a power cut, so
saves go here. Registers and commands are from asf4, samd51/include/component/nvmctrl.h.
"""

from struct import unpack_from
from time import ticks_diff, ticks_ms

import vfs
from machine import disable_irq, enable_irq, mem16, mem32
from micropython import const
from uctypes import addressof, bytearray_at

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_CTRLA = const(0x41004000)
_CTRLB = const(0x41004004)
_STATUS = const(0x41004012)
_ADDR = const(0x41004014)

# The CPU's cache (cmcc.h). Builds with QSPI flash switch it on, and it does not see writes.
_CACHE_CONTROL = const(0x41006008)
_CACHE_STATUS = const(0x4100600C)
_CACHE_INVALIDATE = const(0x41006020)

_CACHES_OFF = const(0xC000)  # Erratum 2.14.1: cached reads go wrong during page-buffer writes.
_WRITE_MODE = const(0x0030)  # Cleared for manual writes.
_READY = const(1)

_ERASE_BLOCK = const(0xA501)
_WRITE_QUAD_WORD = const(0xA504)
_CLEAR_PAGE_BUFFER = const(0xA515)

_BLOCK = const(8192)
_QUAD_WORD = const(16)
_UNBROKEN = const(48)  # Bytes written between polls: about 7 ms.
_TIMEOUT_MS = const(1000)  # An erase is thought to take 200 ms at most.
_GET_SEGMENT = const(2)
_BLANK = b"\xff" * 256


def _romfs_bytes(memory: memoryview) -> int:
    """Return how much of the partition a user's ROMFS image takes (extmod/vfs_rom.c)."""
    if bytes(memory[:3]) != b"\xd2\xcd\x31":
        return 0
    size = 0
    for index in range(3, 8):
        size = size << 7 | memory[index] & 0x7F
        if memory[index] < 0x80:
            return index + 1 + size
    return len(memory)


def _wait(register: int = _STATUS, wanted: int = _READY) -> None:
    """Wait until a register's lowest bit is as wanted. Raises OSError if it never is."""
    began = ticks_ms()
    while (mem16 if register == _STATUS else mem32)[register] & 1 != wanted:
        if ticks_diff(ticks_ms(), began) > _TIMEOUT_MS:
            raise OSError


def _run(command: int, address: int) -> None:
    mem32[_ADDR] = address
    mem16[_CTRLB] = command
    _wait()


def _program(address: int, words: tuple[int, ...]) -> None:
    mem16[_CTRLB] = _CLEAR_PAGE_BUFFER
    _wait()
    state = disable_irq()
    try:
        mem32[address], mem32[address + 4], mem32[address + 8], mem32[address + 12] = words
    finally:
        enable_irq(state)
    _run(_WRITE_QUAD_WORD, address)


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
        self._start = (base + _romfs_bytes(memory) + _BLOCK - 1) // _BLOCK * _BLOCK
        self.blocks = max(0, base + len(memory) - self._start) // _BLOCK

    def read(self, block: int, size: int, offset: int = 0) -> bytearray:
        """Return a window onto the flash itself, which must not be assigned to.

        Every access passes through here, so none can leave its block or the partition.
        """
        inside = 0 <= block < self.blocks and 0 <= offset < offset + size <= _BLOCK
        if not inside or (offset | size) % _QUAD_WORD:
            raise ValueError("bad flash address")
        return bytearray_at(self._start + block * _BLOCK + offset, size)

    def filled(self, block: int) -> int:
        """Return the offset from which a block is blank."""
        data, end = self.read(block, _BLOCK), _BLOCK
        for blank in (_BLANK, _BLANK[:_QUAD_WORD]):  # Long strides, and then short ones.
            while end and data.startswith(blank, end - len(blank)):
                end -= len(blank)
        return end

    def erase(self, block: int) -> bool:
        """Erase a block, and return whether it reads blank."""
        return self._change(block, 0, _BLOCK, None)

    def write(self, block: int, offset: int, data: bytes) -> bool:
        """Program whole quad-words, if they are blank, and return whether they read back."""
        return self._change(block, offset, len(data), data)

    def _change(self, block: int, offset: int, size: int, data: bytes | None) -> bool:
        before = self.read(block, size, offset)
        address = self._start + block * _BLOCK + offset
        if self._stuck or (data and before != b"\xff" * size):
            return False  # Programming a quad-word twice would spoil its ECC.
        self._before_writing()
        cached = mem32[_CACHE_STATUS] & 1
        control = mem16[_CTRLA]  # It also holds the wait states, without which the chip crashes.
        try:
            if cached:
                mem32[_CACHE_CONTROL] = 0
                _wait(_CACHE_STATUS, 0)
            _wait()
            mem16[_CTRLA] = (control | _CACHES_OFF) & ~_WRITE_MODE
            # Results are read while the caches are off, because those may hold the old bytes.
            if data is None:
                _run(_ERASE_BLOCK, address)
                return not self.filled(block)
            for start in range(0, size, _QUAD_WORD):
                if start and not start % _UNBROKEN:
                    self._poll()
                _program(address + start, unpack_from("<4I", data, start))
            return self.read(block, size, offset) == data
        except OSError:
            self._stuck = True
            return False
        finally:
            mem16[_CTRLA] = control
            if cached:
                mem32[_CACHE_INVALIDATE] = 1
                mem32[_CACHE_CONTROL] = 1
