"""The SAMD51's flash controller. It checks no address: that is for its callers to do.

Registers and commands are from asf4, samd51/include/component/nvmctrl.h. This file imports no
other, so that the loader can use it before they are in flash.

`build` imports it late, with the caller's path. So it uses the "u" names of built-in modules, which
no file or folder of the owner's can replace, as `supply` does too.
"""

from uctypes import bytearray_at
from umachine import disable_irq, enable_irq, mem16, mem32
from ustruct import unpack_from
from utime import ticks_diff, ticks_ms

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    from collections.abc import Callable

BLOCK = const(8192)  # What an erase covers.
PAGE = const(512)  # A write covers one of these two.
QUAD_WORD = const(16)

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
_WRITE_PAGE = const(0xA503)
_WRITE_QUAD_WORD = const(0xA504)
_CLEAR_PAGE_BUFFER = const(0xA515)

_BYTES_BETWEEN_POLLS = const(48)  # About 7 ms of quad-words.
_TIMEOUT_MS = const(1000)  # An erase is thought to take 200 ms at most.
_BLANK = b"\xff" * 256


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


def _program(address: int, data: bytes, start: int, unit: int) -> None:
    """Write one page or quad-word of `data`, from `start`, to the address that it belongs at."""
    mem16[_CTRLB] = _CLEAR_PAGE_BUFFER
    _wait()
    for offset in range(start, start + unit, QUAD_WORD):
        at, words = address + offset, unpack_from("<4I", data, offset)
        state = disable_irq()
        try:
            mem32[at], mem32[at + 4], mem32[at + 8], mem32[at + 12] = words
        finally:
            enable_irq(state)
    _run(_WRITE_PAGE if unit == PAGE else _WRITE_QUAD_WORD, address + start)


def filled(address: int) -> int:
    """Return the offset from which the block at `address` is blank."""
    data, end = bytearray_at(address, BLOCK), BLOCK
    for blank in (_BLANK, _BLANK[:QUAD_WORD]):  # Long strides, and then short ones.
        while end and data.startswith(blank, end - len(blank)):
            end -= len(blank)
    return end


def erase(address: int) -> bool:
    """Erase a block, and return whether it reads blank. Raises OSError if the chip hangs."""
    return _change(address, None, 0, None)


def write(address: int, data: bytes, unit: int, poll: "Callable[[], None] | None" = None) -> bool:
    """Write whole units, `PAGE` or `QUAD_WORD`, to blank flash. Returns whether they read back.

    Raises OSError if the chip hangs.
    """
    return _change(address, data, unit, poll)


def _change(address: int, data: bytes | None, unit: int, poll: "Callable[[], None] | None") -> bool:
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
            return not filled(address)
        for start in range(0, len(data), unit):
            if poll and start and not start % _BYTES_BETWEEN_POLLS:
                poll()
            _program(address, data, start, unit)
        return bytearray_at(address, len(data)) == data
    finally:
        mem16[_CTRLA] = control
        if cached:
            mem32[_CACHE_INVALIDATE] = 1
            mem32[_CACHE_CONTROL] = 1
