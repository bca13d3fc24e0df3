"""Sent to the board to check and write the game's image, in a SAMD51's spare flash.

The laptop sends the firmware's own loader/guard.py and hardware/nvmctrl.py as source, since the
board may have neither yet.
"""

import binascii

import vfs
from uctypes import addressof, bytearray_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_modules: "dict[str, Any]" = {}


class _Module:
    def __init__(self, source: str) -> None:
        names = dict(globals())
        exec(source, names)
        for name, value in names.items():
            setattr(self, name, value)


def spare_define(name: str, source: str) -> None:
    _modules[name] = _Module(source)


def spare_partition() -> int:
    """Return the address of the ROMFS partition, or 0 if the port has none."""
    try:
        return addressof(vfs.rom_ioctl(2, 0))
    except (AttributeError, TypeError):
        return 0


def spare_saves(offset: int, size: int) -> bytes:
    """Return part of the ROMFS partition in base 64, or nothing if the port has none."""
    memory = memoryview(vfs.rom_ioctl(2, 0)) if spare_partition() else b""
    return binascii.b2a_base64(bytes(memory[offset : offset + size]))


def spare_crc(address: int, size: int) -> int:
    return int(binascii.crc32(bytearray_at(address, size)))


def spare_firmware_end(limit: int) -> "Any":
    return _modules["guard"].firmware_end(limit)


def spare_obstacle(address: int) -> "Any":
    return _modules["guard"].obstacle(address)


def spare_write(address: int, encoded: bytes) -> bool:
    """Write one block, and return whether that worked. The guard is consulted for each."""
    if spare_obstacle(address) or address >= spare_partition():
        return False
    data = binascii.a2b_base64(encoded)
    return bool(_modules["guard"].write_block(_modules["nvmctrl"], address, data))
