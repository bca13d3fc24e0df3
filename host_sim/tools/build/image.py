"""The game as a ROMFS image, and the header and packed copy that loader/mount.py reads."""

import functools
import os
import struct
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import zopfli.zlib

ERASE_BYTES = 8192
MARGIN_BYTES = 512  # Nothing is written this close to MicroPython's end.
PART_BYTES = 4092  # Two of littlefs's blocks, less its pointer from one to the other.
PARTS = [f"pack2048.{number:02}" for number in range(12)]  # They sort after "lib" and "main.py".
HEADER_FILE = "pack2048.hdr"  # It sorts after the parts.
_LAYOUT = struct.Struct("<4sIIH4xHI")  # The padding is not read, and may hold anything.
_FORMAT = b"A2K2"
# The image compresses best in this order.
_ORDER = "game launcher2048 hardware board2048 languages saves store2048 app view hint".split()  # noqa: SIM905
_ROMFS_MARK = b"\xd2\xcd\x31"
_DATA, _FOLDER, _FILE = b"\2", b"\4", b"\5"  # Kinds of record.


class Header(NamedTuple):
    """What is installed. Later loaders must be able to read this, and to start its image.

    `size` and `crc` are the image's. The rest are 0 unless `mpremote cp` brought it, packed.
    """

    size: int
    crc: int
    unpacker_size: int = 0
    packed_size: int = 0
    packed_crc: int = 0

    @classmethod
    def read(cls, data: bytes) -> "Header | None":
        if len(data) < _LAYOUT.size or not data.startswith(_FORMAT):
            return None
        return cls(*_LAYOUT.unpack_from(data)[1:])

    def with_packed_copy(self, unpacker: bytes, packed: bytes) -> "Header":
        return self._replace(
            unpacker_size=len(unpacker),
            packed_size=len(packed),
            packed_crc=zlib.crc32(packed),
        )

    def __bytes__(self) -> bytes:
        return _LAYOUT.pack(_FORMAT, *self)


def romfs(files: Mapping[str, bytes]) -> bytes:
    """Return the image of these files, as MicroPython's extmod/vfs_rom.c reads it.

    mpremote's writer takes only ASCII names, and cannot be imported from a path that has a `[`.
    """
    records = _records({path: files[path] for path in sorted(files, key=_sort_key)})
    length = _number(len(records))
    padding = b"\x80" * ((len(_ROMFS_MARK) + len(length) + len(records)) % 2)  # To an even size.
    return _ROMFS_MARK + padding + length + records


def _sort_key(path: str) -> tuple[int, bool]:
    """Order the files. Those that share names compress better side by side, and data goes last."""
    top = path.partition("/")[0].removesuffix(".mpy")
    folder = _ORDER.index(top) if top in _ORDER else len(_ORDER)
    return folder, not path.endswith(".mpy")


def _records(files: Mapping[str, bytes]) -> bytes:
    records = b""
    for name in dict.fromkeys(path.partition("/")[0] for path in files):
        if name in files:
            kind, contents = _FILE, _DATA + _sized(files[name])
        else:
            inside = (path for path in files if path.startswith(f"{name}/"))
            kind, contents = (
                _FOLDER,
                _records({path[len(name) + 1 :]: files[path] for path in inside}),
            )
        records += kind + _sized(_sized(os.fsencode(name)) + contents)
    return records


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _number(value: int) -> bytes:
    """Seven bits to a byte, highest first. Each byte but the last has its top bit set."""
    shifts = range(max(0, value.bit_length() - 1) // 7 * 7, 0, -7)
    return bytes([0x80 | value >> shift & 0x7F for shift in shifts] + [value & 0x7F])


def address(size: int, partition: int) -> int:
    """Return where an image goes: as high as it can below the partition, on an erase block."""
    return (partition - size) // ERASE_BYTES * ERASE_BYTES


def room(firmware_end: int, partition: int) -> int:
    """Return the size of the largest image that fits above a MicroPython."""
    return max(0, partition - firmware_end - MARGIN_BYTES) // ERASE_BYTES * ERASE_BYTES


@functools.cache
def pack(contents: bytes) -> bytes:
    """Return the one deflate stream that a packed copy is."""
    # Zopfli's stream is 1 KB shorter than zlib's. The slice drops its zlib header and checksum.
    return bytes(zopfli.zlib.compress(contents)[2:-4])


def split(packed: bytes) -> dict[str, bytes]:
    """Return every part. Those that are not needed are empty, to free an earlier build's blocks."""
    return {name: packed[at * PART_BYTES : (at + 1) * PART_BYTES] for at, name in enumerate(PARTS)}
